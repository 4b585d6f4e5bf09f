package engine

import (
	"testing"

	"frontload/model"
)

func TestShuffleGivesEveryOrderEquallyOften(t *testing.T) {
	const shuffles, orders = 24_000, 24
	rng, seen := NewRand(1), map[[4]int32]int{}
	for range shuffles {
		order := model.Identity(4)
		rng.Shuffle(order)
		seen[[4]int32(order)]++
	}
	for order, count := range seen {
		if len(seen) != orders || count < 880 || count > 1120 { // four standard deviations
			t.Fatalf("%v came %d times among %d orders", order, count, len(seen))
		}
	}
}

func TestStreamsDifferAndLeaveTheirSourceAlone(t *testing.T) {
	rng, seen := NewRand(1), map[uint64]bool{}
	for i := -5; i < 1000; i++ {
		stream := rng.Stream(i)
		seen[stream.Uint64()] = true
	}
	if len(seen) != 1005 || rng != NewRand(1) {
		t.Errorf("%d different streams", len(seen))
	}
}
