package report

import (
	"bufio"
	"bytes"
	"path/filepath"

	"frontload/model/format/internal/input"
)

func isLCOV(f *input.File) bool {
	for line := range bytes.Lines(f.Head) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && line[0] != '#' {
			return bytes.HasPrefix(line, []byte("TN:")) || bytes.HasPrefix(line, []byte("SF:"))
		}
	}
	// A test that covers nothing leaves an empty tracefile.
	return filepath.Ext(f.Path) == ".info" || filepath.Ext(f.Path) == ".lcov"
}

// readLCOV reads the lines in a tracefile, with a record for each test name.
func readLCOV(f *input.File) (*Report, error) {
	c := &coverage{
		format: "LCOV",
		advice: "give a folder with a tracefile for each test, as from: lcov --capture -d build -o cov/TEST.info, " +
			"or jest FILE --coverage --coverageDirectory=cov/FILE",
	}
	var (
		recordOf   = map[string]*record{}
		test, file string
		rec        *record
		line       int
	)
	lines := bufio.NewScanner(f)
	lines.Buffer(make([]byte, min(f.Size+1, input.HeadSize)), input.MaxRow)
	for lines.Scan() {
		line++
		key, value, _ := bytes.Cut(bytes.TrimSpace(lines.Bytes()), []byte(":"))
		switch string(key) {
		case "DA": // DA:line,hits[,checksum]
			number, rest, _ := bytes.Cut(value, []byte(","))
			hits, _, _ := bytes.Cut(rest, []byte(","))
			if err := rec.coverIfHit(file, number, hits); err != nil {
				return nil, f.At(line).Wrap(err)
			}
		case "TN":
			test = string(value)
		case "SF":
			file = slashes(string(value))
			rec = recordOf[test]
			if rec == nil {
				rec = &record{test: test, line: line}
				recordOf[test] = rec
				c.records = append(c.records, rec)
			}
		case "end_of_record":
			file = ""
		}
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if file != "" {
		return nil, f.At(line).Errorf("the tracefile is cut short: no end_of_record")
	}
	if len(c.records) == 0 {
		c.records = []*record{{test: test}}
	}
	return &Report{path: f.Path, coverage: c}, nil
}
