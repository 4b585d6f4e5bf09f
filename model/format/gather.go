package format

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"

	"frontload/model"
)

// A gatherer turns blocks of rows into numbers. Each core has one, with its own numbering.
type gatherer struct {
	tests, requirements *names
	// What the current block holds.
	covers []int32
	runs   []run
	// The draft's number for each of ours, or -1 until it has one.
	draftTests, draftRequirements []int32
}

// A run is neighbouring rows of one test. Its requirements start at covers[start].
type run struct{ test, start, line int32 }

// A batch is what one block held.
type batch struct {
	by     *gatherer
	covers []int32
	runs   []run
	err    error
}

// test says whose requirements follow.
func (g *gatherer) test(id []byte, line int) {
	if len(g.runs) == 0 || !g.tests.isLast(id) {
		g.runs = append(g.runs, run{g.tests.number(id), int32(len(g.covers)), int32(line)})
	}
}

func (g *gatherer) cover(requirement []byte) {
	g.covers = append(g.covers, g.requirements.number(requirement))
}

// gather fills an empty draft from a table, on all cores. reader makes, for one core at a time,
// the function that hands each row to a gatherer. Tests and requirements keep the order of their first rows.
func (d *draft) gather(t *table, reader func(*gatherer) rowFunc) error {
	const mostCores = 8 // one core cuts the blocks, and cannot feed more
	var (
		mu      sync.Mutex
		batches []*batch
		pairs   int
		failed  bool
	)
	// claim files the size of the last batch, and takes the next block.
	claim := func(last *batch, buf []byte) (block, *batch) {
		mu.Lock()
		defer mu.Unlock()
		if pairs += len(last.covers); last.err == nil {
			last.err = checkSize(last.by.tests.count(), last.by.requirements.count(), pairs)
		}
		if failed = failed || last.err != nil; failed {
			return block{}, nil
		}
		b, err := t.next(buf)
		if errors.Is(err, io.EOF) {
			return b, nil
		}
		batches = append(batches, &batch{by: last.by, err: err})
		return b, batches[len(batches)-1]
	}
	var wg sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostCores) {
		wg.Go(func() {
			g := &gatherer{tests: newNames(), requirements: newNames()} // made here, to share no cache line with another
			mu.Lock()
			visit := reader(g)
			mu.Unlock()
			for b, out := claim(&batch{by: g}, nil); out != nil; b, out = claim(out, b.text) {
				if out.err == nil {
					g.covers, g.runs = g.covers[:0], g.runs[:0]
					out.err = t.rows(b, visit)
					out.covers, out.runs = slices.Clone(g.covers), slices.Clone(g.runs)
				}
			}
			g.draftTests = slices.Repeat([]int32{-1}, g.tests.count())
			g.draftRequirements = slices.Repeat([]int32{-1}, g.requirements.count())
		})
	}
	wg.Wait()
	if err := d.renumber(t.source, batches); err != nil {
		return err
	}
	return d.join(t.source, batches)
}

// renumber adds the batches' tests and requirements to the draft, and rewrites the batches in its numbers.
func (d *draft) renumber(in *source, batches []*batch) error {
	tests, requirements := newNames(), newNames()
	for _, b := range batches {
		if err := errors.Join(b.err, in.ctx.Err()); err != nil {
			return err
		}
		g := b.by
		for i, r := range b.runs {
			if g.draftTests[r.test] < 0 {
				id := g.tests.name(r.test)
				if g.draftTests[r.test] = tests.number(id); tests.count() > len(d.Tests) {
					if err := d.addTest(model.Test{ID: string(id)}, in.at(int(r.line))); err != nil {
						return err
					}
				}
			}
			b.runs[i].test = g.draftTests[r.test]
		}
		number := g.draftRequirements
		for i, r := range b.covers {
			if number[r] < 0 {
				number[r] = requirements.number(g.requirements.name(r))
			}
			b.covers[i] = number[r]
		}
	}
	d.Requirements = make([]model.Requirement, requirements.count())
	text := string(requirements.text)
	for r := range d.Requirements {
		d.Requirements[r].Name = text[requirements.bounds[r]:requirements.bounds[r+1]]
	}
	return checkSize(0, len(d.Requirements), 0)
}

// join gives each test its requirements. A test whose rows were together keeps them where they lie.
func (d *draft) join(in *source, batches []*batch) error {
	eachRun := func(visit func(test int32, covers []int32)) {
		for _, b := range batches {
			for i, r := range b.runs {
				end := int32(len(b.covers))
				if i+1 < len(b.runs) {
					end = b.runs[i+1].start
				}
				visit(r.test, b.covers[r.start:end:end])
			}
		}
	}
	size := make([]int, len(d.Tests))
	eachRun(func(test int32, covers []int32) { size[test] += len(covers) })
	eachRun(func(test int32, covers []int32) {
		t := &d.Tests[test]
		if len(covers) == size[test] {
			t.Covers = covers
		} else if len(covers) > 0 {
			t.Covers = append(slices.Grow(t.Covers, size[test]-len(t.Covers)), covers...)
		}
	})
	d.dropRepeatedPairs()
	return in.ctx.Err()
}

func (d *draft) dropRepeatedPairs() {
	lastTest := slices.Repeat([]int32{-1}, len(d.Requirements))
	for t := range d.Tests {
		kept := d.Tests[t].Covers[:0]
		for _, r := range d.Tests[t].Covers {
			if lastTest[r] != int32(t) {
				lastTest[r], kept = int32(t), append(kept, r)
			}
		}
		d.Tests[t].Covers = kept
	}
}
