package genetic

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"frontload/engine"
)

// A selection fills parents with ranks in a population sorted best first.
type selection struct {
	name string
	// most is the largest number that may follow the name, or 0 if none does.
	most    int
	meaning string
	choose  func(d *draw, parents []int32)
	// why explains, after choose, how a rank came to be a parent.
	why func(d *draw, parent int, rank int32) string
	// intensity is the rise in mean fitness, in standard deviations, that Blickle and Thiele
	// derive for normally distributed fitness. variation is the deviation over the mean.
	intensity func(size int, variation float64) float64
}

var selections = []selection{
	{"ROU", 0, "roulette: the chance to breed is in proportion to the score", rou, whyWheel,
		func(_ int, variation float64) float64 { return variation }},
	{"ROUE", 0, "roulette: the chance to breed is in proportion to the score's square root", roue, whyWheel,
		func(_ int, variation float64) float64 { return variation / 2 }},
	{"ROUL", 0, "roulette by linear ranking: the chance to breed falls evenly from best to worst", roul, whyWheel,
		func(int, float64) float64 { return 1 / math.SqrtPi }},
	{"TRU", 100, "truncation: only the best %d%% breed, all equally", truncation, whyTruncation, truncationIntensity},
	{"TOU", 10_000, "tournament: each parent is the best of %d drawn at random", tournament, whyTournament, tournamentIntensity},
}

// parseSelection splits a name such as "tru40" into its operator and its number.
func parseSelection(text string) (s *selection, size int, ok bool) {
	name := strings.TrimRight(strings.ToUpper(text), "0123456789")
	i := slices.IndexFunc(selections, func(s selection) bool { return s.name == name })
	if i < 0 {
		return nil, 0, false
	}
	s, digits := &selections[i], text[len(strings.TrimRight(text, "0123456789")):]
	size, err := strconv.Atoi(digits)
	return s, size, s.most == 0 && digits == "" || err == nil && size >= 1 && size <= s.most
}

func (s *selection) label(size int) string {
	if s.most == 0 {
		return s.name
	}
	return s.name + strconv.Itoa(size)
}

func (s *selection) explain(size int) string {
	if s.most == 0 {
		return s.meaning
	}
	return fmt.Sprintf(s.meaning, size)
}

// A draw is one generation's selection.
type draw struct {
	rng     engine.Rand
	size    int
	fitness []float64 // best first
	wheel   []float64
	pool    []int32
	// entrants, if not nil, receives the first few ranks, from 1, in each parent's tournament.
	entrants [][]int
}

func rou(d *draw, parents []int32) {
	d.spin(parents, func(rank int) float64 { return d.fitness[rank] })
}

func roue(d *draw, parents []int32) {
	d.spin(parents, func(rank int) float64 { return math.Sqrt(d.fitness[rank]) })
}

func roul(d *draw, parents []int32) {
	d.spin(parents, func(rank int) float64 { return float64(len(d.fitness) - 1 - rank) })
}

// spin picks each parent with a chance in proportion to its weight, or evenly if nothing weighs.
func (d *draw) spin(parents []int32, weight func(rank int) float64) {
	const least = 1e-300
	var total float64
	d.wheel = d.wheel[:0]
	for rank := range d.fitness {
		total += max(weight(rank), least)
		d.wheel = append(d.wheel, total)
	}
	// A guide table (Chen and Asau) starts each search within a step or two of its end.
	n := len(d.wheel)
	d.pool = d.pool[:0]
	for rank := 0; len(d.pool) < n; {
		if d.wheel[rank] < total*(float64(len(d.pool))/float64(n)) {
			rank++
		} else {
			d.pool = append(d.pool, int32(rank))
		}
	}
	for i := range parents {
		u := d.rng.Float64()
		rank := d.pool[int(u*float64(n))]
		for d.wheel[rank] < u*total {
			rank++
		}
		parents[i] = rank
	}
}

// truncation deals out the best, shuffled, as many times over as it takes.
func truncation(d *draw, parents []int32) {
	d.pool = d.pool[:0]
	for rank := range max(1, (len(d.fitness)*d.size+50)/100) {
		d.pool = append(d.pool, int32(rank))
	}
	for len(parents) > 0 {
		d.rng.Shuffle(d.pool)
		parents = parents[copy(parents, d.pool):]
	}
}

func tournament(d *draw, parents []int32) {
	for i := range parents {
		winner := len(d.fitness)
		for range d.size {
			entrant := d.rng.IntN(len(d.fitness))
			if winner = min(winner, entrant); d.entrants != nil && len(d.entrants[i]) < mostEntrants {
				d.entrants[i] = append(d.entrants[i], entrant+1)
			}
		}
		parents[i] = int32(winner)
	}
}

func whyWheel(d *draw, _ int, rank int32) string {
	slice := d.wheel[rank]
	if rank > 0 {
		slice -= d.wheel[rank-1]
	}
	return fmt.Sprintf(", with %.2f%% of the wheel", 100*slice/d.wheel[len(d.wheel)-1])
}

func whyTruncation(d *draw, _ int, _ int32) string {
	return fmt.Sprintf(", among the best %d", len(d.pool))
}

const mostEntrants = 10

func whyTournament(d *draw, parent int, _ int32) string {
	if d.size > mostEntrants {
		return fmt.Sprintf(", the best of %d drawn", d.size)
	}
	return ", the best of ranks " + strings.ReplaceAll(strings.Trim(fmt.Sprint(d.entrants[parent]), "[]"), " ", ", ")
}

func truncationIntensity(percent int, _ float64) float64 {
	share := float64(percent) / 100
	return distuv.UnitNormal.Prob(distuv.UnitNormal.Quantile(share)) / share
}

// tournamentIntensity is the expected largest of size normal draws.
func tournamentIntensity(size int, _ float64) float64 {
	t, normal := float64(size), distuv.UnitNormal
	return quad.Fixed(func(x float64) float64 {
		return t * x * normal.Prob(x) * math.Pow(normal.CDF(x), t-1)
	}, -8, 8, 100, nil, 0)
}
