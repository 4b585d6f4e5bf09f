package plan_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestTestsThatShareASetUpStayTogether(t *testing.T) {
	for name, c := range map[string]struct {
		groups   [][]string
		evidence plan.Evidence
		pins     model.Pins
		want     string
	}{
		"by their worth together": {groups: [][]string{{"a", "e"}, {"b", "c", "gone"}}, want: "[b c a e d]"},
		"whoever paid for it last": {
			groups:   [][]string{{"a", "e"}, {"b", "c"}},
			evidence: plan.Evidence{History: plan.History{"b": {Seconds: 50}}},
			want:     "[b c a e d]",
		},
		"overlapping":          {groups: [][]string{{"a", "e"}, {"d", "e"}}, want: "[b c a d e]"},
		"but for a pinned one": {groups: [][]string{{"b", "d", "e"}}, pins: model.Pins{First: []string{"e"}}, want: "[e a c b d]"},
		"and the likely failures": {
			groups:   [][]string{{"a", "b", "e"}},
			evidence: plan.Evidence{Edited: []plan.EditedTest{{ID: "e"}}, Lines: []plan.ChangedLines{lineOf("d", 0)}},
			want:     "[e d a b c]",
		},
	} {
		suite := shop()
		suite.Project.Groups = c.groups
		suite.Tests[2].Seconds = 0.9 // so that no two blocks tie
		result := mustSolve(t, mustPlan(t, plan.Request{Suite: suite, Evidence: c.evidence, Pins: c.pins}))
		claims := result.Optimal || result.Bounded || result.Search.Stop == engine.StopOptimal
		if got := fmt.Sprint(suite.IDs(result.Order)); got != c.want || claims {
			t.Errorf("%s: got %s, want %s, and no claim about other orders", name, got, c.want)
		}
	}
}

func TestGroupsBreakNoPinOrDependency(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		request, all, _ := drawRequest(t)
		suite := request.Suite
		id := rapid.SampledFrom(suite.IDs(model.Identity(len(suite.Tests))))
		suite.Project.Groups = rapid.SliceOfN(rapid.SliceOfN(id, 0, 4), 1, 3).Draw(t, "groups")
		p := mustPlan(t, request)
		if order := mustSolve(t, p).Order; !modeltest.Obeys(suite, all, order) {
			t.Fatalf("%v breaks a pin or a dependency", order)
		}
	})
}
