package table

import (
	"bytes"
	"slices"

	"golang.org/x/text/unicode/norm"

	"frontload/model/format/internal/input"
)

// A watcher follows a column that should have one value for each test, as times do.
type watcher struct {
	timeReader
	// changes holds each row in which a test's value is not the one that it last had. Empty cells do not count.
	changes []Timing
	last    map[string]string
	// The previous row spares most rows a look in the map.
	previousID, previousValue []byte
}

func (w *watcher) see(id []byte, cells [][]byte, origin input.Place) {
	value := cell(cells, w.column)
	if len(value) == 0 || bytes.Equal(id, w.previousID) && bytes.Equal(value, w.previousValue) {
		return
	}
	w.previousID = append(w.previousID[:0], id...)
	w.previousValue = append(w.previousValue[:0], value...)
	if w.last[string(id)] != string(value) {
		change := w.timing(string(id), cells, origin)
		w.last[change.ID] = string(value)
		w.changes = append(w.changes, change)
	}
}

// checkIgnorable refuses a column whose values show that ignoring it could change the result.
func (t *table) checkIgnorable(c *column, changes []Timing) error {
	firstOf := map[string]Timing{}
	for _, change := range changes {
		first, seen := firstOf[change.ID]
		switch {
		case seen && first.Text != change.Text:
			return change.Origin.Errorf("the test %s has %s under %s here but %s on line %d, so that column may matter; %s",
				input.Quote(change.ID), input.Quote(change.Text), c, input.Quote(first.Text), first.Origin.Line,
				t.hints.advice(c, "test", "requirement", "hits", "ignore"))
		case c.role == constantRole && change.Text != changes[0].Text:
			return change.Origin.Wrap(t.unknownColumn(c))
		case !seen:
			firstOf[change.ID] = change
		}
	}
	return nil
}

// applyTimeColumn takes the times from a column beside the pairs. A test's time may be on one of its rows or on all.
func (t *table) applyTimeColumn(l *input.Listing, changes []Timing, reader *timeReader) error {
	if err := t.parseTimes(changes, reader); err != nil {
		return err
	}
	var timings []Timing
	firstOf := map[string]Timing{}
	for _, change := range changes {
		key := norm.NFC.String(change.ID)
		first, seen := firstOf[key]
		if !seen {
			firstOf[key] = change
			timings = append(timings, change)
		} else if first.Seconds != change.Seconds {
			return change.Origin.Errorf("the test %s has the time %s here but %s on line %d",
				input.Quote(change.ID), input.Quote(change.Text), input.Quote(first.Text), first.Origin.Line)
		}
	}
	// A summary that covers nothing is a test only if its time does not sum up the others.
	for i, test := range slices.Backward(l.Tests) {
		if _, timed := firstOf[test.ID]; timed && len(test.Covers) == 0 && isSummaryLabel(test.ID) {
			l.Tests, l.Origins = slices.Delete(l.Tests, i, i+1), slices.Delete(l.Origins, i, i+1)
		}
	}
	return ApplyTimes(l, timings, t.Path)
}
