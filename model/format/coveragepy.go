package format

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

	"frontload/model"
)

const (
	coveragePySchema = 7
	pytestCommand    = "COVERAGE_CORE=ctrace pytest --cov --cov-context=test --junitxml=junit.xml"
)

// ReadCoveragePy returns the lines that each pytest node id covers in a coverage.py database, with no times.
// Unlike Load it trusts the tracer, and returns an empty suite if no test covers anything.
func ReadCoveragePy(ctx context.Context, path string) (*model.Suite, error) {
	d := &draft{path: path}
	err := withInput(ctx, path, nil, func(in *source) error {
		r, err := readCoveragePy(in)
		if err != nil || !r.contexts {
			return err
		}
		return d.addReports([]*report{r})
	})
	return &d.Suite, err
}

func isSQLite(in *source) bool { return bytes.HasPrefix(in.head, []byte("SQLite format 3\x00")) }

func isCoveragePyJSON(in *source) bool {
	return isJSON(in) && bytes.Contains(in.head, []byte(`"meta"`)) && bytes.Contains(in.head, []byte(`"show_contexts"`))
}

func refuseCoveragePyJSON(*source, *draft) error {
	return errors.New("this is coverage.py's JSON; give its database instead, the .coverage file from: " + pytestCommand)
}

// checkShared refuses what coverage.py's sysmon tracer writes: it credits each line to one test only.
// A few small tests may really have nothing in common.
func (d *draft) checkShared() error {
	const few = 3
	if d.unshared == "" || len(d.Tests) <= few {
		return nil
	}
	return place{path: d.unshared}.errorf("no line has more than one context, the sign of the sysmon tracer, which loses coverage; run: %s", pytestCommand)
}

// A coverageDB is an open coverage.py database.
type coverageDB struct {
	*sql.DB
	ctx   context.Context
	files map[int64]string
	// records holds the record of each context that belongs to a test.
	records map[int64]*record
	// seen holds each file's lines or arcs, until one comes twice. Then it is nil.
	seen map[[3]int64]bool
}

func readCoveragePy(in *source) (*report, error) {
	path, err := filepath.Abs(in.path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro"}
	db := &coverageDB{ctx: in.ctx, files: map[int64]string{}, records: map[int64]*record{}, seen: map[[3]int64]bool{}}
	if db.DB, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, err
	}
	defer db.Close() //nolint:errcheck // it is only read

	var schema int
	if err := db.QueryRowContext(in.ctx, "select version from coverage_schema").Scan(&schema); err != nil {
		return nil, fmt.Errorf("not a coverage.py database: %w", err)
	} else if schema > coveragePySchema {
		return nil, fmt.Errorf("this database has schema %d, from a newer coverage.py; frontload reads up to %d", schema, coveragePySchema)
	}
	r := &report{path: in.path, id: in.id, format: "coverage.py", advice: "run: " + pytestCommand}
	if err := db.readContexts(r); err != nil {
		return nil, err
	}
	err = db.readLines()
	r.unshared = r.contexts && db.seen != nil
	return r, err
}

// each scans each row of a query into the columns, and calls visit.
func (db *coverageDB) each(query string, visit func(), columns ...any) error {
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
func (db *coverageDB) readContexts(r *report) error {
	var (
		id    int64
		name  string
		ids   []int64
		names []string
	)
	if err := db.each("select id, context from context order by id", func() { ids, names = append(ids, id), append(names, name) }, &id, &name); err != nil {
		return err
	}
	tests, err := testsOfContexts(names)
	if err != nil {
		return err
	}
	if r.contexts = slices.ContainsFunc(tests, func(test string) bool { return test != "" }); !r.contexts {
		ids, tests = append(ids, -1), append(tests, "") // a record even for a database of nothing
	}
	named := map[string]*record{}
	for i, test := range tests {
		if named[test] == nil && (test != "" || !r.contexts) {
			named[test] = &record{test: test}
			r.records = append(r.records, named[test])
		}
		db.records[ids[i]] = named[test]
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
		switch last := context[bar+1:]; {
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
		return nil, fmt.Errorf("the contexts mix node ids with function names such as %s; remove dynamic_context from coverage.py's settings and run: %s",
			quote(function), pytestCommand)
	}
	return tests, nil
}

// readLines reads both tables, since a database measured with branches holds only arcs.
func (db *coverageDB) readLines() error {
	var (
		file, context int64
		path          string
		data          sql.RawBytes
	)
	hit := func(from, to int64) {
		if key := [3]int64{file, from, to}; db.seen[key] {
			db.seen = nil
		} else if db.seen != nil {
			db.seen[key] = true
		}
	}
	return cmp.Or(
		db.each("select id, path from file", func() { db.files[file] = strings.ReplaceAll(path, `\`, "/") }, &file, &path),
		db.each("select file_id, context_id, numbits from line_bits", func() {
			rec, path := db.records[context], db.files[file]
			for i, b := range data {
				for ; b != 0; b &= b - 1 {
					line := 8*i + bits.TrailingZeros8(b)
					if hit(int64(line), 0); rec != nil {
						rec.cover(path, int32(line))
					}
				}
			}
		}, &file, &context, &data),
		db.each("select file_id, context_id, group_concat(fromno || ' ' || tono, ' ') from arc group by file_id, context_id", func() {
			rec, path, ends := db.records[context], db.files[file], bytes.Fields(data)
			for i := 0; i+1 < len(ends); i += 2 {
				from, _ := strconv.ParseInt(string(ends[i]), 10, 32) // what is no number is no line
				to, _ := strconv.ParseInt(string(ends[i+1]), 10, 32)
				if hit(from, to); rec != nil {
					rec.cover(path, int32(from))
					rec.cover(path, int32(to))
				}
			}
		}, &file, &context, &data),
	)
}
