package theme

import (
	"math"
	"strings"
)

// Block pads or cuts lines to exactly width by height cells. Like all of this file, it takes any size, even a negative one.
func Block(lines []string, width, height int) []string {
	block := make([]string, max(0, height))
	for i := range block {
		if i < len(lines) {
			block[i] = lines[i]
		}
		block[i] = Fit(block[i], width)
	}
	return block
}

// Beside joins blocks of one height from left to right.
func Beside(blocks ...[]string) []string {
	var lines []string
	for _, block := range blocks {
		for i, line := range block {
			if i == len(lines) {
				lines = append(lines, "")
			}
			lines[i] += line
		}
	}
	return lines
}

// Bar draws a share, from 0 to 1, across width cells.
func Bar(style Style, share float64, width int) string {
	width = max(0, width)
	full := 0
	if share > 0 {
		full = int(math.Round(min(share, 1) * float64(width)))
	}
	return style.Paint(strings.Repeat("━", full)) + Faint.Paint(strings.Repeat("─", width-full))
}
