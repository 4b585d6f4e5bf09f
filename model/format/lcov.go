package format

import (
	"bufio"
	"bytes"
	"path/filepath"
	"strings"
)

func isLCOV(in *source) bool {
	for line := range bytes.Lines(in.head) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' {
			return bytes.HasPrefix(line, []byte("TN:")) || bytes.HasPrefix(line, []byte("SF:"))
		}
	}
	// A test that covers nothing leaves an empty tracefile.
	return filepath.Ext(in.path) == ".info" || filepath.Ext(in.path) == ".lcov"
}

// readLCOV reads the lines in a tracefile, with a record for each test name.
func readLCOV(in *source) (*report, error) {
	r := &report{
		path: in.path, id: in.id, format: "LCOV",
		advice: "give a folder with a tracefile for each test, as from: lcov --capture -d build -o cov/TEST.info, " +
			"or jest FILE --coverage --coverageDirectory=cov/FILE",
	}
	var (
		named      = map[string]*record{}
		test, file string
		rec        *record
		line       int
	)
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, min(in.size+1, headSize)), maxRow)
	for lines.Scan() {
		line++
		key, value, _ := bytes.Cut(bytes.TrimSpace(lines.Bytes()), []byte(":"))
		switch string(key) {
		case "DA":
			number, rest, _ := bytes.Cut(value, []byte(","))
			hits, _, _ := bytes.Cut(rest, []byte(","))
			if err := rec.coverIfHit(file, number, hits); err != nil {
				return nil, in.at(line).wrap(err)
			}
		case "TN":
			test = string(value)
		case "SF":
			if file, rec = strings.ReplaceAll(string(value), `\`, "/"), named[test]; rec == nil {
				rec = &record{test: test, line: line}
				named[test], r.records = rec, append(r.records, rec)
			}
		case "end_of_record":
			file = ""
		}
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if file != "" {
		return nil, in.at(line).errorf("the tracefile is cut short: no end_of_record")
	}
	if len(r.records) == 0 {
		r.records = []*record{{test: test}}
	}
	return r, nil
}
