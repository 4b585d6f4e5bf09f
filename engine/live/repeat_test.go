package live

import (
	"math"
	"slices"
	"testing"

	"frontload/engine"
)

func TestRepeatRunsEachBranchUnderTheNextSeeds(t *testing.T) {
	fork := func(seed string) *Snapshot {
		s := openPaused(t, "seed", seed, "population", "20")
		s.GoTo(5)
		must(t, s.Fork())
		set(t, s, "algorithm", "random")
		s.GoTo(25)
		return settle(t, s)
	}
	var done []int
	r, err := Repeat(t.Context(), fork("1"), 12, false, func(r *Repetition) { done = append(done, r.Done()) })
	must(t, err)
	third := fork("4")
	for b, branch := range third.Branches {
		if math.Abs(r.Losses[b][2]-branch.Best.Loss) > 1e-12 {
			t.Errorf("branch %d reached %v under the third seed, and %v when run with it",
				b, r.Losses[b][2], branch.Best.Loss)
		}
	}
	leader, significant := r.Leader()
	if leader != 0 || !significant || len(done) != 12 || !slices.IsSorted(done) {
		t.Errorf("leader %d, significant %v, progress %v", leader, significant, done)
	}

	serial, err := Repeat(engine.Serial(t.Context()), fork("1"), 3, true, func(*Repetition) {})
	must(t, err)
	// The same evaluations are the same generations for the GA, and ten times as many shuffles.
	if serial.Evaluations != 20+25*10 || !slices.Equal(serial.Losses[0], r.Losses[0][:3]) {
		t.Errorf("%d evaluations gave %v, not %v", serial.Evaluations, serial.Losses[0], r.Losses[0][:3])
	}
}

func TestADuelIsASignTest(t *testing.T) {
	r := Repetition{Losses: [][]float64{{1, 1, 1, 1, 1, 1, 1, 1, 1, 3, 2}, {2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2}}}
	wins, losses, p := r.Duel(0, 1)
	_, significant := r.Leader()
	if wins != 9 || losses != 1 || math.Abs(p-22.0/1024) > 1e-12 || significant {
		t.Errorf("%d wins and %d losses give p = %v, significant %v", wins, losses, p, significant)
	}
	same := Repetition{Losses: [][]float64{{1, 2}, {1, 2}}}
	if _, significant := same.Leader(); significant {
		t.Error("equal branches differ significantly")
	}
}
