package live

import (
	"sort"

	"frontload/model"
)

// A Listing is an order worked out for display. It is immutable.
type Listing struct {
	Order model.Order
	Loss  float64
	// Position holds each test's index in Order.
	Position []int32
	// Covered and Ends hold, by position, the requirements covered and the seconds spent so far.
	Covered []int32
	Ends    []float64
	// cleared holds, by position, the share of the objective that has been met so far.
	cleared []float64
}

// NewListing works out an order, which it keeps.
func NewListing(s *model.Suite, p *model.Problem, order model.Order) *Listing {
	l := &Listing{
		Order:    order,
		Loss:     p.Loss(order),
		Position: make([]int32, len(order)),
		Covered:  p.Gains(order),
		Ends:     make([]float64, len(order)),
		cleared:  p.Cleared(order),
	}
	var covered int32
	var elapsed float64
	for i, t := range order {
		covered += l.Covered[i]
		elapsed += s.Tests[t].Seconds
		l.Position[t], l.Covered[i], l.Ends[i] = int32(i), covered, elapsed
	}
	return l
}

// Gain returns the number of requirements that the test at a position is the first to cover.
func (l *Listing) Gain(position int32) int32 {
	if position == 0 {
		return l.Covered[0]
	}
	return l.Covered[position] - l.Covered[position-1]
}

// Share returns the share of the requirements, by weight, that the first tests cover. Under risk it is
// the share of the risk that they clear.
func (l *Listing) Share(tests int) float64 {
	if tests == 0 {
		return 0
	}
	return l.cleared[tests-1]
}

// Seconds returns how long the whole order takes.
func (l *Listing) Seconds() float64 { return l.Ends[len(l.Ends)-1] }

// Within returns how many tests end within the given time.
func (l *Listing) Within(seconds float64) int {
	return sort.Search(len(l.Ends), func(i int) bool { return !model.Fits(l.Ends[i], seconds) })
}
