package gotest

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"frontload/engine/project/runner"
)

// A Runner runs batches of tests in the stock test binaries, and the full pass in go test itself.
type Runner struct {
	*Module
	// packages and units are filled by List. Both go by import path.
	packages map[string]*Package
	units    []*runner.Unit
	// subtests lists, by the id of a test that is split, the names of the subtests that stand for it.
	subtests map[string][]string
	// entered holds the ids of the tests that some batch has run.
	entered map[string]bool

	builds   map[string]*build
	building sync.WaitGroup
	profile  coverProfile
	// forgave says that a binary has exited with status 0 after a test failed.
	forgave bool
}

// A build is a package's binary, which is set once ready is closed.
type build struct {
	ready  chan struct{}
	binary *Binary
	// used says that a batch has asked for it, and so has been told if it failed.
	used bool
}

// New returns the runner of the module or workspace around the configured folder.
func New(ctx context.Context, config runner.Config) (runner.Runner, error) {
	module, err := Open(ctx, config)
	if err != nil {
		return nil, err
	}
	return &Runner{
		Module: module, packages: map[string]*Package{}, subtests: map[string][]string{},
		entered: map[string]bool{}, builds: map[string]*build{},
	}, nil
}

// Habits implements runner.Runner.
func (r *Runner) Habits() runner.Habits {
	return runner.Habits{
		ProcessPerBatch: true,
		Parallelism:     r.Parallelism(),
		Caches:          r.Flag("count") == "",
		BuildSeconds:    0.3,
		FullPassOnly:    r.flags.fullPassOnly(),
		FailFast:        r.flags.on("failfast"),
		MachineOutput:   r.flags.on("json"),
	}
}

// List implements runner.Runner. A test whose subtests were collected one by one is listed as those.
func (r *Runner) List(ctx context.Context, _ []string) ([]*runner.Unit, error) {
	packages, err := r.Packages(ctx)
	if err != nil {
		return nil, err
	}
	collected := r.collectedSubtests(packages)
	for _, p := range packages {
		if !r.Shard.Holds(p.ImportPath) {
			continue
		}
		unit := &runner.Unit{Name: p.ImportPath}
		for _, test := range p.Tests {
			unit.Tests = append(unit.Tests, r.split(test, collected[test.ID])...)
		}
		r.packages[p.ImportPath] = p
		r.units = append(r.units, unit)
	}
	return r.units, nil
}

// collectedSubtests returns the ids of the collected subtests, by that of their top-level test.
func (r *Runner) collectedSubtests(packages []*Package) map[string][]string {
	isTest := map[string]bool{}
	for _, p := range packages {
		for _, test := range p.Tests {
			isTest[test.ID] = true
		}
	}
	subtests := map[string][]string{}
	for _, id := range r.Collected {
		for at, c := range id { // import paths have slashes too
			if c == '/' && isTest[id[:at]] {
				subtests[id[:at]] = append(subtests[id[:at]], id)
				break
			}
		}
	}
	return subtests
}

// split returns the subtests that stand for a test, or the test itself if the flags select none of them.
func (r *Runner) split(test *runner.Test, subtestIDs []string) (tests []*runner.Test) {
	for _, id := range subtestIDs {
		subtest := *test
		subtest.ID, subtest.Name = id, strings.TrimPrefix(id, test.Unit+".")
		if r.flags.selects(subtest.Name) {
			tests = append(tests, &subtest)
			r.subtests[test.ID] = append(r.subtests[test.ID], subtest.Name)
		}
	}
	if len(tests) == 0 {
		return []*runner.Test{test}
	}
	return tests
}

// Prepare implements runner.Runner.
func (r *Runner) Prepare(ctx context.Context, units ...string) <-chan struct{} {
	var packages []*Package
	var builds []*build
	ready := make(chan struct{})
	for _, unit := range units {
		if r.builds[unit] == nil {
			r.builds[unit] = &build{ready: ready}
			packages, builds = append(packages, r.packages[unit]), append(builds, r.builds[unit])
		}
	}
	if len(builds) == 0 {
		return r.builds[units[0]].ready
	}
	r.building.Go(func() {
		defer close(ready)
		// The same flags as the full pass has, so that it finds the packages compiled.
		for i, binary := range r.Build(ctx, packages, append(r.flags.coverage(), r.vetFlags()...)...) {
			builds[i].binary = binary
		}
	})
	return ready
}

// vetFlags leave go vet to the full pass, if there is one.
func (r *Runner) vetFlags() []string {
	switch {
	case !r.NoFullPass:
		return []string{"-vet=off"}
	case r.Flag("vet") != "":
		return []string{"-vet=" + r.Flag("vet")}
	}
	return nil
}

// Run implements runner.Runner.
func (r *Runner) Run(ctx context.Context, batch runner.Batch, observer runner.Observer) error {
	unit := batch.Tests[0].Unit
	<-r.Prepare(ctx, unit)
	binary := r.builds[unit].binary
	r.builds[unit].used = true
	if binary.Err != nil {
		return &runner.BuildError{Err: binary.Err}
	}
	run, skip := r.choose(batch)
	args := []string{"-test.timeout=" + cmp.Or(r.Flag("timeout"), "10m")}
	if len(skip) > 0 {
		args = append(args, "-test.skip="+strings.TrimSuffix(pattern(skip, nil)+"|"+r.Flag("skip"), "|"))
	}
	if batch.FailFast {
		args = append(args, "-test.failfast")
	}
	count := r.Flag("count")
	if count != "" && r.NoFullPass {
		args = append(args, "-test.count="+count)
	}
	if r.Flag("coverprofile") != "" && r.NoFullPass {
		args = append(args, "-test.coverprofile="+r.profilePart())
		defer r.profile.add(r.profilePart())
	}
	failed, tell := false, observer.Ended
	observer.Ended = func(result runner.Result) {
		failed = failed || result.Status.Bad()
		r.entered[result.ID] = true
		tell(result)
	}
	cmd := binary.Command(run, args...)
	err := binary.Run(ctx, cmd, 0, observer)
	r.forgave = r.forgave || failed && cmd.ProcessState.Success()
	return err
}

// choose returns the names to run and to skip, so that just the given tests run. The first time
// that a split test is run, it is as a whole less its other collected subtests: so subtests that are
// new run too, and early. So it is in a fresh batch, which may be there to try one of those again.
func (r *Runner) choose(batch runner.Batch) (run, skip []string) {
	tests, chosen := batch.Tests, map[string]bool{}
	for _, test := range tests {
		chosen[test.Name] = true
	}
	whole := map[string]bool{}
	for _, test := range tests {
		parent, _, isSubtest := strings.Cut(test.Name, "/")
		parentID := test.Unit + "." + parent
		if whole[parent] {
			continue
		}
		if !isSubtest || !slices.Contains(r.subtests[parentID], test.Name) {
			run = append(run, test.Name)
			continue
		}
		others := slices.DeleteFunc(slices.Clone(r.subtests[parentID]), func(name string) bool { return chosen[name] })
		if r.entered[parentID] && !batch.Fresh && len(others) > 0 {
			run = append(run, test.Name)
			continue
		}
		whole[parent] = true
		run, skip = append(run, parent), append(skip, others...)
	}
	return run, skip
}

// Finish implements runner.Runner.
func (r *Runner) Finish(ctx context.Context, observer runner.Observer) (forgave bool) {
	r.building.Wait()
	if !r.NoFullPass || ctx.Err() != nil {
		return r.forgave
	}
	if err := r.profile.write(r.profilePath()); err != nil {
		observer.UnitEnded(runner.UnitResult{Unit: "-coverprofile", Output: err.Error()})
	}
	r.checkUnused(ctx, observer)
	return r.forgave
}

// checkUnused builds and vets the packages that no batch has needed, as go test would have.
func (r *Runner) checkUnused(ctx context.Context, observer runner.Observer) {
	var unused []string
	for _, unit := range r.units {
		build := r.builds[unit.Name]
		if build == nil || !build.used && build.binary.Err != nil {
			unused = append(unused, unit.Name)
		}
	}
	if len(unused) == 0 {
		return
	}
	cmd := exec.Command("go", append(r.buildArguments(os.DevNull, r.vetFlags()), unused...)...)
	cmd.Dir = r.WorkDir()
	cmd.Env = append(cmd.Environ(), "GOTMPDIR="+r.Scratch)
	if output, err := runner.Execute(ctx, cmd, 0); err != nil && ctx.Err() == nil {
		observer.UnitEnded(runner.UnitResult{Unit: "build", Output: runner.Explain(output, err).Error()})
	}
}
