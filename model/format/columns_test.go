package format

import (
	"fmt"
	"strings"
	"testing"

	"frontload/model"
	"frontload/model/modeltest"
)

// A tableCase is a table, the value of --columns, and what comes of them.
type tableCase struct{ name, text, columns, want string }

func (c tableCase) load(t *testing.T) (*model.Suite, []string, error) {
	t.Helper()
	file := "suite.csv"
	if strings.HasSuffix(c.name, ".txt") {
		file = "suite.txt"
	}
	return Load(t.Context(), write(t, file, c.text), Options{Columns: []string{c.columns}})
}

func TestColumnsThatAreUsedOrHarmless(t *testing.T) {
	for _, c := range []tableCase{
		{"matrix with files", "test,file,time,r1,r2\na,a_test.go,1,1,0\nb,b.go,1,1,1\n", "", "a:r1 b:r1+r2"},
		{"matrix with text", "test,class,browser,r1,r2\na,Cart,firefox,1,0\nb,Cart,chrome,1,1\n", "", "a:r1 b:r1+r2"},
		{"matrix with results", "test,r1,r2,passed\na,1,0,1\nb,1,1,0\n", "", "a:r1 b:r1+r2"},
		{"matrix with small totals", "test,r1,r2,total\na,1,0,1\nb,0,1,1\n", "", "a:r1 b:r2"},
		{"matrix with row numbers", ",test,r1,r2\n0,a,1,0\n1,b,1,1\n", "", "a:r1 b:r1+r2"},
		{"matrix of one column", "test,r1\na,1\nb,0\n", "", "a:r1 b:"},
		{"matrix in Markdown", "| test | r1 | r2 |\n|---|:-:|---|\n| a | x | |\n| b | x | x |\n", "", "a:r1 b:r1+r2"},
		{"matrix by package", "package,test,r1,r2\np,a,1,0\nq,a,0,1\n", "package=test", "p.a:r1 q.a:r2"},
		{"transposed by its corner", "Fault/Test,a,b\nx,1,1\ny,0,1\n", "", "a:x b:x+y"},
		{"transposed by its names", ",T1,T2\nlogin,1,1\npay,0,1\n", "", "T1:login T2:login+pay"},
		{"transposed, with times", "requirement,a,b\ntime,3,4\nr1,1,1\nr2,0,1\nTotal,1,2\n", "", "a:r1 b:r1+r2"},
		{"transposed on request", ",a,b\nx,1,1\ny,0,1\n", "1=requirement", "a:x b:x+y"},
		{"not transposed", "Fault/Test,F1,F2\nT1,1,1\nT2,0,1\n", "", "T1:F1+F2 T2:F2"},
		{"bare matrix.txt", "1 0 0 1\n0 1 0 0\n0 0 0 0\n", "", "1:1+4 2:2 3:"},
		{"matrix with no ids", "time,r1,r2\n5,1,0\n7,1,1\n", "", "1:r1 2:r1+r2"},
		{"bare matrix", "1,0,1\n0,1,0\n", "", "1:1+3 2:2"},
		{"GZoltar.txt", "1 0 1 +\n0 1 0 -\n", "", "1:1+3 2:2"},
		{"bare matrix with ids.txt", "a 1 0 1\nb 0 1 0\n", "1=test", "a:2+4 b:3"},
		{"lines with ids.txt", "a: 1 2\nb: 2\n", "1=test", "a:1+2 b:2"},
		{"lines like pairs.txt", "1 5\n1 6\n2 5\n", "1=requirement", "1:1+5 2:1+6 3:2+5"},
		{"executions", "test,line,executions\na,x:1,0\nb,x:1,4\nb,x:2,1\n", "", "a: b:x:1+x:2"},
		{"hits on request", "test,line,n\na,1,0\nb,1,1200\n", "n=hits", "a: b:1"},
		{"verdicts", "test,line,state\na,1,missed\nb,1,covered\n", "", "a: b:1"},
		{"percentages", "test,file,coverage\na,x.c,0%\na,y.c,85%\nb,y.c,0.5%\n", "", "a:y.c b:y.c"},
		{"tests' results", "test,line,status\na,1,failed\nb,1,passed\n", "", "a:1 b:1"},
		{"one package each", "package,test,line\np,a,x.go:1\np,a,x.go:2\nq,b,x.go:1\n", "", "a:x.go:1+x.go:2 b:x.go:1"},
		{"joined ids", "package,test,line\np,a,x.go:1\nq,a,x.go:2\n", "package=test", "p.a:x.go:1 q.a:x.go:2"},
		{"node ids", "test file,test,line\nt.py,a,1\nu.py,a,2\n", "testfile=test", "t.py::a:1 u.py::a:2"},
		{"tests' files", "test,file,requirement\na,a_test.go,r1\nb,b_test.go,r1\n", "", "a:r1 b:r1"},
		{"one value", "test,line,run,host\na,1,7,ci\nb,2,7,ci\n", "", "a:1 b:2"},
		{"unknown headings", "Fall;Dauer;Zeile\na;5;1\nb;6;2\n", "Fall=test, Dauer=ms, Zeile=requirement", "a:1 b:2"},
		{"positions", "9,1,a\n0,2,a\n3,2,b\n", "1=hits,2=requirement,3=test", "a:1 b:2"},
		{"lists", "test,lines\na,\"[1, 2]\"\nb,2\n", "lines=list", "a:1+2 b:2"},
		{"totals with times", "test,line,time\na,1,2\na,2,2\nb,2,1\nTotal,,5\n", "", "a:1+2 b:2"},
		{"totals with a count", "test,line\na,1\na,2\nb,2\nTOTAL:,3\n", "", "a:1+2 b:2"},
		{"averages", "test,line,time\na,1,2\nb,2,1\nAverage,,1.5\nmax,,7\n", "", "a:1 b:2 max:"},
		{"fenced", "```csv\ntest,line\na,1\n```\n", "", "a:1"},
		{"accents two ways", "test,line,time\ncafe\u0301,1,2\ncaf\u00e9,2,2\n", "", "cafe\u0301:1+2"},
		{"a sum with no times", "test,line,hits\na,1,1\nb,2,2\nSum,,3\n", "", "a:1 b:2"},
		{"matrix with counts below", "test,module,r1,r2\na,db,1,0\nb,ui,1,1\nCovered by,,2,1\n", "", "a:r1 b:r1+r2"},
		{"not tested", "test,requirement,result\na,r1,not tested\nb,r1,verified\n", "", "a: b:r1"},
		{"nulls", "test,line\na,1\nb,NULL\nc,\\N\n", "", "a:1 b: c:"},
		{"nulls in two columns", "test,file,line\na,x.c,1\nb,NULL,NULL\n", "", "a:x.c:1 b:"},
		{"matrix from R", "test,r1,r2\na,1,NA\nb,NA,1\n", "", "a:r1 b:r2"},
		{"matrix in German", "test;login;pay;Anzahl\na;WAHR;FALSCH;1\nb;FALSCH;WAHR;1\n", "", "a:login b:pay"},
		{"totals in German", "test;line;time\na;1;2\nb;2;1\nGesamtergebnis;;3\n", "", "a:1 b:2"},
		{"pivot table", "Count of line,Column Labels\nRow Labels,r1,r2,Grand Total\na,1,,1\nb,1,1,2\nGrand Total,2,1,3\n",
			"", "a:r1 b:r1+r2"},
		{"PostgreSQL's booleans", "test,line,covered\na,1,f\nb,1,t\n", "", "a: b:1"},
		{"sqlcmd", "test line\n---- ----\na    1\nb    2\n\n(2 rows affected)\n", "", "a:1 b:2"},
		{"row count between spaces", "test line\na    1\nb    2\n(2 rows)\n", "", "a:1 b:2"},
		{"psql", " test | line\n------+-----\n a | 1\n b | 2\n(2 rows)\n", "", "a:1 b:2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, _, err := c.load(t)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, covers(s), c.want)
		})
	}
}

func TestColumnsThatCouldChangeTheResult(t *testing.T) {
	var long strings.Builder
	for i := range 300 {
		fmt.Fprintf(&long, "p,t%d,x.go:1,1\n", i)
	}
	for _, c := range []tableCase{
		{"two packages", "package,test,line\na,New,a.go:1\nb,New,b.go:2\n", "",
			`:3: the test "New" has "b" under "package" here but "a" on line 2.*--columns package=test`},
		{"two classes", "class,test,line\nA,new,a.go:1\nB,new,b.go:2\n", "", `--columns class=test`},
		{"two ids", "id,name,line\n7,a,1\n7,a,2\n9,a,3\n", "", `--columns id=test`},
		{"past the sample", "package,test,line,n\n" + long.String() + "q,t0,x.go:2,1\n", "", `:302: .*"package"`},
		{"a zero past the sample", "package,test,line,n\n" + long.String() + "p,u,x.go:2,0\n", "", `:302: "n" could change`},
		{"unknown numbers", "test,line,weight\na,1,2\nb,2,5\n", "", `:1: "weight" could change the result.*weight=hits`},
		{"unknown marks", "test,mutant,survived\na,m1,yes\nb,m1,no\n", "", `"survived" could change`},
		{"always missed", "test,line,missed\na,1,1\nb,2,1\n", "", `"missed" could change`},
		{"whose lines", "test,module,line\na,x,1\nb,y,1\n", "", `"module" could change`},
		{"whose files", "test,file,requirement\na,x.feature,r1\nb,y.feature,r1\n", "", `"file" may describe the test`},
		{"two times", "test,line,time,setup_ms\na,1,2,30\n", "", `one column of times, but found "time", "setup_ms"`},
		{"counts", "test,time,lines covered\na,1,120\nb,2,80\n", "", `"lines covered" seems to say how much`},
		{"counts by file", "test,file,lines\na,x.c,120\na,y.c,80\n", "", `"lines" seems to say how much`},
		{"times", "a,1.5\nb,2\n", "", `column 2 seems to hold times`},
		{"names alone", "test\nlogin\npay now\ncart\n", "", `:1: expected a test and a requirement`},
		{"swapped", "r1,T1\nr2,T1\n", "", `the tests seem to be in column 2`},
		{"lists of words", "test,covers\na,auth;pay\nb,pay;cart\n", "", `looks like a list.*covers=list`},
		{"stale totals", "test,line,time\na,1,2\nb,2,1\nTotal,,9\nc,2,1\n", "", `:4: "Total" looks like a totals row`},
		{"matrix either way", "test,T1,T2\nF1,1,0\nF2,0,1\n", "", `either the rows or the columns`},
		{"matrix with a flag", "test,login,pay,flaky\na,1,0,1\nb,0,1,0\n", "", `"flaky" may be a requirement`},
		{"matrix with odd words", "test,login,pay\na,yes,partly\nb,no,yes\n", "", `:2: "partly" under "pay"`},
		{"matrix with odd marks", "test,login,pay\na,1,●\nb,0,●\n", "", `:2: "●" under "pay"`},
		{"matrix by package", "package,test,r1,r2\npkg,a,1,0\nlib,a,0,1\n", "", `listed twice.*--columns package=test`},
		{"bare matrix with ids.txt", "a 1 0 1\nb 0 1 0\n", "", `no header.*--columns 1=test`},
		{"lines with ids.txt", "t1 r1 r2\nt2 r2\n", "", `"t1" may be a test's id`},
		{"pairs.txt", "1 5\n1 6\n2 5\n", "", `"1" may be a test's id`},
		{"conflict", "test,line\n<<<<<<< HEAD\na,1\n=======\na,2\n>>>>>>> b\n", "", `:2: a merge conflict`},
		{"conflict in JSON", "{\"version\":1,\n<<<<<<< HEAD\n", "", `:2: a merge conflict`},
		{"misspelt hint", "test,line\na,1\n", "lien=ignore", `"lien=ignore" names no column of this table, which has "test", "line"`},
		{"unknown role", "test,line\na,1\n", "line=code", `"line=code": write a heading`},
		{"hint for no table", "test,line\na,1\n", "times:2=ms", `the times are not in a table`},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, _, err := c.load(t)
			refused(t, err, c.want)
		})
	}
}

func TestNoteSaysHowATableWasRead(t *testing.T) {
	_, notes, err := tableCase{text: "test,file,line,count,elapsedMs,owner\na,x.c,1,2,30,kim\n"}.load(t)
	equal(t, err, nil)
	_, note, _ := strings.Cut(notes[0], ".csv: ")
	equal(t, note, `read as pairs: tests in "test"; requirements in "file", "line"; hits in "count"; `+
		`milliseconds in "elapsedMs"; ignored "owner"`)
}

func TestIDsThatLookAlikeAreNamed(t *testing.T) {
	s, notes, err := tableCase{text: "test,line\nlogin,1\nLogin,2\n"}.load(t)
	equal(t, err, nil)
	equal(t, covers(s), "login:1 Login:2")
	equal(t, strings.HasSuffix(notes[1], `:3: "Login" and "login" on line 2 were read as two tests`), true)
}

func TestUnitsOfTime(t *testing.T) {
	pairs := write(t, "pairs.csv", "a,1\nb,2\n")
	loadTimes := func(text, columns string) (*model.Suite, error) {
		s, _, err := Load(t.Context(), pairs, Options{Times: []string{write(t, "t.csv", text)}, Columns: []string{columns}})
		return s, err
	}
	for _, c := range [][2]string{
		{"test,elapsedMs", ""}, {"test,ELAPSEDMS", ""}, {"test,wallClockMillis", ""}, {"test,latencyMs", ""},
		{"test,Dauer [Millisekunden]", ""}, {"Run times in ms\ntest,time", ""}, {"test,time\n-,[ms]", ""},
		{"test,Время (мс)", ""}, {"test,t", "times:t=ms"}, {"", "times:2=ms"},
	} {
		s, err := loadTimes(c[0]+"\na,1500\nb,250\n", c[1])
		if err != nil || summary(s) != "a=1.5/1 b=0.25/1" {
			t.Errorf("under %q: %+v, %v", c[0], s, err)
		}
	}
	for text, want := range map[string]string{
		"test;time\na;1.200\nb;2.500\n":        `:2: the time "1.200" is ambiguous: write 1200`,
		"test,time (ticks)\na,1\nb,8\n":        `:1: the unit in "time \(ticks\)"`,
		"test,time\na,1.234\nb,800\n":          `:2: the time "1.234" is ambiguous`,
		"test,setup,time\na,2,1\nb,3,1\n":      `one column of times, but found "setup", "time"`,
		"test,time\na,1\nb,2\nTotal,7\n":       `:4: "Total" looks like a totals row, but the times add up to 3 s`,
		"test,runs,Dauer\na,2,1\nb,3,1\n":      `found none.*--columns times:runs=s`,
		"suite,test,time\nx,a,1\ny,a,2\nx,b,1": `:3: the test "a" is listed twice`,
	} {
		_, err := loadTimes(text, "")
		refused(t, err, want)
	}
}

func TestOnlyKilledMutantsAreFound(t *testing.T) {
	s := modeltest.New([]float64{1, 1, 1}, []int{1}, []int{2}, []int{3})
	for _, c := range [][2]string{
		{"test,mutant,status\nt1,m1,SURVIVED\nt2,m1,KILLED\nt2,m2,NO_COVERAGE\nt3,m2,TIMED_OUT\n", ""},
		{"test,mutant,comment\nt1,m1,survived\nt2,m1,killed\nt3,m2,killed\n", ""},
		{"test,bug,result\nt1,1,pass\nt2,1,fail\nt3,2,FAILED\n", ""},
		{"test,mutant,Ergebnis\nt1,m1,Survived\nt2,m1,Killed\nt3,m2,Killed\n", ""},
		{"test,mutant,status\nt1,m1,0\nt2,m1,1\nt3,m2,1\n", "faults:status=hits"},
		{"test,m1,m2\nt1,pass,pass\nt2,fail,pass\nt3,pass,fail\n", ""},
		{"mutant,status,killedBy\nm1,Killed,t2\nm2,Killed,t3\nm3,Survived,\nm4,Survived,none\n", ""},
		{"test,mutant,mutator\nt2,1,Math\nt3,1,Math\nt3,2,Negate\n", ""},
		{"id,mutatorName,status,killedBy\n1,Block,Killed,t2\n2,Block,Killed,t3\n3,Equality,CompileError,\n", ""},
		{"mutant,t1,t2,t3\nm1,0,1,0\nm2,0,0,1\n", ""},
	} {
		faults, _, err := LoadFaults(t.Context(), write(t, "faults.csv", c[0]), s, []string{c[1]})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, faults.Gains(model.Identity(3)), []int32{0, 1, 1})
	}
	for text, want := range map[string]string{
		"test,mutant,status\nt1,m1,0\nt2,m1,1\n":          `"status" could change the result.*faults:status=hits`,
		"test,mutant,passed\nt1,m1,1\nt2,m1,0\n":          `opposite of hits`,
		"id,line,test\n1,10,t1\n2,10,t2\n":                `"id" could change`,
		"test,mutant,Ergebnis\nt1,m1,lebt\nt2,m1,tot\n":   `"Ergebnis" could change`,
		"test,mutant,status\nt1,m1,KILLED\nt2,m1,MAYBE\n": `:3: "MAYBE" under "status"`,
	} {
		_, _, err := LoadFaults(t.Context(), write(t, "faults.csv", text), s, nil)
		refused(t, err, want)
	}
}

func TestSuitesWithNoCoverage(t *testing.T) {
	for text, want := range map[string]string{
		"test,ms,owner\na,1500,kim\nb,250,lee\n": "a=1.5/0 b=0.25/0",
		"a\nb[1, 2]\nc\n":                        "a=1/0 b[1, 2]=1/0 c=1/0",
		"test,line\na,1\n":                       "a=1/1",
		`<testsuite><testcase classname="p" name="TestA" time="2"/></testsuite>`: "p.TestA=2/0",
	} {
		s, _, err := Load(t.Context(), write(t, "suite.txt", text), Options{CoverageOptional: true})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, summary(s), want)
	}
}
