package study

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"frontload/engine"
	"frontload/engine/catalog"
)

func TestParseEntries(t *testing.T) {
	shared := engine.Settings{"population": "30", "generations": "7"}
	entries := must(ParseEntries("Ratio, ga:population=150,selection=tou2,ga,ga:mutation_rate=0.5,ratio", shared))
	var labels []string
	for _, e := range entries {
		labels = append(labels, e.Label)
	}
	want := []string{"ratio", "ga:selection=TOU2,population=150", "ga",
		"ga:mutation-rate=0.5"}
	if !slices.Equal(labels, want) {
		t.Fatalf("got %q", labels)
	}
	own, plain := entries[1].Settings(), entries[2].Settings()
	if own["population"] != "150" ||
		own["generations"] != "7" || plain["population"] != "30" {
		t.Errorf("got %v and %v", own, plain)
	}
	all := must(ParseEntries("", nil))
	if len(all) != len(catalog.Methods) {
		t.Errorf("the default is %v", all)
	}
	for list, want := range map[string]string{
		"best": "algorithm must be", "ga,": "algorithm must be", "ratio:population=5": `no setting "population"`,
		"ga:population": "population must be", "ga:seed=4": `no setting "seed"`,
	} {
		if _, err := ParseEntries(list, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", list, err, want)
		}
	}
}

func TestEveryEntrysLabelReadsBack(t *testing.T) {
	for _, m := range catalog.Methods {
		settings := engine.Settings{"algorithm": m.Name, "seed": "9"}
		for _, s := range SettingsOf(m) {
			settings[s.Name] = s.Next(s.Default, 1)
		}
		e := NewEntry(settings)
		back := must(ParseEntries(e.Label, nil))
		if len(back) != 1 || Key(back[0].Settings()) != Key(e.Settings()) {
			t.Errorf("%s reads back as %v", e.Label, back)
		}
	}
}

func TestRace(t *testing.T) {
	suites, entries := subjects("a", "b"), must(ParseEntries("ga:population=4,stagnancy=2,ratio", nil))
	race := must(NewRace(suites, entries, 1000, 12, 3))
	if err := race.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	p := race.Progress()
	if p.Done != p.Total || p.Total != 2*(12+1+1) {
		t.Errorf("%d of %d runs", p.Done, p.Total)
	}
	for i, r := range race.Rankings() {
		leader, ga := r.Standings[0], r.Standings[1]
		if leader.Label != "ratio" || len(leader.Scores) != 1 || leader.SD != 0 || leader.P != 1 || leader.A12 != 0.5 {
			t.Errorf("the leader is %+v", leader)
		}
		if ga.P > 0.01 || ga.A12 != 0 || ga.SD == 0 || r.Ceiling >= 1 || r.Ceiling < leader.Mean-1e-12 ||
			r.Gap(ga.Mean) <= r.Gap(leader.Mean) {
			t.Errorf("under a ceiling of %v, the other is %+v", r.Ceiling, ga)
		}
		for trial, score := range ga.Scores {
			s := must(engine.Solve(t.Context(), catalog.Method(ga.Config), suites[i].Problem,
				ga.Config.With(engine.Seed, strconv.Itoa(3+trial))))
			if !near(score, 1-s.Progress().Loss, 1e-11) {
				t.Errorf("trial %d scored %v, and its seed gives %v", trial, score, 1-s.Progress().Loss)
			}
		}
		curve := ga.Curve
		for k := 1; k < len(curve); k++ {
			if curve[k].Evaluations <= curve[k-1].Evaluations || curve[k].Loss > curve[k-1].Loss+1e-15 {
				t.Errorf("the curve turns back at %d: %v", k, curve)
			}
		}
		end := curve[len(curve)-1]
		if curve[0].Evaluations != 4 || !near(1-end.Loss, ga.Mean, 1e-11) ||
			curve[0].Loss <= end.Loss {
			t.Errorf("the curve is %v", curve)
		}
	}
}

func TestOnlyRunsWithNoLimitOfTheirOwnAreCut(t *testing.T) {
	race := must(NewRace(subjects("a"),
		must(ParseEntries("ga:stagnancy=1000000000000,ga:generations=9,auto,ratio", nil)), 1000, 1, 1))
	race.patience = 0
	if err := race.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, s := range race.Rankings()[0].Standings {
		if s.Cut != (s.Index == 0) || s.Index == 1 && s.Generations != 9 {
			t.Errorf("got %+v", s)
		}
	}
}

func raced(t *testing.T, list string, shared engine.Settings, trials int) Ranking {
	t.Helper()
	race := must(NewRace(subjects("a"), must(ParseEntries(list, shared)), 600, trials, 1))
	if err := race.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return race.Rankings()[0]
}

func TestStochasticEntriesSpendTheSameUnlessTheyHaveAStopRule(t *testing.T) {
	const list = "ga:population=4,ga:population=225,random,anneal,grasp,ga:stagnancy=0,ga:population=10,generations=2"
	for _, s := range raced(t, list, nil, 2).Standings {
		want := 600.0
		if strings.Contains(s.Label, "generations") {
			want = 20
		}
		if s.Evaluations != want {
			t.Errorf("%s spent %v evaluations, want %v", s.Label, s.Evaluations, want)
		}
	}
	// Stagnancy would end this one long before its budget.
	s := raced(t, "ga:population=4", engine.Settings{"evaluations": "5000"}, 2).Standings[0]
	if s.Evaluations != 5000 {
		t.Errorf("it spent %v evaluations", s.Evaluations)
	}
}

func TestADeterministicResultIsOneValue(t *testing.T) {
	r := raced(t, "ratio,greedy", nil, 10)
	second := r.Standings[1]
	if len(second.Scores) != 1 || second.P != 1 || !second.Exact || second.Margin != 0 || second.Verdict() != Worse {
		t.Errorf("got %+v", second)
	}
	// Against a stochastic entry it is a sign test, which four losses out of four cannot pass.
	second = raced(t, "ratio,random", nil, 4).Standings[1]
	if second.Label != "random" || !near(second.P, 0.125, 1e-12) || second.Verdict() != Undecided {
		t.Errorf("got %+v", second)
	}
}

func TestARaceCorrectsItsPValues(t *testing.T) {
	r := raced(t, "anneal,random:evaluations=60,random:evaluations=1", nil, 8)
	last := r.Standings[2]
	if last.P < 2*last.Uncorrected || len(r.Rivals()) != 0 {
		t.Errorf("p is %v, from %v; the rivals are %v", last.P, last.Uncorrected, r.Rivals())
	}
}

func TestRunLengthsAreWhenASearchWithThatTargetStops(t *testing.T) {
	r := raced(t, "random", nil, 9)
	s, target := r.Standings[0], r.Milestone(0.5)
	var want []float64
	for seed := range 9 {
		config := s.Config.With(engine.Seed, strconv.Itoa(1+seed)).With(engine.Target, fmt.Sprint(target-1e-11))
		search := must(engine.Solve(t.Context(), catalog.Method(config), suite(0).CE(), config))
		if search.Stop == engine.StopTarget {
			want = append(want, float64(search.Progress().Evaluations))
		}
	}
	slices.Sort(want)
	got := s.RunLengths(target)
	for i, length := range got {
		if i < len(want) && !near(length, want[i], 0.02*want[i]) || i >= len(want) && !math.IsInf(length, 1) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	if len(want) != 5 {
		t.Errorf("%d of 9 runs reach their median", len(want))
	}
}

func TestParetoFront(t *testing.T) {
	got := ParetoFront([]float64{0.5, 0.9, 0.9, 0.7, 0.7, 0.4}, []float64{1, 5, 6, 2, 2, 1})
	want := []bool{true, true, false, true, true, false}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
