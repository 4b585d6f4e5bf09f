// Package report turns races and studies into the tables and charts that the commands
// print, the explorer shows, and both save as SVG.
package report

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"frontload/model/format"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// scoreFormat returns a way to write scores that shows some digits of the best one's loss.
func scoreFormat(best float64, significant int) func(float64) string {
	digits := significant + 2
	if best < 1 {
		digits = min(max(digits, significant-1-int(math.Floor(math.Log10(1-best)))), 10)
	}
	return func(score float64) string { return strconv.FormatFloat(score, 'f', digits, 64) }
}

func losses(scores []float64) []float64 {
	losses := make([]float64, len(scores))
	for i, score := range scores {
		losses[i] = 1 - score
	}
	return losses
}

// Progress is a bar with the count of runs and the time left, given how many of the
// runs were done in the time spent.
func Progress(done, total, timed int, spent time.Duration, width int) string {
	text := fmt.Sprintf(" %s of %s", theme.Count(done), theme.Plural(total, "run"))
	if timed > 0 {
		text += " · " + theme.Seconds(math.Ceil(spent.Seconds()/float64(timed)*float64(total-done))) + " left"
	}
	return theme.Bar(theme.Best, float64(done)/float64(total), min(width-theme.Width(text), 30)) + text
}

// A column of a table is a heading and its cells. Those with the highest spare go first where room is short.
type column struct {
	cells []string
	spare int
}

// table lays out columns in at most width cells: the first to the left, the others to the right.
func table(columns []column, width int) []string {
	const shortestName = 16
	size := func(c column) (widest int) {
		for _, cell := range c.cells {
			widest = max(widest, theme.Width(cell))
		}
		return widest
	}
	room := width
	for _, c := range columns[1:] {
		room -= size(c) + 2
	}
	for {
		last := slices.MaxFunc(columns, func(a, b column) int { return a.spare - b.spare })
		if last.spare == 0 || room >= size(columns[0]) || last.spare == 1 && room >= shortestName {
			break
		}
		i := slices.IndexFunc(columns, func(c column) bool { return c.spare == last.spare })
		columns, room = slices.Delete(columns, i, i+1), room+size(last)+2
	}
	lines := make([]string, len(columns[0].cells))
	for i, c := range columns {
		widest := size(c)
		for row, cell := range c.cells {
			if row == 0 {
				cell = theme.Faint.Paint(cell)
			}
			if i == 0 {
				lines[row] = theme.Fit(cell, min(widest, max(room, shortestName)))
			} else {
				lines[row] += theme.Right(cell, widest+2)
			}
		}
	}
	return lines
}

// A Sheet is the slides about one suite, by the last part of their files' names.
type Sheet struct {
	Suite  string
	Slides map[string]chart.Slide
}

// SaveSVG writes each slide to SUITE-NAME.svg in a folder, which it makes if need be.
func SaveSVG(folder string, sheets ...Sheet) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, sheet := range sheets {
		stem := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
				return r
			}
			return '_'
		}, sheet.Suite)
		for taken[strings.ToLower(stem)] {
			stem += "_"
		}
		taken[strings.ToLower(stem)] = true
		for name, slide := range sheet.Slides {
			if err := format.WriteFile(filepath.Join(folder, stem+"-"+name+".svg"), slide.WriteSVG); err != nil {
				return err
			}
		}
	}
	return nil
}
