package project

import (
	"cmp"
	"math"
	"slices"

	"frontload/model"
)

// Arrange returns the order in which a suite's tests run. After the pins come new tests
// and those that failed last time, then those that changes touch, then the rest in
// the order of base. Tests stay clear of what collect saw make them fail, unless
// pins say otherwise. It fails only if the pins clash.
func Arrange(s *model.Suite, base model.Order, reasons []Reason, pins model.Pins) (model.Order, error) {
	layout, err := constrain(s, pins)
	if err != nil {
		return nil, err
	}
	urgent := byUrgency(s, base, reasons)

	// A test brings forward the tests that must precede it, and the equally urgent of its group.
	earlier, mates := map[int32][]int32{}, groups(s, urgent)
	for _, pair := range layout.Pairs() {
		earlier[pair[1]] = append(earlier[pair[1]], pair[0])
	}
	order, placed := make(model.Order, 0, len(base)), make([]bool, len(base))
	var place func(int32)
	place = func(t int32) {
		if !placed[t] {
			placed[t] = true
			for _, e := range earlier[t] {
				place(e)
			}
			order = append(order, t)
		}
	}
	for _, t := range urgent {
		if placed[t] {
			continue
		}
		place(t)
		if group := mates[t]; group != nil {
			for _, mate := range *group {
				if reasons[mate] == reasons[t] {
					place(mate)
				}
			}
		}
	}
	return layout.Repaired(order), nil
}

// byUrgency sorts by reason. An urgent test has a fair chance of failing wherever base
// put it. Taking that chance as one over its rank, the most chance per second goes first.
func byUrgency(s *model.Suite, base model.Order, reasons []Reason) model.Order {
	var ranks [math.MaxUint8 + 1]float64
	price := make([]float64, len(base))
	for _, t := range base {
		if reason := reasons[t]; reason != 0 {
			ranks[reason]++
			price[t] = ranks[reason] * s.Tests[t].Seconds
		}
	}
	return slices.SortedStableFunc(slices.Values(base), func(a, b int32) int {
		return cmp.Or(cmp.Compare(reasons[b], reasons[a]), cmp.Compare(price[a], price[b]))
	})
}

// groups returns the group of each test that has one, in the given order.
func groups(s *model.Suite, order model.Order) map[int32]*model.Order {
	if s.Project == nil || len(s.Project.Groups) == 0 {
		return nil
	}
	byID, byTest := map[string]*model.Order{}, map[int32]*model.Order{}
	for _, ids := range s.Project.Groups {
		group := new(model.Order)
		for _, id := range ids {
			byID[id] = group
		}
	}
	for _, t := range order {
		if group := byID[s.Tests[t].ID]; group != nil {
			*group, byTest[t] = append(*group, t), group
		}
	}
	return byTest
}

// constrain adds to the pins as many of the project's dependencies as they allow.
func constrain(s *model.Suite, pins model.Pins) (*model.Layout, error) {
	layout, _, err := pins.Resolve(s)
	if err != nil || s.Project == nil {
		return layout, err
	}
	var pairs [][2]string
	for _, test := range s.Tests {
		pairs = append(pairs, Dependence{test.ID, s.Project.Needs[test.ID], s.Project.BrokenBy[test.ID]}.Pins()...)
	}
	var add func([][2]string)
	add = func(pairs [][2]string) {
		more := pins
		more.Before = slices.Concat(pins.Before, pairs)
		if l, _, err := more.Resolve(s); err == nil {
			pins, layout = more, l
		} else if half := len(pairs) / 2; half > 0 {
			add(pairs[:half])
			add(pairs[half:])
		}
	}
	add(pairs)
	return layout, nil
}

// A Dependence says how a test's outcome hangs on the order.
type Dependence struct {
	Test string
	// Needs must run before it, and BrokenBy must not. With neither, the test passed
	// when the order in which it failed was tried again.
	Needs, BrokenBy []string
}

// Pins returns the before pins that keep the test passing.
func (d Dependence) Pins() (pairs [][2]string) {
	for _, id := range d.Needs {
		pairs = append(pairs, [2]string{id, d.Test})
	}
	for _, id := range d.BrokenBy {
		pairs = append(pairs, [2]string{d.Test, id})
	}
	return pairs
}
