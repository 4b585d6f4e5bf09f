package samples

import (
	"math"
	"strings"
	"testing"

	"frontload/engine"
	"frontload/engine/exact"
	"frontload/engine/greedy"
	"frontload/model"
	"frontload/model/format"
	"frontload/model/modeltest"
)

func originalCE(s *model.Suite) float64 { return modeltest.CE(s, model.Identity(len(s.Tests))) }

func TestSamples(t *testing.T) {
	want := map[string]struct {
		first string
		tests int
		ce    float64
	}{
		"classroom":      {"A", 10, 0.6907},
		"paper":          {"t1", 4, 0.3429},
		"greedy-fooling": {"t1", 4, 0.5443},
		"go-json":        {"TestMarshal", 104, 0.8155},
		"go-stdlib":      {"text/template.TestExecute", 822, 0.7869},
	}
	for _, sample := range All {
		s, err := Load(sample.Name)
		if err != nil {
			t.Fatal(err)
		}
		w := want[sample.Name]
		if s.Tests[0].ID != w.first || len(s.Tests) != w.tests || math.Abs(originalCE(s)-w.ce) > 5e-5 {
			t.Errorf("%s has %d tests from %s, with CE %v; want %+v",
				sample.Name, len(s.Tests), s.Tests[0].ID, originalCE(s), w)
		}
	}
	if _, err := Load("../paper"); err == nil || !strings.Contains(err.Error(), Default) {
		t.Errorf("an unknown name gives %v", err)
	}
}

func TestSamplesEqualTheirMeasurements(t *testing.T) {
	for name, file := range map[string]string{"go-json": "go/JsonCoverage.dat", "go-stdlib": "go/MultiACoverage.dat"} {
		measured, _, err := format.Load(t.Context(), modeltest.Data(t, file), format.Options{})
		if err != nil {
			t.Fatal(err)
		}
		s, err := Load(name)
		if err != nil || math.Abs(originalCE(s)-originalCE(measured)) > 1e-12 {
			t.Errorf("%s differs from %s (%v)", name, file, err)
		}
	}
}

func TestClassroomFoolsGreedy(t *testing.T) {
	s, err := Load("classroom")
	if err != nil {
		t.Fatal(err)
	}
	p := s.CE()
	best, err := engine.Solve(t.Context(), exact.Method, p, nil)
	if err != nil {
		t.Fatal(err)
	}
	head := strings.Join(s.IDs(best.Order()[:6]), "")
	lead := p.Loss(greedy.ByRatio(p)) - best.Progress().Loss
	if head != "CHAFED" || lead < 0.07 {
		t.Errorf("the best order starts %s, and beats greedy by %v", head, lead)
	}
}
