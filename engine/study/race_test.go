package study

import (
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
	if want := []string{"ratio", "ga:selection=TOU2,population=150", "ga", "ga:mutation-rate=0.5"}; !slices.Equal(labels, want) {
		t.Fatalf("got %q", labels)
	}
	if own, plain := entries[1].Config, entries[2].Config; own["population"] != "150" || own["generations"] != "7" || plain["population"] != "30" {
		t.Errorf("got %v and %v", own, plain)
	}
	if all := must(ParseEntries("", nil)); len(all) != len(catalog.Methods) {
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
		for _, s := range settingsOf(m) {
			settings[s.Name] = s.Next(s.Default, 1)
		}
		e := NewEntry(settings)
		if back := must(ParseEntries(e.Label, nil)); len(back) != 1 || key(back[0].Config) != key(e.Config) {
			t.Errorf("%s reads back as %v", e.Label, back)
		}
	}
}

func TestRace(t *testing.T) {
	suites, entries := subjects("a", "b"), must(ParseEntries("ga:population=4,stagnancy=2,ratio", nil))
	race := must(NewRace(suites, entries, 6, 3))
	if err := race.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if done, total := race.Progress(); done != total || total != 2*(6+1+1) {
		t.Errorf("%d of %d runs", done, total)
	}
	for i, r := range race.Rankings() {
		leader, ga := r.Standings[0], r.Standings[1]
		if leader.Label != "ratio" || len(leader.Scores) != 6 || leader.SD != 0 || leader.P != 1 || leader.A12 != 0.5 {
			t.Errorf("the leader is %+v", leader)
		}
		if ga.P > 0.01 || ga.A12 != 0 || ga.SD == 0 || r.Ceiling >= 1 || r.Ceiling < leader.Mean-1e-12 || r.Gap(ga.Mean) <= r.Gap(leader.Mean) {
			t.Errorf("under a ceiling of %v, the other is %+v", r.Ceiling, ga)
		}
		for trial, score := range ga.Scores {
			s := must(engine.Solve(t.Context(), catalog.Method(ga.Config), suites[i].Problem, ga.Config.With(engine.Seed, strconv.Itoa(3+trial))))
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
		if end := curve[len(curve)-1]; curve[0].Evaluations != 4 || !near(1-end.Loss, ga.Mean, 1e-11) || curve[0].Loss <= end.Loss {
			t.Errorf("the curve is %v", curve)
		}
	}
}

func TestOnlyRunsWithNoLimitOfTheirOwnAreCut(t *testing.T) {
	race := must(NewRace(subjects("a"), must(ParseEntries("ga:stagnancy=1000000000000,ga:generations=9,auto,ratio", nil)), 1, 1))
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
