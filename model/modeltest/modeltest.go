// Package modeltest holds the generators and the slow, obvious oracles that tests share.
package modeltest

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/model"
)

// Data returns the path of a data set in this package's testdata folder or, failing that, under
// FRONTLOAD_DATA, where those that cannot be shipped are kept. It skips the test if that is needed and not set.
func Data(tb testing.TB, name string) string {
	tb.Helper()
	shipped := filepath.Join(testdata, filepath.FromSlash(name))
	if _, err := os.Stat(shipped); err == nil {
		return shipped
	}
	root := os.Getenv("FRONTLOAD_DATA")
	if root == "" {
		tb.Skip("FRONTLOAD_DATA is not set")
	}
	return filepath.Join(root, filepath.FromSlash(name))
}

// testdata is found from the folder in which the tests start, since a test may change folder later.
var testdata = func() string {
	dir, _ := os.Getwd() // without one, Data falls back on FRONTLOAD_DATA
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return filepath.Join(dir, "model", "modeltest", "testdata")
}()

// Main runs a package's tests with a fixed seed for its property tests. -rapid.seed overrides it.
func Main(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// New builds a suite whose tests are named t1, t2… Requirements are any numbers.
func New(seconds []float64, covers ...[]int) *model.Suite {
	s, index := &model.Suite{Name: "test"}, map[int]int32{}
	for t, requirements := range covers {
		test := model.Test{ID: fmt.Sprint("t", t+1), Seconds: seconds[t]}
		for _, r := range requirements {
			if _, ok := index[r]; !ok {
				index[r] = int32(len(index))
				s.Requirements = append(s.Requirements, model.Requirement{Name: fmt.Sprint("r", r)})
			}
			test.Covers = append(test.Covers, index[r])
		}
		s.Tests = append(s.Tests, test)
	}
	return s
}

// Suite draws a suite of up to most tests, rich in zero times, ties, duplicates and empty tests.
func Suite(t *rapid.T, most int) *model.Suite {
	n := rapid.IntRange(1, most).Draw(t, "tests")
	requirement := rapid.IntRange(0, rapid.SampledFrom([]int{3, 12, 40, 600}).Draw(t, "requirements"))
	times := rapid.OneOf(rapid.SampledFrom([]float64{0, 1, 1, 2, 3}), rapid.Float64Range(0.001, 10))
	seconds, covers := make([]float64, n), make([][]int, n)
	for i := range n {
		seconds[i] = times.Draw(t, "seconds")
		if i > 0 && rapid.IntRange(0, 5).Draw(t, "duplicate") == 5 {
			covers[i] = covers[i-1]
			continue
		}
		covers[i] = rapid.SliceOfN(requirement, max(0, 1-i), 60).Draw(t, "covers")
		slices.Sort(covers[i])
		covers[i] = slices.Compact(covers[i])
	}
	return New(seconds, covers...)
}

// Pins draws pins of all four kinds that some order obeys.
func Pins(t *rapid.T, s *model.Suite) model.Pins {
	ids := s.IDs(rapid.Permutation(model.Identity(len(s.Tests))).Draw(t, "witness"))
	few, position := rapid.IntRange(0, min(2, len(ids)/2)), rapid.IntRange(0, len(ids)-1)
	pins := model.Pins{First: ids[:few.Draw(t, "first")], Last: ids[len(ids)-few.Draw(t, "last"):], At: map[int]string{}}
	for _, i := range rapid.SliceOfN(position, 0, 2).Draw(t, "at") {
		pins.At[i+1] = ids[i]
	}
	for range rapid.IntRange(0, 5).Draw(t, "pairs") {
		a, b := position.Draw(t, "a"), position.Draw(t, "b")
		if a != b {
			pins.Before = append(pins.Before, [2]string{ids[min(a, b)], ids[max(a, b)]})
		}
	}
	return pins
}

// Pinned returns the suite's CE problem under pins that some order obeys.
func Pinned(t rapid.TB, s *model.Suite, pins model.Pins) *model.Problem {
	return Repinned(t, s.CE(), s, pins)
}

// Repinned returns a problem of the suite under pins that some order obeys.
func Repinned(t rapid.TB, p *model.Problem, s *model.Suite, pins model.Pins) *model.Problem {
	constraints, _, err := pins.Resolve(s)
	if err != nil {
		t.Fatalf("satisfiable pins refused: %v", err)
	}
	return p.Pinned(constraints)
}

// IsPermutation reports whether order holds each of n tests once.
func IsPermutation(order model.Order, n int) bool {
	return slices.Equal(slices.Sorted(slices.Values(order)), model.Identity(n))
}

// Obeys reports whether order holds every test once and obeys the pins, read literally.
func Obeys(s *model.Suite, pins model.Pins, order model.Order) bool {
	if !IsPermutation(order, len(s.Tests)) {
		return false
	}
	ids := s.IDs(order)
	for position, id := range pins.At {
		if ids[position-1] != id {
			return false
		}
	}
	for _, pair := range pins.Before {
		if slices.Index(ids, pair[0]) >= slices.Index(ids, pair[1]) {
			return false
		}
	}
	return slices.Equal(ids[:len(pins.First)], pins.First) && slices.Equal(ids[len(ids)-len(pins.Last):], pins.Last)
}

// CE integrates the coverage function, as Equation 3 of Conrad et al. is written.
func CE(s *model.Suite, order model.Order) float64 {
	covered := map[int32]bool{}
	var integral, total float64
	for _, t := range order {
		seconds := s.Tests[t].Seconds
		if s.Seconds() == 0 {
			seconds = 1
		}
		integral += float64(len(covered)) * seconds
		total += seconds
		for _, r := range s.Tests[t].Covers {
			covered[r] = true
		}
	}
	return integral / (float64(len(s.Requirements)) * total)
}

// BestLoss tries every order that obeys the pins. It returns +Inf if none does.
func BestLoss(s *model.Suite, pins model.Pins) float64 {
	p, best := s.CE(), math.Inf(1)
	for order := range model.Permutations(len(s.Tests)) {
		loss := p.Loss(order)
		if loss < best && Obeys(s, pins, order) {
			best = loss
		}
	}
	return best
}
