package run

import (
	"cmp"
	"slices"
	"strings"

	"frontload/engine/plan"
	"frontload/engine/project/runner"
	"frontload/engine/project/testrun"
	"frontload/model"
	"frontload/ui/view"
)

// A row is a test, or a failure outside any test.
type row struct {
	// name is the id without the start that all ids share.
	id, name string
	// test is its index in the plan's suite, or -1.
	test int32
	// isUnit says that it is a package or a file, and not a test.
	isUnit bool
	// chosen says that frontload runs it itself: in the early pass, or in a run with no full pass.
	chosen bool
	result
}

// A result is how far a row has got.
type result struct {
	// status is empty until it has ended, and phase is where it last did.
	status  runner.Status
	phase   testrun.Phase
	running bool
	seconds float64
	// reason is why it was skipped.
	reason string
	// output is what it printed in outputPhase, the latest in which it failed.
	output      *strings.Builder
	outputPhase testrun.Phase
	// doubtful says that it failed and then passed.
	doubtful bool
	// inherited says that the result is from the run before, which this one repeats a part of.
	inherited bool
}

func (r *result) text() string {
	if r.output == nil {
		return ""
	}
	return r.output.String()
}

// notable reports whether the row belongs at the top of the list.
func (r *result) notable() bool { return r.status.Bad() || r.doubtful }

// A board has a row for each test of a plan.
type board struct {
	plan *plan.Plan
	// rows has the chosen tests first, and then the others, both in the plan's order.
	rows []*row
	byID map[string]*row
	// notable has the rows that have failed, in the order that they did.
	notable []*row
	// prefix is the start that all the ids share.
	prefix string
	// tests counts those in the plan, and chosen those that frontload runs itself.
	tests, chosen int
	// fullPass says that the project's own runner follows them, and fullSeconds how long it should take.
	fullPass    bool
	fullSeconds float64
	forecast    curve
	// version counts the changes to the order in which rows are listed.
	version int
}

// previewBoard lists the order on screen, before any run.
func previewBoard(known *view.Known) *board {
	return plannedBoard(testrun.Planned{Plan: known.Plan, Order: known.Order, Chosen: known.Kept})
}

func plannedBoard(p testrun.Planned) *board {
	tests := p.Plan.Suite.Tests
	b := &board{
		plan: p.Plan, byID: make(map[string]*row, len(tests)), prefix: sharedPrefix(tests),
		tests: len(tests), chosen: len(p.Chosen), fullPass: p.FullPass, fullSeconds: p.FullSeconds,
	}
	for i, t := range slices.Concat(p.Chosen, p.Order) {
		if b.byID[tests[t].ID] == nil {
			r := b.add(tests[t].ID)
			r.test, r.chosen = t, i < len(p.Chosen)
		}
	}
	b.forecast = forecast(p)
	return b
}

// sharedPrefix returns the folders, package or file that start every id.
func sharedPrefix(tests []model.Test) string {
	if len(tests) == 0 {
		return ""
	}
	// A subtest keeps its parent's name, and a pytest parameter may hold anything.
	prefix, _, _ := strings.Cut(tests[0].ID, "[")
	i := strings.Index(prefix, ".Test")
	if i >= 0 {
		prefix = prefix[:i+1]
	}
	for _, test := range tests {
		for !strings.HasPrefix(test.ID, prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return prefix[:strings.LastIndexAny(prefix, "/.:")+1]
}

func (b *board) add(id string) *row {
	r := &row{id: id, name: cmp.Or(strings.TrimPrefix(id, b.prefix), id), test: -1}
	b.rows = append(b.rows, r)
	b.byID[id] = r
	b.version++
	return r
}

// size returns the number of rows. The board may be nil.
func (b *board) size() int {
	if b == nil {
		return 0
	}
	return len(b.rows)
}

// listed returns the rows as the list shows them, with the failures on top.
func (b *board) listed() []*row {
	rows := append(make([]*row, 0, len(b.rows)), b.notable...)
	for _, r := range b.rows {
		if !r.notable() {
			rows = append(rows, r)
		}
	}
	return rows
}

// failedIDs returns the tests that stand failed. The board may be nil.
func (b *board) failedIDs() (ids []string) {
	if b == nil {
		return nil
	}
	for _, r := range b.notable {
		if r.status.Bad() && !r.isUnit {
			ids = append(ids, r.id)
		}
	}
	return ids
}

// adopt takes over another board's results, for the rows that keep accepts.
func (b *board) adopt(other *board, keep func(*row) bool) {
	for _, old := range slices.Concat(other.notable, other.rows) {
		if old.status == "" && !old.running {
			continue
		}
		r := b.byID[old.id]
		if r == nil && old.test < 0 && keep(old) {
			r = b.add(old.id)
			r.isUnit = old.isUnit
		}
		if r != nil && keep(r) {
			b.update(r, func() { r.result = old.result })
		}
	}
}

// update changes a row's result, and moves the row to the top if it has become notable.
func (b *board) update(r *row, change func()) {
	was := r.notable()
	change()
	if !was && r.notable() {
		b.notable = append(b.notable, r)
		b.version++
	}
}

// owner returns the row of a test or, for a subtest that has none, that of its nearest ancestor. It may return nil.
func (b *board) owner(id, parent string) *row {
	for parent != "" && len(id) > len(parent) {
		r := b.byID[id]
		if r != nil {
			return r
		}
		id = id[:max(0, strings.LastIndexByte(id, '/'))]
	}
	return b.byID[cmp.Or(parent, id)]
}

// record takes a test's result, and returns its row, or nil if it has none.
func (b *board) record(e testrun.TestEnded) *row {
	r := b.owner(e.ID, e.Parent)
	if r == nil {
		// A parent whose subtests are listed one by one needs a row only for a failure of its own.
		explained := slices.ContainsFunc(b.notable, func(r *row) bool { return strings.HasPrefix(r.id, e.ID+"/") })
		if !e.Listed && (!e.Status.Bad() || explained && strings.TrimSpace(e.Output) == "") {
			return nil
		}
		r = b.add(e.ID)
	}
	isOwn := r.id == e.ID
	if !isOwn && !e.Status.Bad() {
		return nil
	}
	b.update(r, func() {
		r.doubtful = !e.Status.Bad() && !r.inherited && r.notable()
		r.status, r.phase, r.reason, r.inherited = e.Status, e.Phase, e.Reason, false
		if isOwn {
			r.running = false
			r.seconds = cmp.Or(e.Seconds, r.seconds)
		}
	})
	if e.Status.Bad() && isOwn {
		r.addOutput(e.Phase, e.Output)
	} else if e.Status.Bad() {
		r.addOutput(e.Phase, "--- "+strings.TrimPrefix(e.ID, b.prefix)+"\n"+e.Output)
	}
	return r
}

// recordUnit takes a failure outside any test, and returns its row.
func (b *board) recordUnit(unit, output string, phase testrun.Phase) *row {
	r := b.byID[unit]
	if r == nil {
		r = b.add(unit)
		r.isUnit = true
	}
	b.update(r, func() { r.status, r.phase, r.inherited = runner.Failed, phase, false })
	r.addOutput(phase, output)
	return r
}

// mostOutput is how many bytes are kept of one row's output, and of the log.
const mostOutput = 4 << 20

// addOutput adds to what a row printed. A failure in a later phase replaces that in an earlier one.
func (r *row) addOutput(phase testrun.Phase, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	if r.output == nil || r.outputPhase != phase {
		r.output, r.outputPhase = &strings.Builder{}, phase
	}
	appendBounded(r.output, strings.TrimRight(text, "\n")+"\n")
}

func appendBounded(to *strings.Builder, text string) {
	room := mostOutput - to.Len()
	switch {
	case room <= 0:
	case len(text) >= room:
		to.WriteString(text[:room] + "\n[the rest of the output is left out]\n")
	default:
		to.WriteString(text)
	}
}
