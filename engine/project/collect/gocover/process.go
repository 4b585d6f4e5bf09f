package gocover

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"frontload/engine/project/collect/measure"
	"frontload/engine/project/gotest"
	"frontload/engine/project/runner"
	"frontload/model"
)

// A process is what one run of a test binary showed.
type process struct {
	// results has one for each test and subtest, by id, and started lists them in order.
	results    map[string]runner.Result
	started    []string
	hasStarted map[string]bool
	seconds    float64
	// err is a failure outside any test.
	err error

	// counts says how often each block ran, by its text in the profile. A process that dies leaves it nil.
	counts map[string]int
	opens  []string
}

// status is that of a test that the process was asked to run.
func (p *process) status(id string) runner.Status {
	result, ran := p.results[id]
	switch {
	case ran:
		return result.Status
	case p.err != nil:
		return runner.Crashed
	}
	return runner.Skipped // a TestMain may decline to run anything
}

// parentOf returns the test that started a subtest, or nothing. A subtest's own name may hold slashes.
func (p *process) parentOf(id string) string {
	for {
		id = id[:max(0, strings.LastIndexByte(id, '/'))]
		if id == "" || p.hasStarted[id] {
			return id
		}
	}
}

func (j *packageJob) command(binary *gotest.Binary, ids []string, extraArgs ...string) *exec.Cmd {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = j.nameOf(id)
	}
	return binary.Command(names, extraArgs...)
}

// start runs a command of a test binary to its end.
func (j *packageJob) start(ctx context.Context, binary *gotest.Binary, cmd *exec.Cmd) *process {
	p := &process{results: map[string]runner.Result{}, hasStarted: map[string]bool{}}
	ctx, alive, stop := measure.Watch(ctx, j.Timeout)
	defer stop()
	began := time.Now()
	// waited holds the tests that have waited for parallel subtests, which go test leaves out of their time.
	waited := map[string]bool{}
	p.err = binary.Run(ctx, cmd, 0, runner.Observer{
		Started: func(id string) {
			alive()
			if !p.hasStarted[id] {
				p.hasStarted[id] = true
				p.started = append(p.started, id)
			}
		},
		Paused: func(id string) {
			waited[p.parentOf(id)] = true
		},
		Ended: func(result runner.Result) {
			alive()
			result.Output = ""
			if j.clockOverlay != "" && result.Printed > 0 && !waited[result.ID] {
				result.Seconds = result.Printed
			}
			// A name can run more than once: under -count, or in a package and in its external tests.
			if !p.results[result.ID].Status.Bad() {
				p.results[result.ID] = result
			}
		},
	})
	p.seconds = time.Since(began).Seconds()
	return p
}

// cover runs tests in one process, and reads what they covered and opened.
func (j *packageJob) cover(ctx context.Context, ids []string) *process {
	dir, err := os.MkdirTemp(j.Scratch, "cover")
	if err != nil {
		return &process{err: err}
	}
	defer os.RemoveAll(dir) //nolint:errcheck // the scratch folder goes in the end
	profile, log := filepath.Join(dir, "profile"), filepath.Join(dir, "log")
	// With the flag and the variable set to one folder, a test that runs the binary again is credited with that too.
	cmd := j.command(j.binary, ids, "-test.gocoverdir="+dir, "-test.coverprofile="+profile, "-test.testlogfile="+log)
	cmd.Env = append(cmd.Env, "GOCOVERDIR="+dir)
	p := j.start(ctx, j.binary, cmd)
	if text, err := os.ReadFile(profile); err == nil {
		p.counts = parseProfile(text)
	}
	if text, err := os.ReadFile(log); err == nil {
		p.opens = j.parseTestLog(string(text))
	}
	return p
}

// parseProfile reads lines such as "import/path/file.go:1.2,3.4 5 6", of which the last number is the count.
func parseProfile(profile []byte) map[string]int {
	counts := map[string]int{}
	for line := range bytes.Lines(profile) {
		if bytes.HasSuffix(line, []byte(" 0\n")) || bytes.HasPrefix(line, []byte("mode:")) {
			continue
		}
		last := bytes.LastIndexByte(line, ' ') + 1
		count, _ := strconv.Atoi(string(bytes.TrimSpace(line[last:])))
		counts[string(line[:last])] += count
	}
	return counts
}

// parseTestLog reads the log by which go test knows when a cached result is void, and returns
// the files and folders of the project that it names.
func (j *packageJob) parseTestLog(log string) (opens []string) {
	dir, seen := j.Dir, map[string]bool{}
	for line := range strings.Lines(log) {
		verb, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		if verb == "chdir" {
			dir = name
		}
		relative := j.tool.Relative(name)
		if verb != "open" && verb != "stat" || seen[verb+name] || !filepath.IsLocal(relative) {
			continue
		}
		seen[verb+name] = true
		info, err := os.Stat(name)
		switch {
		case err != nil:
		case !info.IsDir():
			opens = append(opens, relative)
		case verb == "open":
			opens = append(opens, relative+"/")
		}
	}
	return opens
}

// record gives a test the blocks that ran more often in p than in base. Subtracting sets instead
// would lose the blocks that both start-up and the test run.
func (j *packageJob) record(test *measure.Test, p, base *process) {
	test.Measured = true
	test.Traits &^= model.Stale
	test.Covers, test.Opens = nil, p.opens
	for text, count := range p.counts {
		if count <= base.counts[text] {
			continue
		}
		number, ok := j.blocks[text]
		if !ok {
			number = j.numberBlock(text)
			j.blocks[text] = number
		}
		if number >= 0 {
			test.Covers = append(test.Covers, number)
		}
	}
}

// numberBlock takes "import/path/file.go:1.2,3.4 5 ". It returns -1 for a block outside the main modules.
func (j *packageJob) numberBlock(text string) int32 {
	colon := strings.LastIndexByte(text, ':')
	var r model.Requirement
	var endColumn int32
	if _, err := fmt.Sscanf(text[colon+1:], "%d.%d,%d.%d", &r.Line, &r.Column, &r.EndLine, &endColumn); err != nil {
		return -1
	}
	for _, main := range j.mainModules {
		if rest, ok := strings.CutPrefix(text[:max(0, colon)], main.Path+"/"); ok {
			file := j.undoLineDirectives(filepath.Join(main.Dir, rest), &r)
			r.File, r.EndLine = j.tool.Relative(file), max(r.Line, r.EndLine)
			return j.Blocks.Number(r)
		}
	}
	return -1
}
