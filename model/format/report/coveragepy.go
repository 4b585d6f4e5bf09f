package report

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/bits"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"frontload/model/format/internal/input"
)

const (
	coveragePySchema = 7
	pytestCommand    = "COVERAGE_CORE=ctrace pytest --cov --cov-context=test --junitxml=junit.xml"
)

// errSysmon is the sign of coverage.py's sysmon tracer, which credits each line to one test only.
var errSysmon = errors.New("no line has more than one context, the sign of the sysmon tracer, which loses coverage; " +
	"run: " + pytestCommand)

func isSQLite(f *input.File) bool { return bytes.HasPrefix(f.Head, []byte("SQLite format 3\x00")) }

func isCoveragePyJSON(f *input.File) bool {
	return bytes.HasPrefix(bytes.TrimSpace(f.Head), []byte("{")) &&
		bytes.Contains(f.Head, []byte(`"meta"`)) && bytes.Contains(f.Head, []byte(`"show_contexts"`))
}

// A coverageDB is an open coverage.py database.
type coverageDB struct {
	*sql.DB
	ctx   context.Context
	files map[int64]string
	// records holds the record of each context that belongs to a test.
	records map[int64]*record
	// shared says that some line or arc belongs to two contexts. Until one does, seen holds them all.
	shared bool
	seen   map[arc]bool
}

// An arc is a jump between two lines of a file. With to as 0, it stands for one line.
type arc struct{ file, from, to int64 }

func readCoveragePy(f *input.File) (*Report, error) {
	path, err := filepath.Abs(f.Path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro"}
	opened, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	defer opened.Close() //nolint:errcheck // it is only read
	db := &coverageDB{
		DB: opened, ctx: f.Context, files: map[int64]string{}, records: map[int64]*record{}, seen: map[arc]bool{},
	}

	var schema int
	if err := db.QueryRowContext(db.ctx, "select version from coverage_schema").Scan(&schema); err != nil {
		return nil, fmt.Errorf("not a coverage.py database: %w", err)
	}
	if schema > coveragePySchema {
		return nil, fmt.Errorf("this database has schema %d, from a newer coverage.py; frontload reads up to %d",
			schema, coveragePySchema)
	}
	c := &coverage{format: "coverage.py", advice: "run: " + pytestCommand}
	// A database measured with branches holds only arcs, and any other only lines.
	if err := cmp.Or(db.readContexts(c), db.readFiles(), db.readLines(), db.readArcs()); err != nil {
		return nil, err
	}
	if c.exactNames && !db.shared {
		c.doubt = errSysmon
	}
	return &Report{path: f.Path, coverage: c}, nil
}

// each scans each row of a query into the columns, and calls visit.
func (db *coverageDB) each(query string, columns []any, visit func()) error {
	rows, err := db.QueryContext(db.ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close() //nolint:errcheck // Err reports it
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// readContexts makes a record for each test. If the contexts name no tests, they all share one record.
func (db *coverageDB) readContexts(c *coverage) error {
	var (
		id    int64
		name  string
		ids   []int64
		names []string
	)
	err := db.each("select id, context from context order by id", []any{&id, &name}, func() {
		ids, names = append(ids, id), append(names, name)
	})
	if err != nil {
		return err
	}
	tests, err := testsOfContexts(names)
	if err != nil {
		return err
	}
	recordOf := map[string]*record{}
	c.exactNames = slices.ContainsFunc(tests, func(test string) bool { return test != "" })
	if !c.exactNames {
		recordOf[""] = &record{}
		c.records = append(c.records, recordOf[""])
	}
	for i, test := range tests {
		if recordOf[test] == nil && test != "" {
			recordOf[test] = &record{test: test}
			c.records = append(c.records, recordOf[test])
		}
		db.records[ids[i]] = recordOf[test]
	}
	return nil
}

// testsOfContexts returns the test that each context belongs to, or "" for none, as at import time.
//
// pytest-cov writes NODEID|setup, |run and |teardown. dynamic_context = test_function writes
// module.Class.function. A static context, such as "ci", comes alone and also as "ci|" before the others.
func testsOfContexts(contexts []string) ([]string, error) {
	tests := make([]string, len(contexts))
	var node, function string
	for i, context := range contexts {
		bar := strings.LastIndexByte(context, '|')
		last := context[bar+1:]
		switch {
		case bar >= 0 && (last == "setup" || last == "run" || last == "teardown"):
			file, _, _ := strings.Cut(context[:bar], "::")
			node = context[strings.LastIndexByte(file, '|')+1 : bar]
			tests[i] = node
		case strings.Contains(last, ".test") || strings.HasSuffix(last, ".runTest") || strings.Contains(last, "::"):
			function = last
			tests[i] = function
		}
	}
	if node != "" && function != "" {
		return nil, fmt.Errorf("the contexts mix node ids with function names such as %s; "+
			"remove dynamic_context from coverage.py's settings and run: %s", input.Quote(function), pytestCommand)
	}
	return tests, nil
}

func (db *coverageDB) readFiles() error {
	var id int64
	var path string
	return db.each("select id, path from file", []any{&id, &path}, func() { db.files[id] = slashes(path) })
}

// readLines reads the table in which bit n of a blob stands for line n.
func (db *coverageDB) readLines() error {
	var file, context int64
	var lineBits sql.RawBytes
	return db.each("select file_id, context_id, numbits from line_bits", []any{&file, &context, &lineBits}, func() {
		rec, path := db.records[context], db.files[file]
		for i, b := range lineBits {
			for ; b != 0; b &= b - 1 {
				line := 8*i + bits.TrailingZeros8(b)
				db.see(arc{file: file, from: int64(line)})
				if rec != nil {
					rec.cover(path, int32(line))
				}
			}
		}
	})
}

// readArcs reads the table of jumps. SQLite joins each context's into one text, which is quicker than a row for each.
func (db *coverageDB) readArcs() error {
	const query = "select file_id, context_id, group_concat(fromno || ' ' || tono, ' ') " +
		"from arc group by file_id, context_id"
	var file, context int64
	var joined sql.RawBytes
	return db.each(query, []any{&file, &context, &joined}, func() {
		rec, path, ends := db.records[context], db.files[file], bytes.Fields(joined)
		for i := 0; i+1 < len(ends); i += 2 {
			from, _ := strconv.ParseInt(string(ends[i]), 10, 32) // what is no number is no line
			to, _ := strconv.ParseInt(string(ends[i+1]), 10, 32)
			db.see(arc{file, from, to})
			if rec != nil {
				rec.cover(path, int32(from))
				rec.cover(path, int32(to))
			}
		}
	})
}

// see notes that one more context has an arc.
func (db *coverageDB) see(a arc) {
	if !db.shared {
		db.shared = db.seen[a]
		db.seen[a] = true
	}
}
