package testrun

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"frontload/engine/project/changes"
	"frontload/engine/project/history"
	"frontload/engine/project/runner"
	"frontload/model"
)

// prepare lists the tests, plans their order and announces it.
func (r *run) prepare(ctx context.Context, scratch string) (err error) {
	config := r.config(scratch)
	kind := r.project.Kind
	listOnlyEarly := kind.UnitOf != nil && r.hasFullPass() && !r.DryRun

	var units []*runner.Unit
	var listErr error
	var group errgroup.Group
	group.Go(func() (err error) {
		r.evidence, err = r.project.Evidence(ctx, r.Changed)
		return err
	})
	group.Go(func() (err error) {
		r.runner, err = kind.New(ctx, config)
		if err != nil {
			r.runner = nil
			return err
		}
		r.habits = r.runner.Habits()
		if !listOnlyEarly && r.habits.FullPassOnly == "" {
			units, listErr = r.runner.List(ctx, nil)
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return err
	}
	// What keeps the tests from being listed is for the project's own runner to report, if it runs at all.
	if listErr != nil && (!r.hasFullPass() || r.DryRun || r.Shards > 0) {
		return listErr
	}
	if r.habits.FullPassOnly != "" && !r.hasFullPass() {
		return fmt.Errorf("%s works only in the full pass, and this run has none", r.habits.FullPassOnly)
	}
	if r.Reports != nil {
		r.evidence.Evidence = r.evidence.WithReports(r.Reports)
	}
	r.conditions = history.Conditions{
		Command: digest(config.Dir, config.Targets, config.Flags, r.Shard, r.Shards, r.Pins, r.hasFullPass()),
		Sources: digest(r.sources()),
	}

	switch {
	case r.habits.FullPassOnly != "" || listErr != nil:
		err = r.planFrom(ctx, newListing(nil, false))
	case listOnlyEarly:
		err = r.planFromFewUnits(ctx, config.Shard)
	default:
		err = r.planFrom(ctx, newListing(units, true))
	}
	if err != nil {
		return err
	}
	r.habits = r.runner.Habits()
	r.FailFast = r.FailFast || r.habits.FailFast
	return r.announce()
}

// config says which tests the runner is to work on. From a folder below the root, those are the tests there.
func (r *run) config(scratch string) runner.Config {
	p := r.project
	config := runner.Config{
		Root: p.Root, Dir: p.Dir, Scratch: scratch, Targets: r.Targets, Flags: r.Flags,
		NoFullPass: !r.hasFullPass(),
		Reports:    r.Ordered && r.Limit.None() && r.Only == nil && !r.DryRun,
		WillCheck:  r.FailFast || !r.hasFullPass(),
		Shard:      newShard(p.Suite, r.Shard, r.Shards),
	}
	if p.Suite != nil {
		config.Flags = p.Kind.JoinFlags(p.Suite.Project.Flags, r.Flags)
		// A version 1 suite, which has no units, was always collected and run that way.
		config.RootOnPath = p.Suite.Project.RootOnPath || len(p.Suite.Project.Units) == 0
		config.Collected = p.Suite.IDs(model.Identity(len(p.Suite.Tests)))
		if len(r.Targets) == 0 && config.WorkDir() == p.Root {
			config.Targets = p.Suite.Project.Targets
		}
	}
	return config
}

// sources returns the project's files, but for those that are no code and that no test is known to
// use. Tests and runners write such files, and that is no reason to doubt a pass.
func (r *run) sources() changes.Snapshot {
	files := maps.Clone(r.evidence.Changes.Now)
	used := map[string]bool{}
	for _, change := range r.evidence.Files {
		used[change.File] = used[change.File] || len(change.Tests) > 0
	}
	maps.DeleteFunc(files, func(file string, hashes []byte) bool {
		return hashes == nil || !used[file] && !r.project.IsSource(file)
	})
	return files
}

func digest(values ...any) string {
	hash := sha256.New()
	for _, value := range values {
		if err := json.NewEncoder(hash).Encode(value); err != nil {
			fmt.Fprint(hash, value) // maps whose keys JSON cannot spell, such as the weights
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// planFromFewUnits is for a runner that is slow to list its tests. It plans from the collected tests
// to learn which units the early pass needs, lists those and the changed ones, and plans again.
func (r *run) planFromFewUnits(ctx context.Context, shard *runner.Shard) error {
	presumed := r.presumedUnits(shard)
	if err := r.planFrom(ctx, newListing(presumed, false)); err != nil {
		return err
	}
	needed := map[string]bool{}
	for _, t := range r.chosen {
		needed[r.tests[t].Unit] = true
	}
	if r.mayFindNewTests() {
		for _, file := range r.evidence.Changes.Files {
			needed[file] = true
		}
		for _, id := range slices.Concat(r.Pins.First, slices.Collect(maps.Keys(r.evidence.Past.FailedUnder))) {
			needed[r.project.Kind.UnitOf(id)] = true
		}
	}
	if len(needed) == 0 {
		return nil
	}

	others := slices.DeleteFunc(presumed, func(u *runner.Unit) bool { return needed[u.Name] })
	only := slices.Sorted(maps.Keys(needed))
	if r.project.Suite != nil && r.listingSeconds(others) <= max(quickListing, r.processSeconds()/3) {
		only, others = nil, nil // with every file imported, a check is as the full pass would have it
	}
	units, err := r.runner.List(ctx, only)
	if err != nil {
		return err
	}
	r.habits = r.runner.Habits()
	listed := newListing(units, only == nil)
	listed.presume(others)
	return r.planFrom(ctx, listed)
}

// quickListing is the seconds that it is always worth to list the units which the early pass does not need.
const quickListing = 0.1

// presumedUnits returns the collected units, as if they had been listed.
func (r *run) presumedUnits(shard *runner.Shard) (units []*runner.Unit) {
	if r.project.Suite == nil {
		return nil
	}
	for _, test := range r.project.Suite.Tests {
		name := r.project.Kind.UnitOf(test.ID)
		if !shard.Holds(name) {
			continue
		}
		if len(units) == 0 || units[len(units)-1].Name != name {
			units = append(units, &runner.Unit{Name: name})
		}
		last := units[len(units)-1]
		last.Tests = append(last.Tests, &runner.Test{ID: test.ID, Unit: name, File: name})
	}
	return units
}

// announce checks that there is something to run, and sends the plan.
func (r *run) announce() error {
	if r.Approve != nil {
		if err := r.Approve(r.plan); err != nil {
			return err
		}
	}
	r.sendPlan()
	if r.DryRun || !r.hasFullPass() {
		for _, unit := range r.broken {
			r.unitEnded(OrderedPass, runner.UnitResult{Unit: unit.Name, Output: unit.Broken.Error()})
		}
	}
	if len(r.tests) == 0 && len(r.broken) == 0 && r.Shards == 0 && !r.hasFullPass() {
		return errors.New("found no tests to run")
	}
	return nil
}

func (r *run) sendPlan() {
	r.handle(Planned{
		Plan: r.plan, Order: r.order, Chosen: r.chosen, Excluded: r.excluded,
		FullPass: r.hasFullPass(), FullSeconds: r.fullSeconds, Gone: r.gone,
		Narrowed:      len(r.Targets) > 0 || r.Shards > 0 || r.project.Dir != r.project.Root,
		MachineOutput: r.habits.MachineOutput,
	})
}

// notice tells the user something, once.
func (r *run) notice(layout string, args ...any) {
	text := fmt.Sprintf(layout, args...)
	if !r.noticed[text] {
		r.noticed[text] = true
		r.handle(Notice{text})
	}
}

// collected returns what collect recorded, which is nothing before the first.
func (r *run) collected() *model.Project {
	return cmp.Or(r.project.Suite, &model.Suite{Project: &model.Project{}}).Project
}
