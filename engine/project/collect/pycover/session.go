package pycover

import (
	"bytes"
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"frontload/engine/project/collect/measure"
	"frontload/engine/project/runner"
	"frontload/model/format"
)

//go:embed *.py
var plugin embed.FS

// A job is what one pytest process is to do.
type job struct {
	// IDs are the tests to run, in order.
	IDs []string `json:"ids"`
	// Lists asks for a list of the tests. If any are not Known, it runs those, in reverse and untraced.
	// Otherwise it runs IDs, in their original order.
	Lists bool     `json:"lists"`
	Known []string `json:"known"`
	// ChildLog, if set, asks for coverage. It is the file to which child processes append theirs.
	ChildLog   string `json:"child_log"`
	Root       string `json:"root"`
	RootOnPath bool   `json:"root_on_path"`
	// Bytecode is the folder for Python's compiled files, which keeps them out of the project.
	Bytecode string `json:"bytecode"`
	// Mark starts each line that is an event.
	Mark string `json:"mark"`

	// targets are the paths that pytest collects.
	targets []string
}

// An event is one line from the plugin. Its kind says which fields are set.
type event struct {
	Kind string `json:"kind"`
	// ID is the node id of a test that is "listed", of a "test" that has run, or of a collection "error".
	// For a "fixture" it is a name that lasts from run to run, or nothing if one set-up serves any order.
	ID     string        `json:"id"`
	Status runner.Status `json:"status"`
	Output string        `json:"output"`
	// Path is the "file" that was collected, or the one that a listed test was collected from.
	Path string `json:"path"`
	// File and Lines are where a listed test is defined.
	File       string   `json:"file"`
	Lines      [2]int32 `json:"lines"`
	IsFunction bool     `json:"is_function"`
	// IDs are the tests that the process is "ready" to run.
	IDs        []string `json:"ids"`
	IsReversed bool     `json:"is_reversed"`
	// Number stands for one set-up of a shared "fixture", and Fixtures lists those that a test used.
	// Users is how many tests would have shared it in a full run, or zero if this is one.
	Number   int   `json:"number"`
	Users    int   `json:"users"`
	Fixtures []int `json:"fixtures"`
	// These are what a test, a fixture, a file's collection or the "shared" start-up used.
	Covers  map[string][]int32 `json:"covers"`
	Opens   []string           `json:"opens"`
	Seconds float64            `json:"seconds"`
}

// A launcher starts pytest with the plugin.
type launcher struct {
	*measure.Request
	program string
}

func (l *launcher) pluginFolder() string { return filepath.Join(l.Scratch, "plugin") }

func (l *launcher) command(j job) (*exec.Cmd, error) {
	jobFile := filepath.Join(l.Scratch, "job.json")
	own := []string{"-p", "frontload_measure", "-o", "cache_dir=" + filepath.Join(l.Scratch, "cache")}
	cmd := exec.Command(l.program, slices.Concat(own, l.Flags, j.targets)...)
	cmd.Dir = l.Root
	search := append([]string{l.pluginFolder()}, filepath.SplitList(os.Getenv("PYTHONPATH"))...)
	cmd.Env = append(cmd.Environ(), "FRONTLOAD_JOB="+jobFile)
	cmd.Env = append(cmd.Env, "PYTHONPATH="+strings.Join(search, string(filepath.ListSeparator)))
	j.Bytecode = filepath.Join(l.Scratch, "bytecode")
	if cache, err := format.CacheDir(); err == nil {
		j.Bytecode = filepath.Join(cache, "bytecode")
	}
	text, _ := json.Marshal(j) // strings always marshal
	return cmd, errors.Join(os.WriteFile(jobFile, text, 0o600), os.RemoveAll(filepath.Join(l.Scratch, "cache")))
}

// run does a job, and calls each with every event. A test that ends its process is told of as
// crashed or hung, and the others go on in a new one. The error is a failure outside any test.
func (l *launcher) run(ctx context.Context, j job, each func(*event)) error {
	j.Root, j.RootOnPath, j.Mark = l.Root, l.RootOnPath, rand.Text()
	for {
		began := time.Now()
		var waiting []string
		output, err := l.runProcess(ctx, j, func(e *event) {
			switch e.Kind {
			case "ready":
				waiting = e.IDs
			case "test":
				waiting = waiting[1:]
			}
			began = time.Now()
			each(e)
		})
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if len(waiting) == 0 && err != nil {
			return runner.Explain(output, err)
		}
		if len(waiting) == 0 {
			return nil
		}
		death := &event{Kind: "test", ID: waiting[0], Status: runner.Crashed, Seconds: time.Since(began).Seconds()}
		if errors.Is(err, runner.ErrHung) {
			death.Status = runner.Hung
		}
		each(death)
		j.IDs, j.Lists = waiting[1:], false
		if len(j.IDs) == 0 {
			return nil
		}
	}
}

func (l *launcher) runProcess(ctx context.Context, j job, each func(*event)) (output string, err error) {
	cmd, err := l.command(j)
	if err != nil {
		return "", err
	}
	ctx, alive, stop := measure.Watch(ctx, l.Timeout)
	defer stop()
	var printed runner.Clip
	isReady, isDone := false, false
	err = runner.Stream(ctx, cmd, 0, func(line []byte) {
		text, isEvent := bytes.CutPrefix(line, []byte(j.Mark))
		e := &event{}
		if !isEvent || json.Unmarshal(text, e) != nil {
			if !isReady && len(bytes.TrimSpace(line)) > 0 {
				printed.Add(line)
			}
			return
		}
		isReady = isReady || e.Kind == "ready"
		isDone = isDone || e.Kind == "done"
		if isReady {
			alive()
		}
		each(e)
	})
	switch {
	case isDone:
		return "", nil // what the project does at the end of a session, such as a coverage gate, is for run to judge
	case err == nil && !isReady:
		err = errors.New("pytest ended without running any test")
	}
	return printed.String(), err
}
