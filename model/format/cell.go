package format

import "strings"

// formulaMarks are the characters that make a spreadsheet evaluate a cell, and the apostrophe that stops it.
const formulaMarks = "=+-@\t\r'"

// TextCell returns a CSV cell that a spreadsheet shows as the text, and never takes for a formula.
func TextCell(text string) string {
	if strings.IndexAny(text, formulaMarks) == 0 {
		return "'" + text
	}
	return text
}

// CellText is the inverse of TextCell.
func CellText(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && TextCell(text) == cell {
		return text
	}
	return cell
}
