package study

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"frontload/engine"
)

// factorial returns, in R's terms,
//
//	g <- expand.grid(selection=c("ROU","TRU40","TOU2","TOU5"), crossover=c("CX","OX2","PMX"),
//	                 population=c(75,150,225), rate=c(0.1,0.33,0.67))
//	i <- seq_len(nrow(g)); s <- as.integer(g$selection); k <- as.integer(g$crossover)
//	g$ce <- 0.9 + c(0.02,0.05,0,0.04)[s] + c(0,0.02,0.01)[k]*(s %% 2) + g$population/10000*(s>2) + g$rate/40 + sin(i*i)/100
func factorial() Results {
	r := Results{Metric: "ce", Suites: []string{"g"}}
	for i := range 108 {
		s, k := i%4, i/4%3
		population, rate := []float64{75, 150, 225}[i/12%3], []float64{0.1, 0.33, 0.67}[i/36]
		r.Configs = append(r.Configs, engine.Settings{
			"algorithm": "ga", "selection": []string{"ROU", "TRU40", "TOU2", "TOU5"}[s],
			"crossover":  []string{"CX", "OX2", "PMX"}[k],
			"population": fmt.Sprint(population), "mutation-rate": fmt.Sprint(rate), "elites": "0",
		})
		ce := 0.9 + []float64{0.02, 0.05, 0, 0.04}[s] + []float64{0, 0.02, 0.01}[k]*float64((s+1)%2) +
			population/10000*float64(s/2) + rate/40 + math.Sin(float64((i+1)*(i+1)))/100
		r.Runs = append(r.Runs, Run{Config: int32(i), Score: ce})
	}
	return r
}

func outline(n *Node, indent string) string {
	if n == nil {
		return ""
	}
	return fmt.Sprintf("%s%s %d %.9f %.9f\n", indent, n.Rule, n.Runs, n.Deviance, n.Mean) +
		outline(n.Left, indent+"  ") + outline(n.Right, indent+"  ")
}

// library(tree); print(tree(ce ~ ., g), digits=9), with tree 1.0.45.
func TestTreeEqualsR(t *testing.T) {
	const want = ` 108 0.030506021 0.949423533
  selection: ROU TOU2 54 0.008254670 0.937677213
    crossover: CX 18 0.001501241 0.926729562
      mutation-rate < 0.5 12 0.000816404 0.923194016
      mutation-rate > 0.5 6 0.000234834 0.933800654
    crossover: OX2 PMX 36 0.003517450 0.943151039
      mutation-rate < 0.215 12 0.000567922 0.935790607
      mutation-rate > 0.215 24 0.001974361 0.946831255
        crossover: PMX 12 0.001321998 0.942574474
        crossover: OX2 12 0.000217478 0.951088036
  selection: TRU40 TOU5 54 0.007349941 0.961169852
    mutation-rate < 0.5 36 0.003123600 0.955776848
      population < 112.5 12 0.000382174 0.949087349
      population > 112.5 24 0.001935937 0.959121597
        mutation-rate < 0.215 12 0.000819977 0.955381388
        mutation-rate > 0.215 12 0.000780220 0.962861806
    mutation-rate > 0.5 18 0.001085216 0.971955860
`
	got := outline(factorial().Analyse().Findings[0].Tree, "")
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// anova(lm(ce ~ selection, g)) gives selection a sum of squares of 0.0153290424685835.
func TestAnalysisRanksFactorsAndPicksALeaderThatAgrees(t *testing.T) {
	a := factorial().Analyse()
	top := a.Factors[0]
	if len(a.Factors) != 4 || top.Setting.Name != "selection" ||
		!near(top.Share, 0.0153290424685835/0.0305060208, 1e-7) {
		t.Errorf("%d factors, led by %s with %v", len(a.Factors), top.Setting.Name, top.Share)
	}
	best := a.Leader()
	if !slices.Contains([]string{"TRU40", "TOU5"}, best["selection"]) || best["mutation-rate"] != "0.67" ||
		best["population"] != "225" || best["elites"] != "0" {
		t.Errorf("best is %v", best)
	}
}

func TestScoresThatDifferOnlyByRoundingGrowNoTree(t *testing.T) {
	r := factorial()
	for i := range r.Runs {
		r.Runs[i].Score = 0.9903 + float64(i%2)*2e-16
	}
	a := r.Analyse()
	if a.Findings[0].Tree.Factor != nil || a.Factors[0].Share != 0 {
		t.Errorf("got\n%s", outline(a.Findings[0].Tree, ""))
	}
}

func TestTreeSplitsAlgorithmsBeforeTheirOwnSettings(t *testing.T) {
	r := factorial()
	r.Configs = append(r.Configs, engine.Settings{"algorithm": "ratio"})
	for range 20 {
		r.Runs = append(r.Runs, Run{Config: 108, Score: 0.999})
	}
	a := r.Analyse()
	f := a.Findings[0]
	if f.Tree.Right.Rule != "algorithm: ratio" || f.Tree.Left.Factor.Setting.Name != "selection" ||
		Key(a.Leader()) != "algorithm=ratio " {
		t.Errorf("best is %v in\n%s", a.Leader(), outline(f.Tree, ""))
	}
}
