// Package gocover measures the tests of Go packages, with the stock test binary built for coverage.
package gocover

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"go/version"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"frontload/engine/project/collect/measure"
	"frontload/engine/project/gotest"
	"frontload/engine/project/runner"
)

// oldestGo is the first version that marks its own lines of output, and gathers coverage from child processes.
const oldestGo = "go1.20"

// A module is a Go module or workspace that is being measured.
type module struct {
	*measure.Request
	tool *gotest.Module
	// mainModules has the longest paths first, so that a nested module is found before its parent.
	mainModules []*gotest.MainModule
	// generated holds, for each folder, a function that returns its []*generatedFile.
	generated sync.Map
	// clockOverlay is a build flag, or is empty. See writeClockOverlay.
	clockOverlay string
}

// Measure implements measure.Func. Packages are measured in parallel, as go test runs them.
func Measure(ctx context.Context, request *measure.Request) (*measure.Findings, error) {
	m, packages, err := open(ctx, request)
	if err != nil {
		return nil, err
	}
	var all, pending []*packageJob
	tests := 0
	for _, p := range packages {
		job := newPackageJob(m, p)
		all = append(all, job)
		if job.steps > 0 {
			pending = append(pending, job)
			tests += job.steps
		}
	}
	m.runJobs(ctx, pending, tests)

	findings := &measure.Findings{}
	for _, job := range all {
		if job.problem != nil {
			problem := measure.Problem{Name: job.ImportPath, Path: job.unit.Path, Output: job.problem.Error()}
			findings.Problems = append(findings.Problems, problem)
		}
		if job.problem == nil || job.isMeasured {
			findings.Units = append(findings.Units, job.finish())
		}
	}
	return findings, ctx.Err()
}

func open(ctx context.Context, request *measure.Request) (*module, []*gotest.Package, error) {
	tool, err := gotest.Open(ctx, request.Config)
	if err != nil {
		return nil, nil, err
	}
	m := &module{Request: request, tool: tool}
	limit := tool.Flag("timeout")
	if limit != "" {
		m.Timeout, err = time.ParseDuration(limit)
		if err != nil {
			return nil, nil, fmt.Errorf("go test's -timeout: %w", err)
		}
	}
	var packages []*gotest.Package
	var versionErr error
	var group errgroup.Group
	group.Go(func() error {
		versionErr = m.checkToolchain(ctx)
		return nil
	})
	group.Go(func() (err error) {
		m.mainModules, err = tool.Modules(ctx)
		return err
	})
	group.Go(func() (err error) {
		packages, err = tool.Packages(ctx)
		return err
	})
	err = group.Wait()
	for _, p := range packages {
		_, missing := os.Stat(p.Dir)
		if missing != nil && err == nil {
			err = fmt.Errorf("there is no Go package %s", p.ImportPath)
		}
	}
	slices.SortFunc(m.mainModules, func(a, b *gotest.MainModule) int { return len(b.Path) - len(a.Path) })
	return m, packages, cmp.Or(versionErr, err)
}

type goEnv struct{ GOVERSION, GOROOT, GOMODCACHE string }

// checkToolchain refuses a Go that is too old, and prepares the clock for any other.
func (m *module) checkToolchain(ctx context.Context) error {
	out, err := runner.Query(ctx, m.Root, "go", "env", "-json", "GOVERSION", "GOROOT", "GOMODCACHE")
	var env goEnv
	if err := cmp.Or(err, json.Unmarshal(out, &env)); err != nil {
		return err
	}
	name, _, _ := strings.Cut(env.GOVERSION, " ")
	if version.IsValid(name) && version.Compare(name, oldestGo) < 0 {
		return fmt.Errorf("collect needs Go %s or later, and this project's go command is %s", oldestGo[2:], name[2:])
	}
	m.clockOverlay = m.writeClockOverlay(env)
	return nil
}

// coverFlags count coverage in all the main modules, or in the user's -coverpkg.
func (m *module) coverFlags() []string {
	mode := "count"
	if m.tool.Flag("race") == "true" {
		mode = "atomic"
	}
	packages := cmp.Or(m.tool.Flag("coverpkg"), strings.Join(m.tool.Patterns(m.mainModules), ","))
	flags := []string{"-vet=off", "-covermode=" + mode, "-coverpkg=" + packages}
	if m.clockOverlay != "" {
		flags = append(flags, m.clockOverlay)
	}
	return flags
}

// runJobs builds the packages in batches, and measures each batch while the next is built.
// One call of the go command for all of them would fill the disk with binaries, in a large project.
func (m *module) runJobs(ctx context.Context, jobs []*packageJob, tests int) {
	if len(jobs) == 0 {
		return
	}
	// The longest go first, so that no core is left with one at the end.
	slices.SortStableFunc(jobs, func(a, b *packageJob) int { return cmp.Compare(b.steps, a.steps) })
	m.Progress.Begin(measure.Building, 0)
	begin := sync.OnceFunc(func() { m.Progress.Begin(measure.Measuring, tests) })
	var group errgroup.Group
	group.SetLimit(m.tool.Parallelism())
	for batch := range slices.Chunk(jobs, 4*m.tool.Parallelism()) {
		packages := make([]*gotest.Package, len(batch))
		for i, job := range batch {
			packages[i] = job.Package
		}
		binaries := m.tool.Build(ctx, packages, m.coverFlags()...)
		begin()
		for i, job := range batch {
			group.Go(func() error {
				job.run(ctx, binaries[i])
				m.Progress.Advance(job.steps)
				_ = os.Remove(binaries[i].Path) // the scratch folder goes in the end
				return nil
			})
		}
	}
	_ = group.Wait() // each job keeps its own error
}
