package format

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"frontload/model"
	"frontload/model/modeltest"
)

// covers lists each test as id:requirement+requirement.
func covers(s *model.Suite) string {
	var tests []string
	for _, test := range s.Tests {
		var names []string
		for _, r := range test.Covers {
			names = append(names, s.Requirements[r].Name)
		}
		tests = append(tests, test.ID+":"+strings.Join(names, "+"))
	}
	return strings.Join(tests, " ")
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestUntidyPairs(t *testing.T) {
	for name, text := range map[string]string{
		"tabs":             "NameCD\tRequirements\na\t1\na\t2\nb\t2\n",
		"no header":        "a,1\na,2\nb,2",
		"spaces":           "a   1\n a 2\nb 2 \n",
		"windows":          "\ufeffTest ID;Requirement\r\na;1\r\na;2\r\nb;2\r\n",
		"old mac":          "test,req\ra,1\ra,2\rb,2\r",
		"utf-16":           utf16("TEST\tBLOCK\r\na\t1\r\na\t2\r\nb\t2\r\n"),
		"quoted":           `"test","line"` + "\n" + `"a","1"` + "\n" + `"a", "2"` + "\n" + `"b" ,2`,
		"title":            "Coverage, as of May\n\n;\ntest;line\n;\na;1\na;2\n\nb;2\n;\n",
		"title, no header": "Test coverage report\na,1\na,2\nb,2\n",
		"unknown header":   "Prüfung;Anforderung\na;1\na;2\nb;2\n",
		"other order":      "requirement,test\n1,a\n2,a\n2,b\n",
		"extra columns":    "id,test,note,line,\n7,a,\"two\nlines\",1,\n8,a,,2,\n9,b,x,2,\n",
		"row numbers":      ",test,requirement\n0,a,1\n1,a,2\n2,b,2\n",
		"unsorted":         "a,1\nb,2\na,2\na,1\nb,2\n",
		"joined files":     "test,line\na,1\na,2\ntest,line\nb,2\n",
		"hit counts":       "test,line,hits\na,1,12\na,2,1\nb,1,0\nb,2,3\n",
		"padded":           "test | requirement\na\u00a0 | 1\n a | 2\nb | 2\n",
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := load(t, write(t, "pairs.csv", text))
			equal(t, covers(s), "a:1+2 b:2")
			equal(t, summary(s), "a=1/2 b=1/1")
			equal(t, s.Untimed, true)
		})
	}
}

func TestNamesStayText(t *testing.T) {
	for text, want := range map[string]string{
		"login,auth\npay,cart\n":                  "login:auth pay:cart",
		"test,a\ntest,b\n":                        "test:a+b",
		"test,file,line\na,x.c,1\na,y.c,1\nb,,\n": "a:x.c:1+y.c:1 b:",
		"test line\na f(x,y)\nb f(x,z)\n":         "a:f(x,y) b:f(x,z)",
		"1,7\n01,07\n1.0,7.0\n":                   "1:7 01:07 1.0:7.0",
		"\"a,\"\"b\"\"\",1\n=c,1\n\x1b[1m日本,1\n":  "a,\"b\":1 =c:1 \x1b[1m日本:1",
		"\"a\" b\t1\nsize[5\"]\t1\n#c\t1\n":       "\"a\" b:1 size[5\"]:1 #c:1",
	} {
		s, _ := load(t, write(t, "pairs.csv", text))
		equal(t, covers(s), want)
	}
}

func TestUntidyTimes(t *testing.T) {
	pairs := write(t, "pairs.csv", "a,1\ncafé,2\n")
	for name, text := range map[string]string{
		"plain":          "test,time\ncafé,1234.5\nidle,0\na,0.25\n",
		"no header":      "café\t1234.5\nidle\t0\na\t.25\n",
		"decimal comma":  "test;time\ncafé;1.234,5\nidle;0\na;0,250\n",
		"thousands":      "test,time\ncafé,\"1,234.5\"\nidle,-0\na,2.5E-01\n",
		"header's unit":  "Name,Duration (ms)\ncafé,\"1,234,500\"\nidle,0\na,250\n",
		"camel case":     "testName,execTimeMs,status\ncafé,1234500,ok\nidle,0,ok\na,250,ok\n",
		"unknown header": "Prüfung;Dauer in ms\ncafé;1 234 500\nidle;0\na;250\n",
		"spaces":         "test time (ms)\ncafé 1234500\nidle 0\na 250\n",
		"values' units":  "test,time_ms\ncafé,20m34.5s\nidle,0 s\na,250000µs\n",
		"unit column":    "test,time,unit\ncafé,1234.5,s\nidle,0,\na,250,ms\n",
		"clock":          "test,time\ncafé,0:20:34.5\nidle,00:00:00\na,00:00.25\n",
		"other order":    "seconds,test\n1234.5,café\n0,idle\n0.25,a\n",
		"totals":         "Test time report\ntest,time\ncafé,1234.5\nidle,0\na,0.25\nTotal,1234.75\n",
		"macOS":          "cafe\u0301,1234.5\nidle,0\na,0.25\n",
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := load(t, pairs, write(t, "runtime.dat", text))
			equal(t, summary(s), "café=1234.5/1 idle=0/0 a=0.25/1")
		})
	}
}

func TestTimesBesideThePairs(t *testing.T) {
	path := write(t, "XCoverage.dat", "NameCD\tRequirements\n2\t1\n")
	writeAt(t, filepath.Join(filepath.Dir(path), "XTime.dat"), "NameTTD\tTime\n1\t64.0\n2\t0.0\n")
	s, _ := load(t, path)
	equal(t, s.Name+" "+summary(s), "X 1=0.064/0 2=0/1")
	s, _ = load(t, path, write(t, "a.csv", "2,5"), write(t, "b.csv", "3,6"))
	equal(t, summary(s), "2=5/1 3=6/0")
	s, _ = load(t, path, filepath.Dir(write(t, "a.csv", "2,5")))
	equal(t, summary(s), "2=5/1")
	s, _ = load(t, write(t, "pairs.csv", "test,line,ms\na,1,20\na,2,20\nb,2,5\nb,3,\na,3,20.0\n"))
	equal(t, summary(s), "a=0.02/3 b=0.005/2")
}

func TestUntidyMatrices(t *testing.T) {
	for name, text := range map[string]string{
		"plain.csv":   "test,time,r1,sum\na,1.5,1,1\nb,0,0,1\n",
		"crosses.csv": "Figure 3\nTest;Time (ms);r1;unused;sum\na;1500;x;;X\nb;0;;;x\n",
		"paper.txt":   "\tr1\tsum\tExecution Time\na\t✓\t✓\t1.5\nb\t\t✓\t0\n",
		"summed.csv":  "test,time,r1,sum\na,1.5,x,x\nb,0,,x\nTotal,1.5,,\n",
		"totals.csv":  "test,time,r1,sum,Total,Remarks\na,1.5,TRUE,TRUE,2,slow\nb,0,FALSE,TRUE,1\nTotal,1.5,1,2,3\n",
		"ids.csv":     "id,name,time,r1,sum\n1,a,1.5,1.0,1.0\n2,b,0,0.0,1.0\n,,1.5,1,2\n",
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := load(t, write(t, name, text))
			equal(t, covers(s), "a:r1+sum b:sum")
			equal(t, summary(s), "a=1.5/2 b=0/1")
		})
	}
	for _, corner := range []string{"test", "", "Prüfung"} {
		s, _ := load(t, write(t, "m.csv", corner+",r1,line\nsum,1,1\nb,,1\n"))
		equal(t, covers(s), "sum:r1+line b:line")
	}
}

func TestLines(t *testing.T) {
	for _, text := range []string{"7 8\n\n8 9 8\n\n", "7,8\r\n\r\n8,9", "7, 8\n \n8, 9,\n", "7\t8\n\n8 9\t8\n"} {
		s, _ := load(t, write(t, "suite.txt", text))
		equal(t, covers(s), "1:7+8 2: 3:8+9")
	}
}

func TestBadTables(t *testing.T) {
	const pairs = "test,requirement\na,1\nb,2\n"
	for _, c := range [][3]string{
		{pairs, "a,1\nb,-2\n", `times.csv:2: the time "-2" is negative`},
		{pairs, "test,time\n\na,soon\n", `times.csv:3: the time "soon" is not a number`},
		{pairs, "a,1\nb,NaN\n", `times.csv:2: the time "NaN" is not a number`},
		{pairs, "a,1\nb,\n", `times.csv:2: the time is missing`},
		{pairs, "a;1\nb;1,234\n", `times.csv:2: the time "1,234" is ambiguous: write 1234 .* or 1,2340`},
		{pairs, "a;0,5\nb;1.234\n", `times.csv:2: the time "1.234" is ambiguous`},
		{pairs, "a,1\nb,1:30\n", `times.csv:2: the time "1:30" is ambiguous`},
		{pairs, "a,1\nb,1,5\n", `times.csv:2: 3 cells in a table of 2 columns`},
		{pairs, "a,1\nb,2\na,3\n", `times.csv:3: the test "a" is listed twice, first on line 1`},
		{pairs, "a,1\n", `suite.csv:3: the test "b" has no time in .*times.csv`},
		{pairs, "a,1e308\nb,1e308\n", `too large`},
		{pairs, "test,time,duration\na,9:00:00,1\n", `times.csv:1: expected one column of times`},
		{pairs, pairs, `times.csv:1: expected one column of times`},
		{pairs, "Time\n1\n2\n", `times.csv:1: the time is missing`},
		{"", "", `suite.csv: no tests`},
		{"test,time,r1\na,1,0\n", "", `suite.csv:2: nothing is covered`},
		{"test,time,r1\na,1,1\na,2,0\n", "", `suite.csv:3: the test "a" is listed twice`},
		{"test,r1,r2\na,1,1\na,1,0\n", "", `suite.csv:3: the test "a" is listed twice`},
		{"test,Dauer,r1\na,12,1\n", "", `suite.csv:2: "12" under "Dauer" should be 1 or x`},
		{"test,time\na,1\n", "", `suite.csv:1: .*--times`},
		{"test,line,time\na,1,5\na,2,6\n", "", `suite.csv:3: the test "a" has the time "6" here but "5" on line 2`},
		{"test,requirements\na,r1 r2\nb,r2\n", "", `suite.csv:2: "r1 r2" looks like a list`},
		{"a,1\n,2\n", "", `suite.csv:2: the test has no id`},
		{"a,1\n\"b,2\nc,3\n", "", `suite.csv:2: a quote is never closed`},
		{"a,1\n\"b,2\n\"c\",3\n", "", `suite.csv:2: a quote is never closed`},
		{"caf\xe9,1\n", "", `suite.csv:1: .*save the file as UTF-8`},
		{"\"a\nb\",1\n", "", `suite.csv:1: .*line break`},
		{"a\nb\n", "", `suite.csv:1: expected a test and a requirement`},
		{"PK\x03\x04\x00", "", `suite.csv: not text`},
		{"mode: set\na.go:1.1,2.2 1 1\n", "", `frontload collect`},
		{"<?xml version='1.0'?>\n<html/>", "", `suite.csv:2: this XML starts with "html"`},
	} {
		var opt Options
		if c[1] != "" {
			opt.Times = []string{write(t, "times.csv", c[1])}
		}
		_, _, err := Load(t.Context(), write(t, "suite.csv", c[0]), opt)
		refused(t, err, c[2])
	}
	_, _, err := Load(t.Context(), "missing.csv", Options{})
	refused(t, err, `^missing.csv: `)
}

func TestReadTable(t *testing.T) {
	var rows []string
	err := ReadTable(write(t, "t.csv", "A title;;\r\n\r\na;b;c\r\n1;\"x\ny\";\r\n2;3;4\r\n"), func(line int, cells []string) error {
		if rows = append(rows, fmt.Sprintf("%d%q", line, cells)); cells[0] == "2" {
			return errors.New("stop")
		}
		return nil
	})
	equal(t, rows, []string{`3["a" "b" "c"]`, `4["1" "x\ny" ""]`, `6["2" "3" "4"]`})
	refused(t, err, `t.csv:6: stop$`)
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]float64{
		"1.234": 1.234, "0,326": 0.326, "1,5": 1.5, "1234,567": 1234.567, "1,234.5": 1234.5, "1.234,5": 1234.5,
		"1.234.567": 1234567, "1'234": 1234, "−2": -2, "1,5e3": 1500,
	} {
		if got, err := ParseNumber(text); got != want || err != nil {
			t.Errorf("%q is %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "1,234", "1,2,3", "1 2", "inf", "0x10", "1_0", "1e999", "1..5", ".", "1,,234"} {
		if got, err := ParseNumber(text); err == nil {
			t.Errorf("%q is taken for %v", text, got)
		}
	}
}

// manyPairs returns a table of several blocks, and what covers should give for it.
func manyPairs() (text, want string) {
	rng := rand.New(rand.NewPCG(1, 2))
	var b strings.Builder
	var tests []string
	covered := map[string][]string{}
	for b.Len() < 1<<20 {
		id, from := fmt.Sprint([]string{"", "t", "a long name, "}[rng.IntN(3)], rng.IntN(200)), rng.IntN(3000)
		form := []string{"%d", "0%d", "%d0000", "r%d", "some/file.go:%d", "two\nlines %d"}[rng.IntN(6)]
		if covered[id] == nil {
			tests = append(tests, id)
		}
		for r := range 1 + rng.IntN(20) {
			name := fmt.Sprintf(form, from+r)
			if fmt.Fprintf(&b, "%s;\"%s\"\r\n", id, name); !slices.Contains(covered[id], name) {
				covered[id] = append(covered[id], name)
			}
		}
	}
	for i, id := range tests {
		tests[i] += ":" + strings.Join(covered[id], "+")
	}
	return b.String(), strings.Join(tests, " ")
}

func TestAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	text, want := manyPairs()
	good, bad := write(t, "pairs.csv", text), write(t, "bad.csv", text+"a;b;c\n"+text+"d;e;f\n")
	var suites []*model.Suite
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		s, _ := load(t, good)
		if suites = append(suites, s); covers(s) != want {
			t.Errorf("misread on %d cores", cores)
		}
		_, _, err := Load(t.Context(), bad, Options{})
		refused(t, err, fmt.Sprintf("bad.csv:%d: 3 cells", strings.Count(text, "\n")+1))
	}
	if !slices.Equal(suites[0].Requirements, suites[1].Requirements) {
		t.Error("the requirements' order depends on the cores")
	}
}

func TestProgressAndCancel(t *testing.T) {
	text, _ := manyPairs()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var most atomic.Value
	_, _, err := Load(ctx, write(t, "pairs.csv", text), Options{Progress: func(fraction float64) {
		if most.Store(fraction); fraction > 0.3 {
			cancel()
		}
	}})
	if fraction, _ := most.Load().(float64); !errors.Is(err, context.Canceled) || fraction <= 0.3 || fraction >= 1 {
		t.Errorf("stopped at %v with %v", fraction, err)
	}
}

func TestPublishedSuites(t *testing.T) {
	for name, want := range map[string][2]int{"gelations/RPCoverage.dat": {79, 221}, "fast/grep-branch.txt": {809, 1802}} {
		s, notes := load(t, modeltest.Data(t, name))
		equal(t, [2]int{len(s.Tests), len(s.Requirements)}, want)
		equal(t, strings.Contains(notes[0], "read as"), true)
	}
}
