package model_test

import (
	"fmt"
	"testing"

	"frontload/model"
	"frontload/model/modeltest"
)

func TestPatternsPinTheirTestsInPlace(t *testing.T) {
	s := modeltest.New(make([]float64, 6), []int{1}, nil, nil, nil, nil, nil)
	none := model.Pins{}
	for want, pins := range map[string]model.Pins{
		"[t1 t3 t5 t6 t2 t4]": none.WithPattern("4|2", "", true),
		"[t3 t5 t6 t1 t2 t4]": none.WithPattern("4|2", "", true).WithLast([]string{"t1"}),
		"[t3 t5 t6 t2 t4 t1]": none.WithLast([]string{"t1"}).WithPattern("4|2", "", true),
		"[t4 t1 t3 t5 t6 t2]": none.WithPattern("4|2", "", true).WithFirst([]string{"t4"}), // an id wins
		"[t5 t6 t1 t2 t3 t4]": none.WithPattern("5|6", "", false).WithPattern("3|4|5", "", true),
		"[t6 t4 t5 t3 t1 t2]": none.WithPattern("4|5", "", false).WithFirst([]string{"t3"}).WithOutermost([]string{"t6"}, nil),
		"[t5 t3 t1 t2 t4 t6]": none.WithFirst([]string{"t6"}).WithPattern("5", "", false).
			WithFirst([]string{"t3"}).Without([]string{"t6"}),
		"[t1 t2 t3 t4 t5 t6]": none.WithPattern("nothing", "", false).WithPattern("1", "", true).WithoutPattern("1"),
	} {
		got := fmt.Sprint(s.IDs(modeltest.Pinned(t, s, pins).Constraints.Repaired(model.Identity(6))))
		if got != want {
			t.Errorf("%+v gives %s, want %s", pins, got, want)
		}
	}
	if _, _, err := none.WithPattern("(", "", true).Resolve(s); err == nil {
		t.Error("a bad pattern was accepted")
	}
}

// BenchmarkPin resolves one more pin on 100,000 tests, and repairs an order to obey it.
func BenchmarkPin(b *testing.B) {
	s := &model.Suite{}
	for t := range 100_000 {
		s.Tests = append(s.Tests, model.Test{ID: fmt.Sprintf("example.com/shop/pkg%d.TestCase%d", t/100, t)})
	}
	order := model.Identity(len(s.Tests))
	byID := model.Pins{First: s.IDs(order[5000:5001]), Before: [][2]string{{s.Tests[9].ID, s.Tests[3].ID}}}
	for name, pins := range map[string]model.Pins{"id": byID, "pattern": byID.WithPattern("Case77|_e2e", "", true)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				constraints, _, err := pins.Resolve(s)
				if err != nil {
					b.Fatal(err)
				}
				constraints.Repaired(order)
			}
		})
	}
}
