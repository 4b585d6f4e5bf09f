package table

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"frontload/model/format/internal/input"
	"frontload/model/format/internal/number"
)

var totalLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^((grand |sub-? ?)?totals?|summe|gesamt)( time| tests)?:?( ?\(.*\))?$`)
})

// isTotalLabel reports whether an id is one that people give to a totals row, and hardly ever to a test.
func isTotalLabel(id string) bool {
	return id == "" || strings.ContainsRune("gstGST", rune(id[0])) && totalLabel().MatchString(id)
}

// isSummaryLabel reports whether an id may be that of a row which sums up the others, though a test may have it too.
func isSummaryLabel(id string) bool {
	const longest = 16 // spares most ids a copy in lower case
	if len(id) <= longest {
		switch strings.ToLower(strings.TrimSuffix(id, ":")) {
		case "sum", "all", "overall", "average", "avg", "mean", "median", "min", "minimum", "max", "maximum", "count",
			"covered", "covered by", "coverage",
			"gesamtergebnis", "insgesamt", "mittelwert", "durchschnitt", "total général", "somme", "moyenne",
			"total general", "suma", "promedio", "total geral", "soma", "totale", "totaal", "итого", "合计", "总计", "合計":
			return true
		}
	}
	return isTotalLabel(id)
}

// isTimeRow reports whether an id heads the row of times in a matrix whose columns are tests.
func isTimeRow(id string) bool {
	return id != "" && strings.ContainsRune("tdTD", rune(id[0])) && isTimeHeading(id)
}

// body returns the sample without the rows that may not be tests, unless that leaves none.
func (t *table) body(h *header) []row {
	if h.body != nil {
		return h.body
	}
	tests := cmp.Or(h.testColumn(), h.columns[0])
	h.body = slices.DeleteFunc(slices.Clone(t.sample), func(r row) bool {
		id := cell(r.cells, tests.index)
		return isTotalLabel(id) || isTimeRow(id) || isSummaryLabel(id) && r.line != t.sample[0].line
	})
	if len(h.body) == 0 {
		h.body = append([]row{}, t.sample...)
	}
	return h.body
}

// dropSummaries returns the timings without the rows that sum up the others. rowCount says how many rows
// of coverage a test has: one with any is a test, whatever its name.
func dropSummaries(timings []Timing, rowCount func(id string) int) (kept []Timing, dropped []Timing, err error) {
	isCandidate := func(t Timing) bool { return isSummaryLabel(t.ID) && rowCount(t.ID) == 0 }
	if !slices.ContainsFunc(timings, isCandidate) {
		return timings, nil, nil
	}
	var seconds []float64
	var total, totalByRow float64
	for _, t := range timings {
		if !isCandidate(t) {
			seconds = append(seconds, t.Seconds)
			total += t.Seconds
			totalByRow += t.Seconds * float64(max(1, rowCount(t.ID))) // a spreadsheet adds the time on every row
		}
	}
	if len(seconds) == 0 {
		return timings, nil, nil
	}
	n := float64(len(seconds))
	summaries := []float64{total, totalByRow, total / n, number.Median(seconds), slices.Min(seconds), slices.Max(seconds), n}
	var subtotal float64
	for _, t := range timings {
		isClose := func(value float64) bool { return math.Abs(t.Seconds-value) <= value/100 }
		switch {
		case !isCandidate(t):
			kept = append(kept, t)
			subtotal += t.Seconds
		case isClose(subtotal) || slices.ContainsFunc(summaries, isClose):
			dropped = append(dropped, t)
			subtotal = 0
		case t.ID != "" && isTotalLabel(t.ID):
			return nil, nil, t.Origin.Errorf("%s looks like a totals row, but the times add up to %.6g s; remove the row",
				input.Quote(t.ID), total)
		default:
			kept = append(kept, t)
		}
	}
	return kept, dropped, nil
}

// dropFooter removes what follows the pairs and is no test: a totals row with at most a count of its own,
// or a remark such as "(12 rows)". It returns the ids removed. Where no times will show whether a row such as
// "Sum" is a test, its capital says that it is not.
func dropFooter(l *input.Listing, timed bool) (dropped []string) {
	for len(l.Tests) > 1 {
		last := len(l.Tests) - 1
		test := l.Tests[last]
		isTotal := isTotalLabel(test.ID) && (len(test.Covers) == 0 || coversOnlyACount(l, last))
		isRemark := len(test.Covers) == 0 && isProse(test.ID) && !isProse(l.Tests[0].ID)
		isSummary := len(test.Covers) == 0 && !timed && isSummaryLabel(test.ID) && test.ID != strings.ToLower(test.ID)
		if !isTotal && !isRemark && !isSummary {
			break
		}
		noteSkipped(l, test.ID, l.Origins[last])
		dropped = append(dropped, test.ID)
		l.Tests, l.Origins = l.Tests[:last], l.Origins[:last]
		l.DropUncovered()
	}
	return dropped
}

// coversOnlyACount reports whether a test's one requirement is a number that counts the rest of the table.
func coversOnlyACount(l *input.Listing, test int) bool {
	covers := l.Tests[test].Covers
	if len(covers) != 1 {
		return false
	}
	value, err := number.Parse(l.Requirements[covers[0]].Name)
	if err != nil {
		return false
	}
	pairs := 0
	for _, other := range l.Tests[:test] {
		pairs += len(other.Covers)
	}
	isOnlyNumber := !isNumber(l.Requirements[0].Name)
	return isOnlyNumber || slices.Contains([]float64{float64(pairs), float64(test), float64(len(l.Requirements) - 1)}, value)
}

var prose = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(#|// |\(?\d+ (rows?|records?|tests?)\b|(source|notes?): |` +
		`(generated|exported|created|printed) (on|by|at|from|with)\b|end of (report|file|data)$|[-=+~\x60]{3,}$)`)
})

func isProse(text string) bool { return prose().MatchString(text) }

func noteSkipped(l *input.Listing, id string, origin input.Place) {
	l.Notef("%s: skipped the row %s, which is not a test", origin, input.Quote(id))
}
