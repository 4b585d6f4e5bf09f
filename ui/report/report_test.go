package report

import (
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"frontload/engine"
	"frontload/engine/genetic"
	"frontload/engine/study"
	"frontload/engine/study/tune"
	"frontload/model/modeltest"
	"frontload/ui/theme"
)

var plain = theme.Theme{}

// analysis has two suites on which TRU40 beats TOU2 by 0.01, and 150 beats 75 by 0.004.
func analysis() *study.Analysis {
	r := study.Results{Metric: "ce", Suites: []string{"a/<b>\x1b[2J", "数学"}}
	for i := range 4 {
		r.Configs = append(r.Configs, engine.Settings{"selection": []string{"TOU2", "TRU40"}[i/2],
			"population": []string{"75", "150"}[i%2]})
		for trial := range 24 {
			score := 0.95 + 0.01*float64(i/2) + 0.004*float64(i%2) + 0.02*float64(trial%2) + 0.0001*float64(trial/2%3-1)
			r.Runs = append(r.Runs, study.Run{Suite: int32(trial % 2), Config: int32(i), Score: score,
				Generations: 40 + 20*i, Evaluations: 1000, Seconds: 0.002})
		}
	}
	return r.Analyse()
}

// ranking races a deterministic entry against a stochastic one, on a suite with a name that must stay text.
func ranking(t *testing.T) study.Ranking {
	t.Helper()
	p := modeltest.New([]float64{1, 2, 3, 4, 5, 6, 7, 8}, []int{0}, []int{1, 2}, []int{3}, []int{4, 5, 6}, []int{7},
		[]int{8, 9}, []int{10, 11, 12, 13}, []int{14}).CE()
	entries, _ := study.ParseEntries("ratio,ga:selection=TOU2,population=10", nil)
	subject := study.Subject{Name: "a/<b>\x1b[2J", Metric: "ce", Problem: p, CE: p}
	race, err := study.NewRace([]study.Subject{subject}, entries, 20, 12, 1)
	if err == nil {
		err = race.Run(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	r := race.Rankings()[0]
	for i := range r.Standings {
		r.Standings[i].Seconds = 0.001 * float64(i+1)
	}
	return r
}

func expect(t *testing.T, lines []string, want string) {
	t.Helper()
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	got := "\n" + plain.Finish(lines)
	if got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestRaceTableDropsSpareColumnsAndThenCutsNames(t *testing.T) {
	r := NewRace(ranking(t))
	expect(t, r.Table(120), `
algorithm                         mean CE     95% CI        sd      best       gap  evals  time   A12       p  vs leader
ratio                            0.609259  one value         -         -  0.000000      1   1ms     -       -          -
ga:selection=TOU2,population=10  0.544599  ±0.021716  0.034178  0.587037  0.064660     20   2ms  0.00  <0.001      worse`)
	expect(t, r.Table(76), `
algorithm                 mean CE     95% CI  evals  time       p  vs leader
ratio                    0.609259  one value      1   1ms       -          -
ga:selection=TOU2,popu…  0.544599  ±0.021716     20   2ms  <0.001      worse`)
	got := r.Verdict()
	if got != "ratio beats every other entry." {
		t.Errorf("got %s", got)
	}
}

func TestMeans(t *testing.T) {
	a := analysis()
	expect(t, Means(a, a.Factors[0], 80), `
selection  a/<b>\x1b[2J     数学    mean CE    95% CI  evals  gens  time
TRU40           0.96200  0.98200  ★ 0.97200  ±0.00060     1k    90   2ms
TOU2            0.95200  0.97200    0.96200  ±0.00060     1k    50   2ms`)
}

func TestTreeFoldsAllButTheWayToTheBestLeaf(t *testing.T) {
	a := analysis()
	tree := NewFinding(a, a.Findings[0], nil, nil).Tree
	expect(t, tree.Render(40, 7), `
all runs                   0.95700  48
├─ selection: TOU2         0.95200  24
│  ├─ population < 112.5   0.95000  12
│  └─ population > 112.5   0.95400  12
└─ selection: TRU40        0.96200  24
   ├─ population < 112.5   0.96000  12
   └─ population > 112.5 ★ 0.96400  12`)
	expect(t, tree.Render(40, 6), `
all runs                   0.95700  48
├─ selection: TOU2 …       0.95200  24
└─ selection: TRU40        0.96200  24
   ├─ population < 112.5   0.96000  12
   └─ population > 112.5 ★ 0.96400  12`)
}

func TestChartsFitAnySize(t *testing.T) {
	a, race := analysis(), NewRace(ranking(t))
	f := NewFinding(a, a.Findings[0], a.Factors[0], a.Factors[1])
	rows := []ValueRow{DomainRow(tune.Usual(genetic.Selection), nil), DomainRow(tune.Usual(genetic.Population), nil)}
	for i, render := range []func(int, int) []string{
		f.Tree.Render, f.Scores.Render, f.Generations.Render, f.Heat.Render, f.Cost.Render,
		race.Beans().Render, race.Curves().Render, race.Reach().Render, race.Cost().Render,
		Values{Rows: rows, Bars: true, Row: 1, Column: 7}.Render, Values{Rows: rows, Row: -1}.Render,
	} {
		for _, width := range []int{-3, 0, 1, 2, 3, 5, 9, 20, 41, 200} {
			for height := -1; height < 12; height++ {
				lines := render(width, height)
				if len(lines) > max(height, 0) || slices.ContainsFunc(lines,
					func(l string) bool { return theme.Width(l) > max(width, 0) }) {
					t.Fatalf("chart %d at %dx%d:\n%s", i, width, height, plain.Finish(lines))
				}
				text := (theme.Theme{ASCII: true}).Finish(lines)
				if strings.ContainsFunc(text,
					func(r rune) bool { return r > '~' }) {
					t.Fatalf("chart %d is not ASCII:\n%s", i, text)
				}
			}
		}
	}
}

func TestProgressShowsTheTimeLeft(t *testing.T) {
	got := plain.Finish([]string{Progress(study.Progress{Done: 600, Total: 1200, Left: 30 * time.Second},
		39)})
	if got != "━━━━━───── 600 of 1,200 runs · 30s left" {
		t.Errorf("got %q", got)
	}
}

func TestSVGKeepsNamesAsTextAndFilesInTheFolder(t *testing.T) {
	a, folder := analysis(), filepath.Join(t.TempDir(), "charts")
	if err := SaveSVG(folder, NewFinding(a, a.Findings[0], a.Factors[0], a.Factors[1]).Sheet(),
		NewRace(ranking(t)).Sheet()); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"a__b___2J-tree.svg": "selection: TRU40", "a__b___2J-scores.svg": "TOU2",
		"a__b___2J-generations.svg": "generations by selection",
		"a__b___2J_-beans.svg":      "ratio", "a__b___2J_-curves.svg": "ceiling",
		"a__b___2J-heat.svg": "0.96400", "a__b___2J_-reach.svg": "runs that reach", "a__b___2J_-cost.svg": "Pareto front",
	} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		var words string
		for decoder := xml.NewDecoder(strings.NewReader(string(text))); err == nil; {
			var token xml.Token
			token, err = decoder.Token()
			if data, ok := token.(xml.CharData); ok {
				words += string(data)
			}
		}
		if !errors.Is(err, io.EOF) || !strings.Contains(words, want) || !strings.Contains(words, `a/<b>\x1b[2J: `) || strings.Contains(string(text), "NaN") {
			t.Errorf("%s: %v\n%s", name, err, words)
		}
	}
}

func TestARaceWithNoResultsDrawsEmptyCharts(t *testing.T) {
	r := NewRace(study.Ranking{Suite: "a", Metric: "ce", Ceiling: 0.9})
	text := plain.Finish(slices.Concat(r.Table(80), r.Beans().Render(80, 9), r.Curves().Render(80, 9),
		r.Cost().Render(80, 9)))
	if strings.Contains(text, "NaN") {
		t.Errorf("got\n%s", text)
	}
	if err := SaveSVG(t.TempDir(), r.Sheet()); err != nil {
		t.Error(err)
	}
}

func TestASplitThatMayBeLuckHasNoStar(t *testing.T) {
	r := study.Results{Metric: "ce", Suites: []string{"a"},
		Configs: []engine.Settings{{"mutation": "DM"}, {"mutation": "EM"}}}
	for i, score := range []float64{0.91, 0.92, 0.95, 0.93, 0.90, 0.96, 0.94, 0.97, 0.89, 0.92} {
		r.Runs = append(r.Runs, study.Run{Config: int32(i % 2), Score: score})
	}
	a := r.Analyse()
	expect(t, NewFinding(a, a.Findings[0], nil, nil).Tree.Render(60, 9), `
all runs            0.92900  10
├─ ? mutation: DM   0.91800   5
└─ ? mutation: EM   0.94000   5`)
	text := plain.Finish(Means(a, a.Factors[0], 80))
	if strings.ContainsAny(text, "★≈") {
		t.Errorf("got\n%s", text)
	}
}

func TestHeatMapShadesByLoss(t *testing.T) {
	a := analysis()
	expect(t, NewFinding(a, a.Findings[0], a.Factors[0], a.Factors[1]).Heat.Render(32, 4), `
           75          150
TRU40 ░░░.96000░░░ ███.96400███
 TOU2 ···.95000··· ···.95400···
     0.95000 ··░░▒▒▓▓██ 0.96400`)
}
