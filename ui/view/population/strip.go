package population

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"frontload/engine"
	"frontload/model"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// geneNames are what tests are called as genes: their own names if all are short, and otherwise
// their positions in the original order.
type geneNames struct {
	suite *model.Suite
	own   bool
	width int
}

func newGeneNames(suite *model.Suite) geneNames {
	const longest = 3
	names := geneNames{suite: suite, own: true}
	for _, test := range suite.Tests {
		odd := strings.ContainsFunc(test.ID, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsGraphic(r) })
		if odd || len(test.ID) > longest {
			return geneNames{suite: suite, width: len(strconv.Itoa(len(suite.Tests)))}
		}
		names.width = max(names.width, len(test.ID))
	}
	return names
}

func (n geneNames) of(test int32) string {
	if n.own {
		return n.suite.Tests[test].ID
	}
	return strconv.Itoa(int(test) + 1)
}

// join names some tests, with a separator between them.
func (n geneNames) join(tests model.Order, separator string) string {
	names := make([]string, len(tests))
	for i, test := range tests {
		names[i] = n.of(test)
	}
	return strings.Join(names, separator)
}

// A strip draws orders one above the other. All its rows show the same positions.
type strip struct {
	*chart.Canvas
	names geneNames
	// columns holds the positions on show, in order, and genes counts all that there are.
	columns []int
	genes   int
	cell, y int
}

const (
	// labelWidth and scoreWidth are the cells that a strip keeps on the left and on the right of its genes.
	labelWidth = 9
	scoreWidth = 12
	// gapWidth is the cells that stand for positions left out.
	gapWidth = 2
)

// cellWidth returns the cells that each gene takes. A short order is spread out, to read from afar.
func (sc scene) cellWidth(width int) int {
	narrow := max(sc.names.width, len(strconv.Itoa(sc.genes()))) + 1
	if sc.genes()*(narrow+1) <= width-labelWidth-scoreWidth-gapWidth {
		return max(sc.names.width+2, narrow)
	}
	return narrow
}

// room returns how many genes fit side by side.
func (sc scene) room(width int) int {
	return max(1, (width-labelWidth-scoreWidth-gapWidth)/sc.cellWidth(width))
}

// windowStart returns the first position to show: a little before the focus, and then panned.
func (sc scene) windowStart(focus, pan, width int) int {
	const lead = 3
	last := max(0, sc.genes()-sc.room(width))
	return min(max(min(max(focus-lead, 0), last)+pan, 0), last)
}

func (sc scene) newStrip(width, height int) *strip {
	return &strip{Canvas: chart.NewCanvas(width, height), names: sc.names, genes: sc.genes(), cell: sc.cellWidth(width)}
}

// window shows as many positions as fit, from one on.
func (s *strip) window(from, room int) {
	s.columns = nil
	for position := from; position < min(from+room, s.genes); position++ {
		s.columns = append(s.columns, position)
	}
}

// around shows some positions, each with as many of its neighbours as fit, and leaves the rest out.
func (s *strip) around(positions []int) {
	room := s.Width - labelWidth - scoreWidth - gapWidth
	for radius := room / s.cell; radius >= 0; radius-- {
		s.columns = nil
		for _, centre := range positions {
			for position := max(0, centre-radius); position <= min(s.genes-1, centre+radius); position++ {
				s.columns = append(s.columns, position)
			}
		}
		slices.Sort(s.columns)
		s.columns = slices.Compact(s.columns)
		if s.x(len(s.columns))-labelWidth <= room {
			return
		}
	}
	for len(s.columns) > 1 && s.x(len(s.columns))-labelWidth > room {
		s.columns = s.columns[:len(s.columns)-1]
	}
}

// gapBefore reports whether positions are left out between a column and the one before it.
func (s *strip) gapBefore(column int) bool {
	return column > 0 && column < len(s.columns) && s.columns[column] > s.columns[column-1]+1
}

// x returns the cell at which a column starts. The column after the last is where the genes end.
func (s *strip) x(column int) int {
	x := labelWidth + column*s.cell
	for c := range column + 1 {
		if s.gapBefore(c) {
			x += gapWidth
		}
	}
	return x
}

// row draws a label, and then a text at the right of each column.
func (s *strip) row(label string, style theme.Style, at func(position int) (string, theme.Style)) {
	s.Text(0, s.y, label, style)
	for column, position := range s.columns {
		text, style := at(position)
		s.Text(s.x(column)+s.cell-theme.Width(text), s.y, text, style)
	}
	s.y++
}

// positions draws the row that numbers the positions.
func (s *strip) positions() {
	whole := len(s.columns) == s.genes && s.genes <= 20
	s.row("position", theme.Faint, func(position int) (string, theme.Style) {
		column, _ := slices.BinarySearch(s.columns, position)
		if whole || column == 0 || s.gapBefore(column) || (position+1)%5 == 0 {
			return strconv.Itoa(position + 1), theme.Faint
		}
		return "", theme.Faint
	})
}

// order draws an order's genes, with a sign where some are left out.
func (s *strip) order(label string, style theme.Style, order model.Order, styleAt func(position int) theme.Style) {
	for column := range s.columns {
		if s.gapBefore(column) {
			s.Set(s.x(column)-1, s.y, '…', theme.Faint)
		}
	}
	if s.columns[len(s.columns)-1] < s.genes-1 {
		s.Set(s.x(len(s.columns))+1, s.y, '…', theme.Faint)
	}
	s.row(label, style, func(position int) (string, theme.Style) {
		return s.names.of(order[position]), styleAt(position)
	})
}

// remark writes to the right of the last row's genes, some cells further on.
func (s *strip) remark(indent int, text string, style theme.Style) {
	x := s.x(len(s.columns)) + gapWidth + 1 + indent
	room := s.Width - x
	if theme.Width(text) > room {
		text = theme.Fit(text, room)
	}
	s.Text(x, s.y-1, text, style)
}

// score writes the last row's score.
func (s *strip) score(loss float64) { s.remark(0, theme.Score(loss), theme.Plain) }

// scoreAgainst writes the last row's score, with a sign for how it compares with another.
func (s *strip) scoreAgainst(loss, other float64) {
	switch {
	case engine.Better(loss, other):
		s.remark(0, theme.Score(loss)+" ▲", theme.Best.With(theme.Bold))
	case engine.Better(other, loss):
		s.remark(0, theme.Score(loss)+" ▼", theme.Plain)
	default:
		s.remark(0, theme.Score(loss)+" =", theme.Plain)
	}
}

// cut draws a bar before a position, through the last rows.
func (s *strip) cut(position, rows int) {
	column := position - s.columns[0]
	if column < 0 || column > len(s.columns) {
		return
	}
	x := s.x(column)
	if s.cell > s.names.width+1 {
		x += s.cell - s.names.width - 1
	}
	for y := s.y - rows; y < s.y; y++ {
		s.Set(x, y, '│', theme.Greedy)
	}
}

// note writes a labelled line of text.
func (s *strip) note(label, text string, style theme.Style) {
	s.Text(0, s.y, label, theme.Faint)
	s.Text(labelWidth+1, s.y, theme.Fit(text, s.Width-labelWidth-1), style)
	s.y++
}
