package genetic

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"frontload/engine"
	"frontload/model"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

func scratchFor(genes int) *scratch {
	covers := make([][]int, genes+1)
	covers[0] = []int{1}
	return newScratch(modeltest.New(make([]float64, len(covers)), covers...).CE())
}

func digits(s string) (order model.Order) {
	for _, c := range s {
		order = append(order, c-'0')
	}
	return order
}

// The examples are those of Larrañaga et al. (1999), section 4.3, but for OP.
func TestCrossoverExamples(t *testing.T) {
	for _, c := range []struct {
		name, b       string
		from, to      int32
		positions     []int32
		first, second string
	}{
		{"PMX", "37516824", 3, 6, nil, "42316875", "37845621"},
		{"CX", "24687531", 0, 0, []int32{2, 4, 5, 6}, "12647538", "24385671"},
		{"OX1", "24687531", 2, 5, nil, "87345126", "45687123"},
		{"OX2", "24687531", 0, 0, []int32{1, 2, 5}, "12346578", "24387561"},
		{"POS", "24687531", 0, 0, []int32{1, 2, 5}, "14623578", "42387651"},
		{"MPX", "24687531", 2, 5, nil, "34526871", "68712345"},
		{"OP", "24687531", 0, 3, nil, "12346875", "24687135"},
	} {
		s, x := scratchFor(8), crossovers[slices.Index(Crossover.Choices, c.name)]
		at := site{from: c.from, to: c.to, positions: c.positions}
		a, b, child := digits("12345678"), digits(c.b), make(model.Order, 8)
		for _, want := range []string{c.first, c.second} {
			x.cross(s, at, child, a, b)
			if !slices.Equal(child, digits(want)) {
				t.Errorf("%s gave %v, want %s", c.name, child, want)
			}
			if x.mirrored {
				at.to = int32(len(a)) - at.to
			}
			a, b = b, a
		}
	}
}

func TestCyclesArePickedWhole(t *testing.T) {
	s, seen := scratchFor(8), map[int]bool{}
	for range 50 {
		picked := pickCycles(s, digits("12345678"), digits("24687531")).positions
		choices := []string{"", "0137", "2456", "01234567"}
		i := slices.IndexFunc(choices, func(s string) bool { return slices.Equal(digits(s), picked) })
		seen[i] = true
		if i < 0 {
			t.Fatalf("picked %v", picked)
		}
	}
	if len(seen) != 4 {
		t.Errorf("saw %d of the 4 choices", len(seen))
	}
}

// The survey's VR template, 1 2 _ _ _ 6, is what these two parents agree on.
func TestVotingKeepsTheTemplateAndShufflesTheRest(t *testing.T) {
	s, a, b, child := scratchFor(6), digits("124356"), digits("123546"), make(model.Order, 6)
	seen := map[[3]int32]bool{}
	for range 200 {
		voting(s, pickAgreed(s, a, b), child, a, b)
		if child[0] != 1 || child[1] != 2 || child[5] != 6 {
			t.Fatalf("child %v", child)
		}
		seen[[3]int32(child[2:5])] = true
	}
	if len(seen) != 6 || !seen[[3]int32{4, 5, 3}] {
		t.Errorf("fills %v, want all six", seen)
	}
}

func TestMutationExamples(t *testing.T) {
	for _, c := range []struct {
		name             string
		from, to, target int
		want             string
	}{
		{"DM", 2, 5, 4, "12673458"}, {"DM", 4, 6, 1, "15623478"},
		{"EM", 2, 5, 0, "12543678"}, {"EM", 1, 6, 0, "16345278"},
		{"ISM", 3, 4, 6, "12356748"},
		{"SIM", 2, 5, 0, "12543678"}, {"SIM", 1, 6, 0, "16543278"},
		{"IVM", 2, 5, 4, "12675438"},
	} {
		s, order := scratchFor(8), digits("12345678")
		mutations[slices.Index(Mutation.Choices, c.name)].mutate(s, span{c.from, c.to, c.target}, order)
		if !slices.Equal(order, digits(c.want)) {
			t.Errorf("%s gave %v, want %s", c.name, order, c.want)
		}
	}
}

func TestScrambleReachesEveryOrderOfItsSegment(t *testing.T) {
	s, seen := scratchFor(8), map[[8]int32]bool{}
	for range 1000 {
		order := digits("12345678")
		scramble(s, span{from: 3, to: 7}, order)
		seen[[8]int32(order)] = true
	}
	if len(seen) != 24 || !seen[[8]int32(digits("12356748"))] {
		t.Errorf("%d results, want 24 with the survey's among them", len(seen))
	}
}

func TestChildrenArePermutations(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 70).Draw(t, "genes")
		parent := rapid.Permutation(model.Identity(n))
		s, a, b, child := scratchFor(n), parent.Draw(t, "a"), parent.Draw(t, "b"), make(model.Order, n)
		s.rng = engine.NewRand(rapid.Int().Draw(t, "seed"))
		for _, x := range crossovers {
			at := x.pick(s, a, b)
			for _, m := range mutations {
				x.cross(s, at, child, a, b)
				crossed := slices.Clone(child)
				m.mutate(s, m.pick(s, n), child)
				if !modeltest.IsPermutation(child, n) || m.name != "SM" && slices.Equal(crossed, child) {
					t.Fatalf("%s gave %v and %s %v", x.name, crossed, m.name, child)
				}
				a, b = b, a
			}
		}
	})
}

func TestSelectionIntensityMatchesTheory(t *testing.T) {
	const size, mean, deviation = 2000, 0.7, 0.08
	d := selector{rng: engine.NewRand(1)}
	for rank := range size {
		d.fitness = append(d.fitness, mean-deviation*distuv.UnitNormal.Quantile((float64(rank)+0.5)/size))
	}
	var losses []float64
	for _, fitness := range d.fitness {
		losses = append(losses, 1-fitness)
	}
	parents := make([]int32, 100_000)
	for name, want := range map[string]float64{ // Blickle and Thiele (1996)
		"TOU1": 0, "TOU2": 0.5642, "TOU3": 0.8463, "TOU4": 1.0294, "TOU5": 1.163, "TOU10": 1.5388, "TOU40": 2.1608,
		"TRU100": 0, "TRU80": 0.35, "TRU60": 0.6439, "TRU50": 0.7979, "TRU40": 0.9659, "TRU20": 1.3998, "TRU10": 1.755,
		"ROUL": 0.5642, "ROU": deviation / mean, "ROUE": deviation / mean / 2,
	} {
		s, size, _ := parseSelection(name)
		d.size = size
		s.choose(&d, parents)
		measured, variation := intensity(losses, parents)
		theory := s.intensity(size, variation)
		if !(math.Abs(theory-want) < 1e-4) || math.Abs(measured-want) > 0.012 {
			t.Errorf("%s: measured %.4f, theory %.4f, want %.4f", name, measured, theory, want)
		}
	}
}

func TestSelectionNames(t *testing.T) {
	for text, want := range map[string]string{
		"tru40": "TRU40", "Tou07": "TOU7", "roul": "ROUL", "TRU": "", "TRU0": "", "TRU101": "", "ROU2": "", "": "",
	} {
		if got, _ := Selection.Parse(text); got != want {
			t.Errorf("%q parsed as %q, want %q", text, got, want)
		}
	}
}

func TestTheMappingAndTheCyclesAreThoseOfTheExamples(t *testing.T) {
	describe := func(name string, at site, b string) Crossing {
		x, child := crossovers[slices.Index(Crossover.Choices, name)], make(model.Order, 8)
		x.cross(scratchFor(8), at, child, digits("12345678"), digits(b))
		return x.describe(at, child, digits("12345678"), digits(b))
	}
	pmx := describe("PMX", site{from: 3, to: 6}, "37516824")
	origins := []Origin{Mapped, First, First, Second, Second, Second, First, Mapped}
	if fmt.Sprint(pmx.Mapping) != "[[1 4] [8 6 5]]" || !slices.Equal(pmx.Origins, origins) {
		t.Errorf("PMX maps %v, with origins %v", pmx.Mapping, pmx.Origins)
	}
	cx := describe("CX", site{positions: []int32{2, 4, 5, 6}}, "24687531")
	if !slices.Equal(cx.Cycles, []int{1, 1, 2, 1, 2, 2, 2, 1}) {
		t.Errorf("CX has cycles %v", cx.Cycles)
	}
}
