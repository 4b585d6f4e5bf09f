package format

import (
	"context"

	"frontload/model/format/internal/input"
	"frontload/model/format/internal/number"
	"frontload/model/format/table"
)

// ReadTable calls visit for each row of a table as a spreadsheet or a person saves it, header
// included. It skips a title and empty rows, and pads each row to the width of the first.
// An error from visit comes back with the file and line before it.
func ReadTable(path string, visit func(line int, cells []string) error) error {
	_, err := input.Read(context.Background(), path, nil, func(f *input.File) (struct{}, error) {
		return struct{}{}, table.ReadRows(f, visit)
	})
	return err
}

// ParseNumber reads a finite number with a decimal point or comma, and perhaps grouped
// digits. It refuses a value such as 1,234, which reads two ways.
func ParseNumber(text string) (float64, error) { return number.Parse(text) }
