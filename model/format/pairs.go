package format

import (
	"errors"
	"fmt"
)

// readPairs reads a table with a row for each test and requirement. h is nil if no known headings were found.
func readPairs(t *table, h *header, d *draft) error {
	if h == nil {
		if h = t.guessHeader(); h != nil {
			d.notef("%s was taken for a header", t.at(h.line))
		}
	}
	// Several columns, such as file and line, may name the requirement together.
	test, parts, hits, width := 0, []int{1}, -1, 2
	if h != nil {
		test, parts, hits, width = h.test, h.columns(requirementColumn), h.column(hitsColumn), len(h.cells)
		switch {
		case len(parts) > 0:
		case width > 2:
			return t.at(h.line).errorf(`no column of requirements; head one "requirement"`)
		case h.column(timeColumn) >= 0:
			return t.at(h.line).errorf("this table has times but no coverage; give it with --times")
		default:
			parts, hits = []int{1 - test}, -1
		}
	}
	if len(t.sample) > 0 && t.sep == ' ' && len(t.sample[0].cells) == 1 {
		return t.at(t.sample[0].line).errorf("expected a test and a requirement, with a tab, comma or semicolon between")
	}
	d.findTimeTable()
	return d.gather(t, func(g *gatherer) rowFunc {
		var joined []byte
		return func(line int, cells [][]byte) error {
			if len(cells) > width {
				return checkWidth(cells, width)
			}
			g.test(cell(cells, test), line)
			requirement := cell(cells, parts[0])
			for _, i := range parts[1:] {
				joined = append(append(append(joined[:0], requirement...), ':'), cell(cells, i)...)
				requirement = joined
			}
			if hits >= 0 {
				if covered, ok := parseHits(cell(cells, hits)); !ok {
					return fmt.Errorf("%s is neither a count nor a mark such as x", quote(cells[hits]))
				} else if !covered {
					return nil
				}
			}
			if len(requirement) >= len(parts) { // more than the colons
				g.cover(requirement)
			}
			return nil
		}
	})
}

func parseHits(text []byte) (covered, ok bool) {
	covered, ok = parseMark(text)
	if !ok && isDigits(string(text)) {
		return true, true
	}
	return covered, ok
}

func checkWidth(cells [][]byte, width int) error {
	if len(cells) <= width {
		return nil
	}
	return errors.New(count(len(cells), "cell") + " in a table of " + count(width, "column") +
		"; name every column in a header, and put quotes round a cell that holds the separator")
}
