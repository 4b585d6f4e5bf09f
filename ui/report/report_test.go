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
	"frontload/engine/study"
	"frontload/ui/theme"
)

var plain = theme.Theme{}

// analysis has two suites on which TRU40 beats TOU2 by 0.01, and 150 beats 75 by 0.004.
func analysis() *study.Analysis {
	r := study.Results{Metric: "ce", Suites: []string{"a/<b>\x1b[2J", "数学"}}
	for i := range 4 {
		r.Configs = append(r.Configs, engine.Settings{"selection": []string{"TOU2", "TRU40"}[i/2], "population": []string{"75", "150"}[i%2]})
		for trial := range 12 {
			score := 0.95 + 0.01*float64(i/2) + 0.004*float64(i%2) + 0.02*float64(trial%2) + 0.0001*float64(trial/2%3-1)
			r.Runs = append(r.Runs, study.Run{Suite: int32(trial % 2), Config: int32(i), Score: score, Generations: 40 + 20*i, Seconds: 0.002})
		}
	}
	return r.Analyse()
}

func ranking() study.Ranking {
	return study.Ranking{Suite: "a/<b>\x1b[2J", Metric: "ce", Ceiling: 0.992, Standings: []study.Standing{
		{
			Entry: study.Entry{Label: "ratio"}, Scores: []float64{0.991, 0.991}, Mean: 0.991, P: 1, A12: 0.5, Seconds: 0.001, Evaluations: 1,
			Curve: []study.Point{{Evaluations: 1, Loss: 0.009}},
		},
		{
			Entry: study.Entry{Label: "ga:selection=TOU2,population=150"}, Index: 1, Scores: []float64{0.98, 0.99}, Mean: 0.985, SD: 0.007071,
			P: 0.0004, Seconds: 2, Evaluations: 2345, Curve: []study.Point{{Evaluations: 150, Loss: 0.1}, {Evaluations: 2345, Loss: 0.015}},
		},
	}}
}

func expect(t *testing.T, lines []string, want string) {
	t.Helper()
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	if got := "\n" + plain.Finish(lines); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestRaceTableDropsSpareColumnsAndThenCutsNames(t *testing.T) {
	r := NewRace(ranking())
	expect(t, r.Table(120), `
algorithm                          mean CE        sd     worst      best       gap  time  evals       p   A12
ratio                             0.991000  0.000000  0.991000  0.991000  0.001000   1ms      1  leader     -
ga:selection=TOU2,population=150  0.985000  0.007071  0.980000  0.990000  0.007000    2s   2.3k  <0.001  0.00`)
	expect(t, r.Table(76), `
algorithm                    mean CE        sd       gap  time       p   A12
ratio                       0.991000  0.000000  0.001000   1ms  leader     -
ga:selection=TOU2,populat…  0.985000  0.007071  0.007000    2s  <0.001  0.00`)
}

func TestMeans(t *testing.T) {
	a := analysis()
	expect(t, Means(a, a.Factors[0], 80), `
selection  a/<b>\x1b[2J     数学    mean CE  gens  time
TRU40           0.96200  0.98200  ★ 0.97200    90   2ms
TOU2            0.95200  0.97200    0.96200    50   2ms`)
	if got := Chosen(a, a.Findings[0].Best); !slices.Equal(got, []string{"selection TRU40", "population 150"}) {
		t.Errorf("got %s", got)
	}
}

func TestTreeFoldsAllButTheWayToTheBestLeaf(t *testing.T) {
	a := analysis()
	tree := NewFinding(a, a.Findings[0], nil).Chart
	expect(t, tree.Render(40, 7), `
all runs                   0.95700  24
├─ selection: TOU2         0.95200  12
│  ├─ population < 112.5   0.95000   6
│  └─ population > 112.5   0.95400   6
└─ selection: TRU40        0.96200  12
   ├─ population < 112.5   0.96000   6
   └─ population > 112.5 ★ 0.96400   6`)
	expect(t, tree.Render(40, 6), `
all runs                   0.95700  24
├─ selection: TOU2 …       0.95200  12
└─ selection: TRU40        0.96200  12
   ├─ population < 112.5   0.96000   6
   └─ population > 112.5 ★ 0.96400   6`)
}

func TestChartsFitAnySize(t *testing.T) {
	a, race := analysis(), NewRace(ranking())
	f := NewFinding(a, a.Findings[0], a.Factors[0])
	for i, render := range []func(int, int) []string{f.Chart.Render, f.Scores.Render, f.Generations.Render, race.Beans.Render, race.Curves.Render} {
		for _, width := range []int{-3, 0, 1, 2, 3, 5, 9, 20, 41, 200} {
			for height := -1; height < 12; height++ {
				lines := render(width, height)
				if len(lines) > max(height, 0) || slices.ContainsFunc(lines, func(l string) bool { return theme.Width(l) > max(width, 0) }) {
					t.Fatalf("chart %d at %dx%d:\n%s", i, width, height, plain.Finish(lines))
				}
				if text := (theme.Theme{ASCII: true}).Finish(lines); strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
					t.Fatalf("chart %d is not ASCII:\n%s", i, text)
				}
			}
		}
	}
}

func TestProgressTimesOnlyTheRunsThatItSaw(t *testing.T) {
	if got := plain.Finish([]string{Progress(600, 1200, 100, 5*time.Second, 39)}); got != "━━━━━───── 600 of 1,200 runs · 30s left" {
		t.Errorf("got %q", got)
	}
}

func TestSVGKeepsNamesAsTextAndFilesInTheFolder(t *testing.T) {
	a, folder := analysis(), filepath.Join(t.TempDir(), "charts")
	if err := SaveSVG(folder, NewFinding(a, a.Findings[0], a.Factors[0]).Sheet(), NewRace(ranking()).Sheet()); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"a__b___2J-tree.svg": "selection: TRU40", "a__b___2J-scores.svg": "TOU2", "a__b___2J-generations.svg": "generations by selection",
		"a__b___2J_-beans.svg": "ratio", "a__b___2J_-curves.svg": "ceiling",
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
	if text := plain.Finish(slices.Concat(r.Table(80), r.Beans.Render(80, 9), r.Curves.Render(80, 9))); strings.Contains(text, "NaN") {
		t.Errorf("got\n%s", text)
	}
	if err := SaveSVG(t.TempDir(), r.Sheet()); err != nil {
		t.Error(err)
	}
}
