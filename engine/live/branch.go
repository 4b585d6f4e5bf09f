package live

import (
	"context"
	"slices"
	"time"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/model"
)

// A branch is a run, a generation of it to stand at, and a search that is brought there.
// Commands only edit the run and move the target, which is quick. catchUp does the work.
type branch struct {
	run    Run
	target int
	// search has made the first applied of the run's changes. It is nil when it has to be restored.
	search  *engine.Search
	applied int

	history     history
	checkpoints checkpoints
	// listing is the best order as it was last shown, scored by listed.
	listing *Listing
	listed  *model.Problem
}

// clone returns a branch with the same run and target, whose search is yet to be restored.
func (b *branch) clone() *branch {
	b.noteEnd()
	twin := *b
	twin.search = nil
	twin.history.points = slices.Clip(b.history.points)
	return &twin
}

func (b *branch) now() moment { return moment{b.search.Generation, b.applied} }

// reached returns the generation of the search, or -1 if it has to be restored.
func (b *branch) reached() int {
	if b.search == nil {
		return -1
	}
	return b.search.Generation
}

// goal returns the moment at which the branch is to stand.
func (b *branch) goal() moment { return moment{b.target, b.run.changesBy(b.target)} }

// setup returns what holds at the target.
func (b *branch) setup() Setup { return b.run.setupAt(b.target) }

// ended reports whether the algorithm has ended by itself, so that only a change can move it on.
func (b *branch) ended() bool { return b.search != nil && b.search.Progress().Stop != "" }

// unstarted reports whether the branch stands at generation 0 of a large suite, and has yet to make it.
// That takes long, so commands do not wait for it.
func (b *branch) unstarted() bool {
	return b.search == nil && b.target == 0 && b.run.Start.problem.Tests() >= Large
}

// arrived reports whether the search is at the target generation. It may still owe the changes made there.
func (b *branch) arrived() bool { return b.reached() == b.target }

// owesChange reports whether the next thing in the run is a change.
func (b *branch) owesChange() bool {
	if b.search == nil || b.applied == len(b.run.Changes) {
		return false
	}
	// A run from a file may have a change beyond the point where its algorithm ends.
	return b.run.Changes[b.applied].Generation <= b.search.Generation || b.ended() && !b.arrived()
}

// runnable reports whether a branch that has arrived would take another step if it were not paused.
func (b *branch) runnable() bool {
	return b.search != nil && !b.ended() && (b.search.Stop == "" || b.target < b.run.Generation)
}

// moveTo sets the target, and drops the search if a checkpoint is a better place to start from.
func (b *branch) moveTo(generation int) {
	b.target = generation
	if b.search == nil {
		return
	}
	nearest := b.checkpoints.before(b.goal())
	if b.now().after(b.goal()) || nearest != nil && nearest.after(b.now()) {
		b.noteEnd()
		b.search = nil
	}
}

// noteEnd keeps the present point on the chart, for when the search has gone back.
func (b *branch) noteEnd() {
	if b.search != nil {
		b.history.noteEnd(measure(b.search, b.applied))
	}
}

// cut ends the run at a moment, and moves there.
func (b *branch) cut(m moment) {
	if b.search != nil && b.now().after(m) {
		b.search = nil
	}
	b.run.Changes, b.run.Generation = slices.Clip(b.run.Changes[:m.changes]), m.generation
	b.history.cut(m)
	b.checkpoints.cut(m)
	b.target = m.generation
}

// hasFuture reports whether the run goes on beyond the target.
func (b *branch) hasFuture() bool { return b.run.Generation > b.target }

// record adds a change at the target, in the place of whatever came after it.
func (b *branch) record(c Change) {
	if b.hasFuture() {
		b.cut(b.goal())
	}
	c.Generation = b.target
	b.run.Changes = append(slices.Clip(b.run.Changes), c)
}

// catchUp does the next piece of the work that lies between the search and its goal.
func (b *branch) catchUp(ctx context.Context) error {
	switch {
	case b.search == nil:
		return b.restore(ctx)
	case b.owesChange():
		return b.applyChange(ctx)
	case b.ended():
		b.cut(b.now())
		return nil
	}
	return b.step(ctx)
}

// restore takes the search from the last checkpoint before the goal, or starts it again.
func (b *branch) restore(ctx context.Context) error {
	saved := b.checkpoints.before(b.goal())
	if saved != nil {
		b.search, b.applied = saved.search.Copy(), saved.changes
		return nil
	}
	start := b.run.Start
	search, err := engine.Start(ctx, catalog.Method(start.Settings), start.problem, start.Settings)
	if err != nil {
		return err
	}
	b.search, b.applied = search, 0
	b.remember(true, search.Elapsed)
	return nil
}

func (b *branch) applyChange(ctx context.Context) error {
	began := time.Now()
	if err := b.run.Changes[b.applied].apply(ctx, b.search); err != nil {
		return err
	}
	b.applied++
	b.remember(true, time.Since(began))
	return nil
}

// apply makes the change to a search.
func (c *Change) apply(ctx context.Context, search *engine.Search) error {
	if err := search.Change(ctx, catalog.Method(c.Settings), c.problem, c.Settings); err != nil {
		return err
	}
	if c.Adopt != nil {
		search.Adopt(c.problem.Constraints.Repaired(c.Adopt))
	}
	return nil
}

// step takes one step, and moves the target along if the search passes it.
func (b *branch) step(ctx context.Context) error {
	// A step that is cut short may leave a trace that a replay would not have, so the search is then
	// restored. Where there are no checkpoints to restore it from, the step is let finish.
	search := b.search
	_, copyable := search.Algorithm.(engine.Copier)
	if !copyable && !search.Method.AtomicSteps {
		ctx = context.WithoutCancel(ctx)
	}
	before := search.Elapsed
	if err := search.Step(ctx); err != nil {
		if !search.Method.AtomicSteps {
			b.search = nil
		}
		return err
	}
	b.target = max(b.target, search.Generation)
	b.run.Generation = max(b.run.Generation, search.Generation)
	b.remember(b.history.onStride(search.Generation), search.Elapsed-before)
	return nil
}

// remember offers the present moment to the checkpoints and, if it is to be charted, to the history.
func (b *branch) remember(charted bool, work time.Duration) {
	if charted && b.history.lacks(b.now()) {
		b.history.add(measure(b.search, b.applied))
	}
	b.checkpoints.offer(b.search, b.now(), work)
}

// best lists the best order or, until there is one, the original order, under the pins that hold at the target.
func (b *branch) best() *Listing {
	setup := b.setup()
	var order model.Order
	switch {
	case b.search != nil && b.search.Progress().Best != nil:
		order = b.search.Progress().Best
	case b.search == nil && b.listing != nil:
		order = b.listing.Order
	default:
		order = model.Identity(setup.problem.Tests())
	}
	if b.search == nil || b.search.Problem != setup.problem || b.search.Progress().Best == nil {
		order = setup.problem.Constraints.Repaired(order)
	}
	if b.listing == nil || !b.listed.SameObjective(setup.problem) || !slices.Equal(order, b.listing.Order) {
		b.listing, b.listed = NewListing(setup.plan.Suite, setup.problem, slices.Clone(order)), setup.problem
	}
	return b.listing
}
