package study

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"frontload/model"
	"frontload/model/modeltest"
)

func file(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "runs.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func written(t *testing.T, p *Plan) string {
	t.Helper()
	var b bytes.Buffer
	results := p.Results()
	results.Runs = perform(t, p)
	if err := p.Table().Write(&b, results); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// resume finishes the study in a file with the given text, and returns the file's text.
func resume(t *testing.T, p *Plan, text string) (string, error) {
	t.Helper()
	path := file(t, text)
	journal, had, err := p.Open(path)
	if err == nil {
		err = p.Run(t.Context(), had.Runs, func(r Run) error {
			r.Seconds = 0
			return journal.Append(r, had.Configs[r.Config])
		})
		err = errors.Join(err, journal.Close())
	}
	return string(must(os.ReadFile(path))), err
}

func TestAStudyCutAtAnyByteResumesToTheSameFile(t *testing.T) {
	p := must(NewPlan(subjects(`a,"b"`, "=x"), smallGrid(), 2, 1, 1))
	want := written(t, p)
	for cut := range len(want) + 1 {
		if got, err := resume(t, p, want[:cut]); err != nil || got != want {
			t.Fatalf("cut after %q: %v\n%s", want[:cut], err, got)
		}
	}
}

func TestAStudyCanBeEnlarged(t *testing.T) {
	small, large := must(NewPlan(subjects("a"), smallGrid(), 3, 1, 1)),
		must(NewPlan(subjects("a", "b"), smallGrid(), 0, 2, 1))
	start := written(t, small)
	got, err := resume(t, large, start)
	if err != nil || !strings.HasPrefix(got, start) ||
		!slices.Equal(slices.Sorted(strings.Lines(got)), slices.Sorted(strings.Lines(written(t, large)))) {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestAnyOtherFileIsRefusedAndKept(t *testing.T) {
	p := must(NewPlan(subjects("a"), smallGrid(), 0, 1, 1))
	own, pinned := written(t, p), subjects("a")
	pinned[0].Problem = modeltest.Pinned(t, suite(0), model.Pins{First: []string{"t1"}})
	for name, text := range map[string]string{
		"notes":            "my notes\nand more",
		"one line":         "my notes",
		"another seed":     written(t, must(NewPlan(subjects("a"), smallGrid(), 0, 1, 2))) + "a,g",
		"more trials":      written(t, must(NewPlan(subjects("a"), smallGrid(), 0, 2, 1))),
		"another suite":    written(t, must(NewPlan(subjects("b"), smallGrid(), 0, 1, 1))),
		"a changed suite":  written(t, must(NewPlan(subjects("b", "a")[1:], smallGrid(), 0, 1, 1))),
		"other pins":       written(t, must(NewPlan(pinned, smallGrid(), 0, 1, 1))),
		"other settings":   strings.ReplaceAll(own, "TOU2", "TOU3"),
		"a newer version":  strings.ReplaceAll(own, ",2\n", ",3\n"),
		"a spreadsheet's":  strings.ReplaceAll(own, ",", ";"),
		"a row cut midway": own + "a,ga\n" + own[strings.Index(own, "\n")+1:],
	} {
		if got, err := resume(t, p, text); err == nil || got != text || !regexp.MustCompile(`runs.csv:\d+: `).MatchString(err.Error()) {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	names := []string{"=1+1", "+x", "-x", "@x", "'=x", "'", "a,b", `say "hi"`, "a;b", "数"}
	text := written(t, must(NewPlan(subjects(names...), smallGrid(), 1, 1, 1)))
	line := regexp.MustCompile(`(?m)^"?[=+@-].*`).FindString(text)
	if line != "" {
		t.Errorf("a formula: %s", line)
	}
	got := must(Read(file(t, text))).Suites
	if !slices.Equal(got, names) {
		t.Errorf("read back %q", got)
	}
}

// This is version 1, which every later frontload must read.
const versionOne = `suite,algorithm,selection,mutation_rate,population,max_generations,seed,ce,generations,evaluations,seconds,stop,input,version
'=x,ga,TRU40,0.125,75,0,17,0.975,61,2300,1.234,stagnancy,x0badf00d,1
'=x,ratio,,,,0,901,0.9812,0,1,0.000012,converged,x0badf00d,1
`

func TestReadTakesWhatSpreadsheetsAndShellsMake(t *testing.T) {
	german := strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n", "0.000012", "1,2E-05").Replace(versionOne)
	for name, texts := range map[string][]string{
		"as written":     {versionOne},
		"decimal commas": {"\ufeff" + german + ";;;\r\n"},
		"a title":        {"My study\n\n" + strings.Replace(versionOne, "suite", "Suite", 1)},
		"R's":            {strings.NewReplacer(",,,,", ",NA,NA,NA,", ",75,", ",75.0,").Replace(versionOne)},
		"joined by cat":  {versionOne + versionOne},
		"overlapping":    {versionOne, german},
		"cut short":      {versionOne + "'=x,ga,TRU40,0.125,75,0,18,0.9"},
	} {
		var paths []string
		for _, text := range texts {
			paths = append(paths, file(t, text))
		}
		r, err := Read(paths...)
		want := []Run{
			{Seed: 17, Score: 0.975, CE: 0.975, Generations: 61, Evaluations: 2300, Seconds: 1.234, Stop: "stagnancy"},
			{Config: 1, Seed: 901, Score: 0.9812, CE: 0.9812, Evaluations: 1, Seconds: 0.000012, Stop: "converged"},
		}
		if err != nil || !slices.Equal(r.Runs, want) || r.Suites[0] != "=x" ||
			Key(r.Configs[0]) != "algorithm=ga generations=0 mutation-rate=0.125 population=75 selection=TRU40 " {
			t.Errorf("%s: %+v, %v", name, r, err)
		}
	}
}

func TestReadNamesTheFault(t *testing.T) {
	for want, text := range map[string]string{
		"runs.csv:1: not a study's":          "test,time\nt1,1\n",
		"runs.csv:2: these results are vers": strings.ReplaceAll(versionOne, ",1\n", ",3\n"),
		`runs.csv:2: ce: "high" is not a`:    strings.Replace(versionOne, "0.975", "high", 1),
		`runs.csv:2: ce: "975" is out of`:    strings.Replace(versionOne, "0.975", "975", 1),
		"runs.csv:2: selection must be":      strings.Replace(versionOne, "TRU40", "BEST", 1),
		`runs.csv:3: suite "=x" differs`:     strings.Replace(versionOne, "x0badf00d", "x00000000", 1),
		"on line 2, is cut short":            strings.Replace(versionOne, ",1\n", "\n", 1),
		"runs.csv: no runs":                  "suite,ce\n",
	} {
		if _, err := Read(file(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOtherMetricsKeepCEBesideTheirScore(t *testing.T) {
	s := suite(1)
	p := must(NewPlan([]Subject{{Name: "a", Metric: "apbc", Problem: model.NewAPC(s.Coverage()), CE: s.CE()}},
		smallGrid(), 1, 1, 1))
	run, r := perform(t, p)[0], must(Read(file(t, written(t, p))))
	got := r.Runs[0]
	if r.Metric != "apbc" || got.Score != run.Score || got.CE != run.CE || got.CE == got.Score {
		t.Errorf("read %s %+v, want %+v", r.Metric, got, run)
	}
}
