package table

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"

	"frontload/model"
	"frontload/model/format/internal/input"
)

// A gatherer turns the names in rows into numbers. Each core has one, with a numbering of its own.
type gatherer struct {
	tests, requirements *interner
	// What the current block holds.
	covers []int32
	groups []rowGroup
	// The listing's number for each of ours, or -1 until it has one.
	listedTests, listedRequirements []int32
}

// A rowGroup is neighbouring rows of one test. Its requirements start at covers[start].
type rowGroup struct{ test, start, line int32 }

// A batch is what one block held.
type batch struct {
	gatherer *gatherer
	covers   []int32
	groups   []rowGroup
	err      error
}

// test says whose requirements follow.
func (g *gatherer) test(id []byte, line int) {
	if len(g.groups) == 0 || !g.tests.isLast(id) {
		g.groups = append(g.groups, rowGroup{g.tests.number(id), int32(len(g.covers)), int32(line)})
	}
}

func (g *gatherer) cover(requirement []byte) {
	g.covers = append(g.covers, g.requirements.number(requirement))
}

// A blockQueue hands a table's blocks to the cores, and keeps their batches in the table's order.
type blockQueue struct {
	sync.Mutex
	table   *table
	batches []*batch
	pairs   int
	failed  bool
}

// take returns the next block and the batch to fill from it. The batch is nil when there is no more to do.
func (q *blockQueue) take(buffer []byte) (block, *batch) {
	q.Lock()
	defer q.Unlock()
	if q.failed {
		return block{}, nil
	}
	b, err := q.table.nextBlock(buffer)
	if errors.Is(err, io.EOF) {
		return block{}, nil
	}
	out := &batch{err: err}
	q.batches = append(q.batches, out)
	q.failed = err != nil
	if q.failed {
		return block{}, nil
	}
	return b, out
}

// finish counts a filled batch against the limits.
func (q *blockQueue) finish(b *batch) {
	q.Lock()
	defer q.Unlock()
	q.pairs += len(b.covers)
	if b.err == nil {
		b.err = input.CheckSize(b.gatherer.tests.count(), b.gatherer.requirements.count(), q.pairs)
	}
	q.failed = q.failed || b.err != nil
}

// gather reads the table on all cores. newVisitor makes, for one core at a time, the function that
// hands each row to a gatherer. Tests and requirements keep the order of their first rows.
func (t *table) gather(newVisitor func(*gatherer) rowFunc) (*input.Listing, error) {
	const mostCores = 8 // one core cuts the blocks, and cannot feed more
	queue := &blockQueue{table: t}
	var cores sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostCores) {
		cores.Go(func() {
			// Each core allocates its own, so that they share no cache line.
			g := &gatherer{tests: newInterner(), requirements: newInterner()}
			queue.Lock()
			visit := newVisitor(g)
			queue.Unlock()
			g.drain(queue, visit)
		})
	}
	cores.Wait()

	l, err := t.renumber(queue.batches)
	if err != nil {
		return nil, err
	}
	assignCovers(l, queue.batches)
	l.DropRepeatedPairs()
	return l, t.Context.Err()
}

// drain fills batches until the queue has no more.
func (g *gatherer) drain(queue *blockQueue, visit rowFunc) {
	var buffer []byte
	for {
		b, out := queue.take(buffer)
		if out == nil {
			break
		}
		g.covers, g.groups = g.covers[:0], g.groups[:0]
		err := queue.table.scanBlock(b, visit)
		*out = batch{gatherer: g, covers: slices.Clone(g.covers), groups: slices.Clone(g.groups), err: err}
		queue.finish(out)
		buffer = b.text
	}
	g.listedTests = slices.Repeat([]int32{-1}, g.tests.count())
	g.listedRequirements = slices.Repeat([]int32{-1}, g.requirements.count())
}

// renumber lists the batches' tests and requirements, and rewrites the batches in the listing's numbers.
func (t *table) renumber(batches []*batch) (*input.Listing, error) {
	l := &input.Listing{Suite: model.Suite{Untimed: true}}
	tests, requirements := newInterner(), newInterner()
	if len(batches) > 0 && batches[0].gatherer != nil {
		requirements.byHash = make(map[uint64]int32, len(batches[0].gatherer.requirements.byHash))
	}
	for _, b := range batches {
		if err := errors.Join(b.err, t.Context.Err()); err != nil {
			return nil, err
		}
		g := b.gatherer
		for i, group := range b.groups {
			if g.listedTests[group.test] < 0 {
				// The first spelling of an id stands for the others, where é is one code point or two.
				id := g.tests.name(group.test)
				g.listedTests[group.test] = tests.numberOf(norm.NFC.String(id))
				if tests.count() > len(l.Tests) {
					if err := l.Add(model.Test{ID: id}, t.At(int(group.line))); err != nil {
						return nil, err
					}
				}
			}
			b.groups[i].test = g.listedTests[group.test]
		}
		listed := g.listedRequirements
		for i, r := range b.covers {
			if listed[r] < 0 {
				listed[r] = requirements.numberOf(g.requirements.name(r))
			}
			b.covers[i] = listed[r]
		}
	}
	l.Requirements = make([]model.Requirement, requirements.count())
	for r := range l.Requirements {
		l.Requirements[r].Name = requirements.name(int32(r))
	}
	return l, input.CheckSize(0, len(l.Requirements), 0)
}

// assignCovers gives each test its requirements. They are copied only if the test's rows were apart.
func assignCovers(l *input.Listing, batches []*batch) {
	eachGroup := func(visit func(test int32, covers []int32)) {
		for _, b := range batches {
			for i, group := range b.groups {
				end := int32(len(b.covers))
				if i+1 < len(b.groups) {
					end = b.groups[i+1].start
				}
				visit(group.test, b.covers[group.start:end:end])
			}
		}
	}
	size := make([]int, len(l.Tests))
	eachGroup(func(test int32, covers []int32) { size[test] += len(covers) })
	eachGroup(func(test int32, covers []int32) {
		t := &l.Tests[test]
		if len(covers) == size[test] {
			t.Covers = covers
		} else if len(covers) > 0 {
			t.Covers = append(slices.Grow(t.Covers, size[test]-len(t.Covers)), covers...)
		}
	})
}
