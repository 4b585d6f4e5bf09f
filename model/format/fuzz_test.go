package format

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"frontload/model"
	"frontload/model/format/internal/input"
)

// checkOutcome wants a one-line error, or a suite that keeps every promise of model.Suite.
func checkOutcome(t *testing.T, s *model.Suite, err error) {
	t.Helper()
	if err != nil {
		refused(t, err, `^\S.*: .`)
		return
	}
	covered := make([]bool, len(s.Requirements))
	for _, test := range s.Tests {
		if input.CheckID(test.ID) != nil || test.Seconds < 0 || math.IsNaN(test.Seconds) || math.IsInf(test.Seconds, 0) ||
			len(slices.Compact(slices.Sorted(slices.Values(test.Covers)))) != len(test.Covers) {
			t.Fatalf("bad test %+v", test)
		}
		for _, r := range test.Covers {
			covered[r] = true
		}
	}
	if len(covered) == 0 || slices.Contains(covered, false) || len(s.Index()) != len(s.Tests) {
		t.Fatalf("bad suite %+v", s)
	}
}

// addFiles seeds a fuzz test with the files that match the patterns.
func addFiles(f *testing.F, patterns ...string) {
	f.Helper()
	var paths []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern)
		paths = append(paths, matches...)
	}
	if len(paths) < len(patterns) {
		f.Fatalf("too few files match %q", patterns)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
}

func FuzzSuite(f *testing.F) {
	f.Add("test,line,time\na,1,2ms\n\"b\"\"\",2,0:00:01\n")
	f.Add("Title\ntest;time;r1;r2;total\na;1,5;x;;1\nTotal;1,5;1;0;1\n")
	f.Add(",r1,r2\na,1,0\n")
	f.Add("1 2 3\n\n2\n")
	f.Add("Fault/Test,T1,T2\ntime,1,2\nF1,1,0\n")
	f.Add("1 0 1 +\n0 1 1 -\n")
	f.Add("id,suite,test,file,line,status,ms\n1,s,a,a.c,1,hit,2\n2,s,b,a.c,2,miss,3\n,,Total,,,,5\n")
	f.Add("TN:a\nSF:a.c\nDA:1,1\nend_of_record\nTN:b\nSF:a.c\nDA:2,1\nend_of_record\n")
	addFiles(f, "testdata/suite-v*.json")
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"suite.csv", "suite.txt"} {
			s, _, err := Load(t.Context(), writeAt(t, filepath.Join(folder, name), text), Options{})
			checkOutcome(t, s, err)
			// With no need of coverage, there are more ways to read a table.
			s, _, err = Load(t.Context(), filepath.Join(folder, name), Options{CoverageOptional: true})
			if err != nil || len(s.Requirements) > 0 {
				checkOutcome(t, s, err)
			}
		}
	})
}

func FuzzReport(f *testing.F) {
	f.Add(`<report><package name="p"><sourcefile name="A"><line nr="1" ci="2"/></sourcefile></package></report>`)
	f.Add(`<?xml version="1.0" encoding="latin1"?><coverage><class filename="a"><line number="1" hits="1"/></class></coverage>`)
	f.Add("TN:a\nSF:a.c\nDA:1,1\nend_of_record\n")
	folder := filepath.Dir(write(f, "b.info", ""))
	f.Fuzz(func(t *testing.T, text string) {
		writeAt(t, filepath.Join(folder, "a.xml"), text)
		s, _, err := Load(t.Context(), folder, Options{})
		checkOutcome(t, s, err)
	})
}

func FuzzTimes(f *testing.F) {
	f.Add("test;time (ms)\na.py::b;1.234,5\nc_d;1m2s\n")
	f.Add(`<testsuites><testsuite name="pytest" time="2"><testcase classname="a" name="b" time="1"/><testcase name="c-d" classname="e"/></testsuite></testsuites>`)
	suite, times := write(f, "pairs.csv", "a.py::b,1\nc_d,2\n"), filepath.Join(f.TempDir(), "times")
	f.Fuzz(func(t *testing.T, text string) {
		s, _, err := Load(t.Context(), suite, Options{Times: []string{writeAt(t, times, text)}})
		checkOutcome(t, s, err)
	})
}

func FuzzColumns(f *testing.F) {
	f.Add("a=test,2=list,c=ms", "a,b,c\nt,1 2,3\n")
	f.Add("1=requirement,3=ignore", ",a,b\nr,1,0\n")
	f.Add("1=test,2=time", "a,1,0,1\nb,2,1,1\n")
	path := filepath.Join(f.TempDir(), "suite.csv")
	f.Fuzz(func(t *testing.T, columns, text string) {
		s, _, err := Load(t.Context(), writeAt(t, path, text), Options{Columns: []string{columns}})
		checkOutcome(t, s, err)
	})
}

func FuzzHistory(f *testing.F) {
	f.Add(`<testsuite name="pytest" timestamp="2027-01-02T10:00:00" time="3"><testcase classname="a" name="b" time="1">` +
		`<failure/></testcase><testcase classname="a" name="b"/><testcase name="c" file="c.test.js"/></testsuite>`)
	path := filepath.Join(f.TempDir(), "junit.xml")
	known := &model.Suite{Tests: []model.Test{{ID: "a.py::b"}, {ID: "c.test.js"}}}
	f.Fuzz(func(t *testing.T, text string) {
		for _, suite := range []*model.Suite{known, nil} {
			h, err := ReadHistory(t.Context(), writeAt(t, path, text), suite)
			if err != nil {
				refused(t, err, `^\S.*: .`)
				continue
			}
			unseen := h.Suite.Index()
			for _, result := range h.Runs[0].Results {
				if _, ok := unseen[result.ID]; !ok || !(result.Seconds >= 0) {
					t.Fatalf("bad result %+v", result)
				}
				delete(unseen, result.ID)
			}
		}
	})
}
