package live

import (
	"errors"
	"fmt"
	"slices"

	"frontload/engine/plan"
)

// MostBranches is how many branches can run side by side.
const MostBranches = 4

// Large is the number of tests from which a generation takes long enough to notice.
const Large = 5000

var (
	errTooManyBranches = fmt.Errorf("there are %d branches already: drop one first", MostBranches)
	errOnlyBranch      = errors.New("there is only one branch")
)

// A timeline is the branches of a live search, and what each command does to them.
// It belongs to the session's goroutine.
type timeline struct {
	branches []*branch
	current  int
	log      []Entry
	// shelved is the last shelf that was put by. Only that one keeps its checkpoints.
	shelved *shelf
}

// An Entry is a line in the log of changes.
type Entry struct {
	Generation int
	Note       string
}

// An edit is a command that can be undone.
type edit struct {
	note string
	// before and after are what holds on either side of it.
	before, after Setup
	// plain says that it changes only settings or pins.
	plain bool
	// These belong to the session's callers: they are what to expect on its other side.
	runs                []Run
	current, generation int

	// The rest belongs to the timeline. An edit that discards something keeps the other state of the
	// timeline on its shelf. Any other is taken back by a further change, to the same branch.
	shelf  *shelf
	branch int
	mark   string
	// from and to are what the edit did find and leave, whatever its caller expected.
	from, to Setup
}

// A shelf is a state of the timeline that undo or redo can bring back.
type shelf struct {
	branches []*branch
	current  int
}

func (t *timeline) branch() *branch { return t.branches[t.current] }

func (t *timeline) large() bool { return t.branch().run.Start.problem.Tests() >= Large }

func (t *timeline) note(text string) {
	if text != "" {
		t.log = append(t.log, Entry{t.branch().target, text})
	}
}

// shelve puts the present state by, for when e is undone or redone.
func (t *timeline) shelve(e *edit) {
	if t.shelved != nil {
		for _, b := range t.shelved.branches {
			b.checkpoints, b.listing = checkpoints{}, nil
		}
	}
	e.shelf = &shelf{current: t.current}
	for _, b := range t.branches {
		e.shelf.branches = append(e.shelf.branches, b.clone())
	}
	t.shelved = e.shelf
}

// swap exchanges the present state with the one on e's shelf.
func (t *timeline) swap(e *edit) {
	other := e.shelf
	if t.shelved == other {
		t.shelved = nil
	}
	t.shelve(e)
	t.branches, t.current = other.branches, other.current
}

// change makes a change to the current branch, at the generation where it stands.
// Its caller derived it from base. Where something else holds by now, only the difference is made.
func (t *timeline) change(c Change, base Setup) error {
	b := t.branch()
	present := b.setup()
	if present.plan != base.plan || present.problem != base.problem {
		setup, err := present.derive(present.patched(base, c.Setup))
		if err != nil {
			return err
		}
		c.Setup = setup
	}
	e := c.edit
	if e != nil {
		e.branch, e.mark, e.from, e.to = t.current, c.Mark, present.given(), c.given()
		if c.Adopt != nil || b.hasFuture() {
			t.shelve(e)
		}
	}
	t.note(c.Note)
	if b.unstarted() && c.Adopt == nil && b.goal().changes == 0 && !b.hasFuture() {
		*b = branch{run: Run{Start: c.Setup}, listing: b.listing, listed: b.listed} // nothing has been searched yet
		return nil
	}
	if t.supersedes(c) {
		last := len(b.run.Changes) - 1
		setup, err := b.run.setupAfter(last).derive(c.Setup)
		if err != nil {
			return err
		}
		b.cut(moment{b.target, last})
		c.Setup, c.edit = setup, nil
	}
	b.record(c)
	return nil
}

// supersedes reports whether c makes the change before it needless. On a large suite, where each change
// means scoring the population again, that is any plain one which the search has yet to make.
func (t *timeline) supersedes(c Change) bool {
	b := t.branch()
	if !t.large() || c.Adopt != nil || b.hasFuture() || !b.owesChange() {
		return false
	}
	return b.run.Changes[len(b.run.Changes)-1].Adopt == nil
}

// undo takes an edit back.
func (t *timeline) undo(e *edit) error {
	if e.shelf != nil {
		t.note("undo: " + e.note)
		t.swap(e)
		return nil
	}
	b := t.returnTo(e.branch)
	last := len(b.run.Changes) - 1
	if last >= 0 && b.run.Changes[last].edit == e && b.run.Changes[last].Generation == b.target {
		// No step has been taken since, so the change can go without a trace.
		t.note("undo: " + e.note)
		b.cut(moment{b.target, last})
		return nil
	}
	return t.change(Change{Note: "undo: " + e.note, Mark: "undo", Setup: e.from}, b.setup().given())
}

// redo makes an edit again.
func (t *timeline) redo(e *edit) error {
	if e.shelf != nil {
		t.note("redo: " + e.note)
		t.swap(e)
		return nil
	}
	b := t.returnTo(e.branch)
	return t.change(Change{Note: "redo: " + e.note, Mark: e.mark, Setup: e.to, edit: e}, b.setup().given())
}

// returnTo makes a branch the current one, and takes it to the end of its run.
func (t *timeline) returnTo(branch int) *branch {
	t.current = min(branch, len(t.branches)-1)
	b := t.branch()
	if b.hasFuture() {
		t.goTo(b.run.Generation)
	}
	return b
}

// restart replaces every branch with a new run.
func (t *timeline) restart(e *edit, start Setup) {
	t.shelve(e)
	t.note(e.note)
	t.branches, t.current = []*branch{{run: Run{Start: start}}}, 0
}

// replan begins a new run, from the best order so far if the tests are the same.
func (t *timeline) replan(p *plan.Plan) {
	former := t.branch()
	b := &branch{run: Run{Start: setupOf(p)}}
	if sameTests(former.setup().plan, p) {
		b.record(Change{Note: "planned again", Setup: b.run.Start, Adopt: former.best().Order})
	}
	t.branches, t.current, t.shelved = []*branch{b}, 0, nil
}

func sameTests(p, q *plan.Plan) bool {
	if len(p.Suite.Tests) != len(q.Suite.Tests) {
		return false
	}
	for i := range p.Suite.Tests {
		if p.Suite.Tests[i].ID != q.Suite.Tests[i].ID {
			return false
		}
	}
	return true
}

// fork adds a branch that is the current one up to where it stands, and makes that the current one.
func (t *timeline) fork(e *edit) error {
	t.shelve(e)
	if len(t.branches) == MostBranches {
		return errTooManyBranches
	}
	parent := t.branch()
	child := parent.clone()
	child.cut(parent.goal())
	child.run.ForkedAt = parent.target
	if parent.search != nil {
		child.search, child.applied = parent.search.Copy(), parent.applied
	}
	t.note(e.note)
	t.branches, t.current = append(t.branches, child), len(t.branches)
	return nil
}

// drop removes the current branch.
func (t *timeline) drop(e *edit) error {
	t.shelve(e)
	if len(t.branches) == 1 {
		return errOnlyBranch
	}
	t.note(e.note)
	t.branches = slices.Delete(t.branches, t.current, t.current+1)
	t.current = max(0, t.current-1)
	return nil
}

// goTo takes every branch to a generation, or as near as its algorithm goes.
func (t *timeline) goTo(generation int) {
	for _, b := range t.branches {
		b.moveTo(max(0, generation))
	}
}

// generation returns where the timeline stands: with the current branch or, if its algorithm has
// ended, with the furthest.
func (t *timeline) generation() int {
	generation := t.branch().target
	if t.branch().ended() && !t.branch().owesChange() {
		for _, b := range t.branches {
			generation = max(generation, b.target)
		}
	}
	return generation
}

// stepForward takes one more step, in every branch that is not ahead already.
func (t *timeline) stepForward() {
	next := t.generation() + 1
	for _, b := range t.branches {
		if b.target < next {
			b.moveTo(next)
		}
	}
}

// giveUp leaves each branch where its search has got to.
func (t *timeline) giveUp() {
	for _, b := range t.branches {
		if b.search != nil {
			b.target = b.search.Generation
		}
	}
}

// unfinished returns the branch that is furthest behind among those not yet at their target, or nil.
func (t *timeline) unfinished() *branch {
	return t.hindmost(func(b *branch) bool { return !b.arrived() && !b.unstarted() })
}

// hindmost returns the branch at the lowest generation among those that are wanted, or nil.
func (t *timeline) hindmost(wanted func(*branch) bool) (found *branch) {
	for _, b := range t.branches {
		if wanted(b) && (found == nil || b.reached() < found.reached()) {
			found = b
		}
	}
	return found
}
