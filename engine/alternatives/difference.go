package alternatives

import "frontload/model"

// A Difference says how unlike two orders are. Head and Overall add up how far each test has
// moved (Spearman's footrule), as a share of the most possible: 0 is the same order.
type Difference struct {
	// Head looks only at the part that covers. It is 1 if the heads share no test.
	Head float64
	// Overall is 1 for an order and its reverse, and about 2/3 for two random orders.
	Overall float64
	// Newcomers counts the tests that add coverage in the second order and not in the first.
	Newcomers int
}

// Compare measures how order b differs from order a.
func Compare(p *model.Problem, a, b model.Order) (d Difference) {
	n, head := len(a), max(p.Head(a), p.Head(b))
	was, gainsA, gainsB := positions(a), p.WeightGains(a), p.WeightGains(b)
	for j, t := range b {
		i := int(was[t])
		d.Overall += distance(i, j)
		d.Head += distance(min(i, head), min(j, head))
		if gainsB[j] > 0 && gainsA[i] == 0 {
			d.Newcomers++
		}
	}
	d.Head /= max(1, float64(head)*float64(head+1))
	d.Overall /= max(1, float64(int64(n)*int64(n)/2))
	return d
}

func distance(i, j int) float64 { return float64(max(i-j, j-i)) }

func positions(order model.Order) []int32 {
	position := make([]int32, len(order))
	for i, t := range order {
		position[t] = int32(i)
	}
	return position
}
