// Command plainga is the yardstick for the speed of the genetic algorithm. It is the textbook algorithm in plain,
// untuned Go on one core: 150 individuals, all replaced in each generation, with TRU40, OX2, and ISM at a rate of 0.33.
//
//	plainga GENERATIONS NAMECoverage.dat
//
// It shares no code with frontload on purpose, so that it stays the same when frontload gets faster.
package main

import (
	"cmp"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	populationSize = 150
	parentCount    = populationSize * 40 / 100
	mutationRate   = 0.33
)

type suite struct {
	covers       [][]int
	times        []float64
	requirements int
}

type individual struct {
	order []int
	ce    float64
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: plainga GENERATIONS NAMECoverage.dat")
	}
	generations, err := strconv.Atoi(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	s := load(os.Args[2])
	start := time.Now()
	best := s.evolve(generations)
	fmt.Printf("{\"ce\": %.6f, \"generations\": %d, \"seconds\": %.4f}\n", best, generations, time.Since(start).Seconds())
}

// rows returns the rows of a table of two columns, without its header.
func rows(path string) [][]string {
	text, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	var table [][]string
	for _, line := range strings.Split(string(text), "\n")[1:] {
		fields := strings.Fields(line)
		if len(fields) == 2 {
			table = append(table, fields)
		}
	}
	return table
}

// load reads NAMECoverage.dat and the NAMETime.dat beside it.
func load(path string) suite {
	var s suite
	tests := map[string]int{}
	for i, row := range rows(strings.TrimSuffix(path, "Coverage.dat") + "Time.dat") {
		cost, err := strconv.ParseFloat(row[1], 64)
		if err != nil {
			log.Fatal(err)
		}
		tests[row[0]] = i
		s.times = append(s.times, cost)
	}
	s.covers = make([][]int, len(s.times))
	requirements := map[string]int{}
	for _, row := range rows(path) {
		if _, ok := requirements[row[1]]; !ok {
			requirements[row[1]] = len(requirements)
		}
		test := tests[row[0]]
		s.covers[test] = append(s.covers[test], requirements[row[1]])
	}
	s.requirements = len(requirements)
	return s
}

// evolve returns the best coverage effectiveness that any child reaches.
func (s suite) evolve(generations int) float64 {
	population := make([]individual, populationSize)
	for i := range population {
		population[i] = s.score(rand.Perm(len(s.times)))
	}
	best := 0.0
	for range generations {
		slices.SortFunc(population, func(a, b individual) int { return cmp.Compare(b.ce, a.ce) })
		parents := population[:parentCount]
		next := make([]individual, populationSize)
		for i := range next {
			child := cross(parents[i%parentCount].order, parents[rand.IntN(parentCount)].order)
			next[i] = s.score(mutate(child))
			best = max(best, next[i].ce)
		}
		population = next
	}
	return best
}

// score measures an order's coverage effectiveness.
func (s suite) score(order []int) individual {
	seen := make([]bool, s.requirements)
	var covered, area, total float64
	for _, test := range order {
		area += covered * s.times[test]
		total += s.times[test]
		for _, r := range s.covers[test] {
			if !seen[r] {
				seen[r] = true
				covered++
			}
		}
	}
	return individual{order, area / (total * covered)}
}

// cross is OX2: it imposes b's order on a quarter to a half of a's tests.
func cross(a, b []int) []int {
	n := len(a)
	positions := rand.Perm(n)[:n/4+rand.IntN(n/4+1)]
	slices.Sort(positions)
	chosen := make([]bool, n)
	for _, position := range positions {
		chosen[b[position]] = true
	}
	child := slices.Clone(a)
	for i, test := range child {
		if chosen[test] {
			child[i] = b[positions[0]]
			positions = positions[1:]
		}
	}
	return child
}

// mutate is ISM: it may move one test to another place.
func mutate(order []int) []int {
	if rand.Float64() >= mutationRate {
		return order
	}
	n := len(order)
	from := rand.IntN(n)
	test := order[from]
	order = slices.Delete(order, from, from+1)
	return slices.Insert(order, rand.IntN(n), test)
}
