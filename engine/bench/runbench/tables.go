package main

import (
	"fmt"
	"math"
	"slices"
)

// printTables prints the results as Markdown.
func printTables(subjects []*subject) {
	fmt.Println("| Project | Faults (real) | Stock | `run` | Sooner | Real faults only | One test | Against it |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for _, s := range subjects {
		faults := measured(s.Faults)
		realFaults := slices.DeleteFunc(slices.Clone(faults), func(c *change) bool { return !c.Real })
		fmt.Printf("| %s | %d (%d) | %.2f s | %.2f s | %s | %s | %.2f s | %s |\n", s.Name, len(faults), len(realFaults),
			mean(faults, stockTime), mean(faults, ownTime), sooner(faults), sooner(realFaults),
			mean(faults, func(c *change) float64 { return c.ByName }), againstName(faults))
	}
	fmt.Println("\n| Project | After an edit: stock | `run` | No edit: stock | `run` |")
	fmt.Println("|---|---|---|---|---|")
	for _, s := range subjects {
		unedited := "| |"
		if s.Unedited.Stock > 0 {
			unedited = fmt.Sprintf("%.2f s | %.2f s |", s.Unedited.Stock, s.Unedited.Frontload)
		}
		harmless := measured(s.Edits)
		fmt.Printf("| %s | %.2f s | %.2f s | %s\n", s.Name, mean(harmless, stockTime), mean(harmless, ownTime), unedited)
	}
}

func measured(changes []*change) []*change {
	return slices.DeleteFunc(slices.Clone(changes), func(c *change) bool { return c.Frontload == 0 || c.Stock == 0 })
}

func stockTime(c *change) float64 { return c.Stock }
func ownTime(c *change) float64   { return c.Frontload }

func mean(changes []*change, value func(*change) float64) (sum float64) {
	for _, c := range changes {
		sum += value(c)
	}
	return sum / float64(len(changes))
}

// sooner is the ratio of the mean times.
func sooner(faults []*change) string {
	if len(faults) == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f×", mean(faults, stockTime)/mean(faults, ownTime))
}

// againstName is the geometric mean of the ratios to running only the failing test.
func againstName(faults []*change) string {
	logRatio := func(c *change) float64 { return math.Log(c.Frontload / c.ByName) }
	return fmt.Sprintf("%.2f×", math.Exp(mean(faults, logRatio)))
}
