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

// A selection chooses parents, as ranks in a population that is sorted best first.
type selection struct {
	name, meaning string
	// mostSize is the largest number that may follow the name, or 0 if none does.
	mostSize int
	choose   func(s *selector, parents []int32)
	// why explains, after choose, how a rank came to be a parent.
	why func(s *selector, parent int, rank int32) string
	// intensity is the rise in mean fitness, in standard deviations, that Blickle and Thiele
	// derive for normally distributed fitness. variation is the deviation over the mean.
	intensity func(size int, variation float64) float64
}

var selections = []selection{
	{
		name: "ROU", meaning: "roulette: the chance to breed is in proportion to the score",
		choose: roulette, why: whyRoulette,
		intensity: func(_ int, variation float64) float64 { return variation },
	}, {
		name: "ROUE", meaning: "roulette: the chance to breed is in proportion to the score's square root",
		choose: rouletteBySquareRoot, why: whyRoulette,
		intensity: func(_ int, variation float64) float64 { return variation / 2 },
	}, {
		name: "ROUL", meaning: "roulette by linear ranking: the chance to breed falls evenly from best to worst",
		choose: rouletteByRank, why: whyRoulette,
		intensity: func(int, float64) float64 { return 1 / math.SqrtPi },
	}, {
		name: "TRU", meaning: "truncation: only the best %d%% breed, all equally", mostSize: 100,
		choose: truncation, why: whyTruncation, intensity: truncationIntensity,
	}, {
		name: "TOU", meaning: "tournament: each parent is the best of %d drawn at random", mostSize: 10_000,
		choose: tournament, why: whyTournament, intensity: tournamentIntensity,
	},
}

// A selector is what a selection works with in one generation.
type selector struct {
	rng engine.Rand
	// size is the number in the selection's name.
	size int
	// fitness holds the population's scores, best first.
	fitness []float64
	// wheel holds the running totals of a roulette's weights, and ranks is any selection's working memory.
	wheel []float64
	ranks []int32
	// entrants, if not nil, receives the ranks, from 1, in each parent's tournament.
	entrants [][]int
}

// truncation is TRU. It deals out the best size percent, shuffled, as many times over as it takes.
func truncation(s *selector, parents []int32) {
	breeders := max(1, (len(s.fitness)*s.size+50)/100)
	s.ranks = s.ranks[:0]
	for rank := range int32(breeders) {
		s.ranks = append(s.ranks, rank)
	}
	for len(parents) > 0 {
		s.rng.Shuffle(s.ranks)
		dealt := copy(parents, s.ranks)
		parents = parents[dealt:]
	}
}

// tournament is TOU. Each parent is the best of size individuals, drawn at random with replacement.
func tournament(s *selector, parents []int32) {
	recorded := s.entrants != nil && s.size <= mostEntrantsNamed
	for i := range parents {
		winner := len(s.fitness)
		for range s.size {
			entrant := s.rng.IntN(len(s.fitness))
			winner = min(winner, entrant)
			if recorded {
				s.entrants[i] = append(s.entrants[i], entrant+1)
			}
		}
		parents[i] = int32(winner)
	}
}

// roulette is ROU.
func roulette(s *selector, parents []int32) {
	s.spin(parents, func(rank int) float64 { return s.fitness[rank] })
}

// rouletteBySquareRoot is ROUE.
func rouletteBySquareRoot(s *selector, parents []int32) {
	s.spin(parents, func(rank int) float64 { return math.Sqrt(s.fitness[rank]) })
}

// rouletteByRank is ROUL. The worst individual weighs 0, the next 1, and so on.
func rouletteByRank(s *selector, parents []int32) {
	s.spin(parents, func(rank int) float64 { return float64(len(s.fitness) - 1 - rank) })
}

// spin picks each parent with a chance in proportion to its weight, or evenly if nothing weighs.
func (s *selector) spin(parents []int32, weight func(rank int) float64) {
	const leastWeight = 1e-300
	var total float64
	s.wheel = s.wheel[:0]
	for rank := range s.fitness {
		total += max(weight(rank), leastWeight)
		s.wheel = append(s.wheel, total)
	}
	// A guide table (Chen and Asau) holds the rank at each of n evenly spaced points of the wheel.
	// A search that starts there is within a step or two of its end.
	n := len(s.wheel)
	guide := s.ranks[:0]
	for rank := 0; len(guide) < n; {
		if s.wheel[rank] < total*(float64(len(guide))/float64(n)) {
			rank++
		} else {
			guide = append(guide, int32(rank))
		}
	}
	s.ranks = guide
	for i := range parents {
		point := s.rng.Float64()
		rank := guide[int(point*float64(n))]
		for s.wheel[rank] < point*total {
			rank++
		}
		parents[i] = rank
	}
}

func whyRoulette(s *selector, _ int, rank int32) string {
	weight := s.wheel[rank]
	if rank > 0 {
		weight -= s.wheel[rank-1]
	}
	return fmt.Sprintf("with %.2f%% of the wheel", 100*weight/s.wheel[len(s.wheel)-1])
}

func whyTruncation(s *selector, _ int, _ int32) string {
	return fmt.Sprintf("among the best %d", len(s.ranks))
}

const mostEntrantsNamed = 10

func whyTournament(s *selector, parent int, _ int32) string {
	if s.size > mostEntrantsNamed {
		return fmt.Sprintf("the best of %d drawn", s.size)
	}
	var ranks []string
	for _, rank := range s.entrants[parent] {
		ranks = append(ranks, strconv.Itoa(rank))
	}
	return "the best of ranks " + strings.Join(ranks, ", ")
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

// parseSelection splits a name such as "tru40" into its operator and its number.
func parseSelection(text string) (s *selection, size int, ok bool) {
	name := strings.TrimRight(text, "0123456789")
	digits := text[len(name):]
	i := slices.IndexFunc(selections, func(s selection) bool { return strings.EqualFold(s.name, name) })
	if i < 0 {
		return nil, 0, false
	}
	s = &selections[i]
	if s.mostSize == 0 {
		return s, 0, digits == ""
	}
	size, err := strconv.Atoi(digits)
	return s, size, err == nil && size >= 1 && size <= s.mostSize
}

func (s *selection) label(size int) string {
	if s.mostSize == 0 {
		return s.name
	}
	return s.name + strconv.Itoa(size)
}

func (s *selection) explain(size int) string {
	if s.mostSize == 0 {
		return s.meaning
	}
	return fmt.Sprintf(s.meaning, size)
}
