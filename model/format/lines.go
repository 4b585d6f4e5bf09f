package format

import (
	"bytes"
	"strconv"

	"frontload/model"
)

// readLines reads a line for each test, listing its requirements. A test's id is its line number.
func readLines(t *table, d *draft) error {
	// Names such as f(a,b) hold commas, so spaces separate wherever there are any.
	if bytes.ContainsRune(bytes.TrimSpace(t.first.text), ' ') {
		t.sep = ' '
	}
	err := d.gather(t, func(g *gatherer) rowFunc {
		var id []byte
		return func(line int, cells [][]byte) error {
			id = strconv.AppendInt(id[:0], int64(line), 10)
			g.test(id, line)
			for _, rest := range cells {
				for len(rest) > 0 {
					var name []byte
					name, rest, _ = bytes.Cut(rest, []byte("\t"))
					if n := len(name) - 1; n >= 0 && (name[n] == ',' || name[n] == ';') {
						name = name[:n]
					}
					if len(name) > 0 {
						g.cover(name)
					}
				}
			}
			return checkSize(line, 0, 0)
		}
	})
	// An empty line is a test that covers nothing, unless it is at the end.
	covering, origins := d.Tests, d.origins
	d.Tests, d.origins = nil, nil
	for i := 0; i < len(covering) && err == nil; {
		line := len(d.Tests) + 1
		test := model.Test{ID: strconv.Itoa(line)}
		if origins[i].line == line {
			test, i = covering[i], i+1
		}
		err = d.addTest(test, t.at(line))
	}
	return err
}
