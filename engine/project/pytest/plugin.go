package pytest

import (
	"bytes"
	"crypto/rand"
	_ "embed" // for the plugin
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"frontload/engine/project/runner"
)

//go:embed frontload_run.py
var plugin []byte

const pluginName = "frontload_run"

// settings are what the plugin reads from the file beside it.
type settings struct {
	// Replies and Requests are pipes. The full pass has no Requests.
	Replies  uintptr `json:"replies"`
	Requests uintptr `json:"requests"`
	Mark     string  `json:"mark"`

	Root    string        `json:"root"`
	Shard   *runner.Shard `json:"shard"`
	Retries int           `json:"retries"`
	Reports bool          `json:"reports"`
	// Verdict says that the exit status of a batch process counts, so that every hook that can set it must run.
	Verdict bool `json:"verdict"`
	// Subtests asks to be told of those that pass too.
	Subtests bool `json:"subtests"`
	// Spare asks for a copy of the process, in which a batch can start afresh.
	Spare      bool    `json:"spare"`
	PythonPath *string `json:"python_path"`
	RootOnPath bool    `json:"root_on_path"`
}

// command returns the user's pytest command, with some flags added.
func (r *Runner) command(added ...string) *exec.Cmd {
	cmd := exec.Command(r.program, slices.Concat([]string{"-p", pluginName}, added, r.Flags, r.Targets)...)
	cmd.Dir = r.WorkDir()
	return cmd
}

// install writes the plugin and its settings to a new folder, and lets the command find them. It
// returns the mark that starts each of the plugin's messages.
func (r *Runner) install(cmd *exec.Cmd, s settings) (mark []byte, err error) {
	dir, err := os.MkdirTemp(r.Scratch, "plugin")
	if err != nil {
		return nil, err
	}
	s.Mark, s.Root, s.Shard, s.RootOnPath = rand.Text(), r.Root, r.Shard, r.RootOnPath
	search := dir
	if own, set := os.LookupEnv("PYTHONPATH"); set {
		s.PythonPath = &own
		search = strings.TrimPrefix(own+string(filepath.ListSeparator)+dir, string(filepath.ListSeparator))
	}
	cmd.Env = append(cmd.Environ(), "FRONTLOAD_RUN=1", "PYTHONPATH="+search)
	text, err := json.Marshal(s)
	return []byte(s.Mark), errors.Join(err,
		os.WriteFile(filepath.Join(dir, pluginName+".json"), text, 0o600),
		os.WriteFile(filepath.Join(dir, pluginName+".py"), plugin, 0o600))
}

// A message is a line from the plugin.
type message struct {
	// Event is started, ended or broken, or in a batch process also options, ready or done.
	Event string `json:"event"`
	ID    string `json:"id"`
	// Subtest is the label of a subtest of the test ID.
	Subtest  string        `json:"subtest"`
	Status   runner.Status `json:"status"`
	Seconds  float64       `json:"seconds"`
	Shared   bool          `json:"shared"`
	Output   string        `json:"output"`
	Reason   string        `json:"reason"`
	IDs      []string      `json:"ids"`
	Spare    bool          `json:"spare"`
	FailFast bool          `json:"fail_fast"`
	Workers  int           `json:"workers"`

	// printed is what else the process printed since the message before.
	printed string
}

// A decoder parts the plugin's messages from other output on the same pipe.
type decoder struct {
	mark    []byte
	each    func(message)
	printed runner.Clip
}

func (d *decoder) readLine(line []byte) {
	var m message
	text, marked := bytes.CutPrefix(line, d.mark)
	if !marked || json.Unmarshal(text, &m) != nil {
		d.printed.Add(line)
		return
	}
	m.printed = strings.TrimSpace(d.printed.Take())
	d.each(m)
}

// UnitOf returns the file of a test, as its id has it.
func UnitOf(id string) string {
	file, _, _ := strings.Cut(id, "::")
	return file
}

func newTest(id string) *runner.Test {
	file, name, _ := strings.Cut(id, "::")
	return &runner.Test{ID: id, Unit: file, Name: name, File: file}
}

func newResult(id string, status runner.Status) runner.Result {
	test := newTest(id)
	return runner.Result{ID: id, Unit: test.Unit, Name: test.Name, Status: status}
}

// A relay passes the plugin's messages on to an observer.
type relay struct {
	observer runner.Observer
	// running lists the tests that have started and not ended.
	running []string
	// since is when the latest of them started.
	since time.Time
	// failed says that a test has.
	failed bool
}

func (r *relay) take(m message) {
	switch m.Event {
	case "started":
		r.running, r.since = append(r.running, m.ID), time.Now()
		r.observer.Started(m.ID)
	case "broken":
		r.observer.UnitEnded(runner.UnitResult{Unit: m.ID, Output: m.Output})
	case "ended":
		result := newResult(m.ID, m.Status)
		result.Seconds, result.Shared, result.Reason = m.Seconds, m.Shared, m.Reason
		if m.Status.Bad() {
			r.failed = true
			result.Output = strings.TrimSpace(m.Output + "\n" + m.printed) // under -s, pytest captures nothing
		}
		if m.Subtest != "" {
			result.Parent, result.ID, result.Name = m.ID, m.ID+" "+m.Subtest, result.Name+" "+m.Subtest
		} else {
			r.running = slices.DeleteFunc(r.running, func(id string) bool { return id == m.ID })
		}
		r.observer.Ended(result)
	}
}

// died blames the end of a process on the tests that were running, and reports whether there were any.
func (r *relay) died(printed string, err error) bool {
	status := runner.Crashed
	if errors.Is(err, runner.ErrHung) {
		status = runner.Hung
	}
	if err == nil {
		err = errors.New("pytest ended in the middle of the test")
	}
	for _, id := range r.running {
		result := newResult(id, status)
		result.Seconds, result.Output = time.Since(r.since).Seconds(), runner.Explain(printed, err).Error()
		r.observer.Ended(result)
	}
	blamed := len(r.running) > 0
	r.running, r.failed = nil, r.failed || blamed
	return blamed
}
