package study

import (
	"encoding/binary"
	"math"
	"slices"

	"frontload/engine"
	"frontload/engine/catalog"
)

// This file tests whether a factor has an effect, and which of its levels are worse than the best.

// stratify numbers the configurations, for each factor, by their levels of all the other factors.
func stratify(factors []*Factor) {
	var key []byte
	for _, f := range factors {
		numbers := map[string]int32{}
		f.stratum = make([]int32, len(f.level))
		for config := range f.level {
			key = key[:0]
			for _, other := range factors {
				// Algorithms differ in which settings they have, so only the common ones can be held equal.
				ownSetting := f.Setting == catalog.Algorithm && other.conditional()
				if other != f && !ownSetting {
					key = binary.AppendVarint(key, int64(other.level[config]))
				}
			}
			number, ok := numbers[string(key)]
			if !ok {
				number = int32(len(numbers))
				numbers[string(key)] = number
			}
			f.stratum[config] = number
		}
	}
}

// conditional reports whether the factor is a setting that only some algorithms have.
func (f *Factor) conditional() bool { return !slices.Contains(engine.Common, f.Setting) }

// blocks arranges some runs for a test of the factor. A full grid has runs that differ in this factor alone, and each
// set of those is a block. A thin sample of a grid has few, so it falls back on configurationBlock.
func (f *Factor) blocks(runs []Run) []block {
	type key struct{ suite, stratum int32 }
	index := map[key]int{}
	var blocks []block
	total := 0
	for _, run := range runs {
		if f.level[run.Config] < 0 {
			continue
		}
		k := key{run.Suite, f.stratum[run.Config]}
		if _, ok := index[k]; !ok {
			index[k] = len(blocks)
			blocks = append(blocks, block{})
		}
		blocks[index[k]].add(f.level[run.Config], settled(run.Score))
		total++
	}
	compared := 0
	for _, b := range blocks {
		if b.varies() {
			compared += len(b.scores)
		}
	}
	if 2*compared > total {
		return blocks
	}
	return []block{f.configurationBlock(runs)}
}

// configurationBlock has one score for each configuration: the mean rank of its runs within their suites. Its runs
// share all their other settings, so they are one piece of evidence about this factor, however many there are.
func (f *Factor) configurationBlock(runs []Run) (b block) {
	sums := make([]float64, len(f.level))
	counts := make([]float64, len(f.level))
	for _, suiteRuns := range bySuite(runs) {
		var all Group
		for _, run := range suiteRuns {
			all.add(run)
		}
		ranks, _ := midranks(all.Scores)
		for i, run := range suiteRuns {
			sums[run.Config] += ranks[i] / float64(len(ranks)+1)
			counts[run.Config]++
		}
	}
	for config, level := range f.level {
		if level >= 0 && counts[config] > 0 {
			b.add(level, settled(sums[config]/counts[config]))
		}
	}
	return b
}

// p returns the chance that the factor's levels would differ so much by luck in some blocks.
func (f *Factor) p(blocks []block) float64 {
	const mostTestable = 200 // the test takes time cubic in the number of levels
	if len(f.Levels) > mostTestable {
		return 1
	}
	return newRankSums(len(f.Levels), blocks).p()
}

// testFactors fills in each factor's P, Best and Worse.
func (a *Analysis) testFactors() {
	blocks := make([][]block, len(a.Factors))
	p := make([]float64, len(a.Factors))
	for i, f := range a.Factors {
		blocks[i] = f.blocks(a.independent)
		p[i] = f.p(blocks[i])
	}
	for i, corrected := range Holm(p) {
		f := a.Factors[i]
		f.P = corrected
		highest := math.Inf(-1)
		for level := range f.Levels {
			mean := a.Score(f, level).Mean
			if mean > highest {
				f.Best, highest = level, mean
			}
		}
		if f.Detected() && f.Best >= 0 {
			f.markWorse(blocks[i])
		}
	}
}

func (f *Factor) markWorse(blocks []block) {
	p := holmPairs(len(f.Levels), f.Best, func(i, j int) float64 { return pairSums(blocks, i, j).p() })
	for level := range f.Levels {
		f.Worse[level] = p[level] < Significance && pairSums(blocks, level, f.Best).excess[0] < 0
	}
}
