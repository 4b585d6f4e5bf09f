package table

import (
	"cmp"
	"slices"
	"time"

	"frontload/model"
	"frontload/model/format/internal/input"
	"frontload/model/format/internal/number"
)

// A Timing is one test's time.
type Timing struct {
	ID string
	number.Time
}

// ReadTimes reads a table of tests and their times, which are in the usual unit unless the table names another.
// The note says how it was read.
func ReadTimes(f *input.File, hints Hints, usual time.Duration) (timings []Timing, note string, err error) {
	t, err := open(f, hints)
	if err != nil {
		return nil, "", err
	}
	h := t.findHeader()
	if h == nil {
		h = t.guessHeader()
	}
	return t.readTimes(h, usual)
}

func (t *table) readTimes(h *header, usual time.Duration) (timings []Timing, note string, err error) {
	if err := t.chooseTimeColumns(h, usual); err != nil {
		return nil, "", err
	}
	tests, reader := idJoiner{columns: h.with(testRole)}, newTimeReader(h)
	err = t.eachRow(func(line int, cells [][]byte) error {
		if len(cells) == 1 && isProse(string(cells[0])) {
			return nil
		}
		timings = append(timings, reader.timing(string(tests.id(cells)), cells, t.At(line)))
		return cmp.Or(checkWidth(cells, len(h.columns)), input.CheckSize(len(timings), 0, 0))
	})
	if err != nil {
		return nil, "", err
	}
	return timings, t.describe("times", h), t.parseTimes(timings, reader)
}

// chooseTimeColumns gives each column of a time table its role. Columns that are not about time can be ignored:
// one that told two tests apart would leave a test listed twice, which is refused.
func (t *table) chooseTimeColumns(h *header, usual time.Duration) error {
	if err := t.chooseTests(h); err != nil {
		return err
	}
	if !h.has(timeRole) {
		candidates := filter(h.with(unknownRole, totalRole), func(c *column) bool {
			return len(h.columns) == 2 || mentionsTime(c.heading)
		})
		if len(candidates) != 1 {
			other := cmp.Or(cell(h.with(unknownRole), 0), h.columns[len(h.columns)-1])
			return t.At(h.line).Errorf(`expected one column of times, headed "time", but found none; if it is %s, %s`,
				other, t.hints.advice(other, "s", "ms"))
		}
		candidates[0].role = timeRole
	}
	if err := t.chooseTime(h, usual); err != nil {
		return err
	}
	for _, c := range h.columns {
		if c.role != testRole && c.role != timeRole && c.role != unitRole {
			c.role = ignoredRole
		}
	}
	return nil
}

// A timeReader takes the time from a row.
type timeReader struct {
	// unitColumn is -1 if there is none.
	column, unitColumn int
	unit               time.Duration
}

// newTimeReader returns nil if the table has no times.
func newTimeReader(h *header) *timeReader {
	times := h.with(timeRole)
	if len(times) == 0 {
		return nil
	}
	r := &timeReader{column: times[0].index, unitColumn: -1, unit: times[0].unit}
	units := h.with(unitRole)
	if len(units) > 0 {
		r.unitColumn = units[0].index
	}
	return r
}

func (r *timeReader) timing(id string, cells [][]byte, origin input.Place) Timing {
	text := string(cell(cells, r.column))
	if text != "" {
		text += string(cell(cells, r.unitColumn))
	}
	return Timing{ID: id, Time: number.Time{Text: text, Origin: origin}}
}

// parseTimes sets the timings' seconds.
func (t *table) parseTimes(timings []Timing, r *timeReader) error {
	column := make([]*number.Time, len(timings))
	for i := range timings {
		column[i] = &timings[i].Time
	}
	return cmp.Or(number.ParseTimes(column, r.unit), number.CheckPoints(column, t.separator == ';'))
}

// ApplyTimes gives the tests their times, and puts them in the order of the timings, which must list them all
// and may add more. source names where the timings came from.
func ApplyTimes(l *input.Listing, timings []Timing, source string) error {
	index, covering, origins := input.TestIndex(l.Index()), l.Tests, l.Origins
	timings, summaries, err := dropSummaries(timings, func(id string) int {
		if i, ok := index.Find(id); ok {
			return max(1, len(covering[i].Covers))
		}
		return 0
	})
	if err != nil {
		return err
	}
	for _, summary := range summaries {
		noteSkipped(l, summary.ID, summary.Origin)
	}
	l.Tests, l.Origins = make([]model.Test, 0, len(timings)), make([]input.Place, 0, len(timings))
	l.Untimed = false
	timed := make([]bool, len(covering))
	for _, timing := range timings {
		test := model.Test{ID: timing.ID}
		if i, ok := index.Find(timing.ID); ok {
			test = covering[i]
			timed[i] = true
		}
		test.Seconds = timing.Seconds
		if err := l.Add(test, timing.Origin); err != nil {
			return err
		}
	}
	if err := l.CheckRepeats(); err != nil {
		return err
	}
	i := slices.Index(timed, false)
	if i >= 0 {
		return origins[i].Errorf("the test %s has no time in %s", input.Quote(covering[i].ID), source)
	}
	return nil
}
