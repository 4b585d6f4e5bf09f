package chart

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"frontload/ui/theme"
)

func labels(ticks []tick) (all []string) {
	for _, t := range ticks {
		all = append(all, t.label)
	}
	return all
}

func TestTicksAreRound(t *testing.T) {
	for want, axis := range map[string]Axis{
		"0 50 100 150":            {To: 157, Label: CountLabel},
		"100 1k 10k 100k":         {From: 19, To: 350_000, Log: true, Label: CountLabel},
		"0.800 0.950 0.988 0.991": LossAxis(0.0084, 0.6874),
	} {
		if got := strings.Join(labels(axis.ticks(4)), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPercentagesAreEvenlySpaced(t *testing.T) {
	for height := 4; height < 60; height++ {
		var rows, gaps []int
		for y, line := range (Plot{X: Axis{To: 1}, Y: Axis{To: 1, Label: PercentLabel}}).Render(40, height) {
			if strings.Contains(line, "%") {
				rows = append(rows, y)
			}
		}
		for i := 1; i < len(rows); i++ {
			gaps = append(gaps, rows[i]-rows[i-1])
		}
		if len(slices.Compact(gaps)) != 1 {
			t.Errorf("at height %d the labels are on rows %v", height, rows)
		}
	}
}

func TestChartsTakeAnySizeAndAnyValues(t *testing.T) {
	number := rapid.OneOf(rapid.Float64Range(-2, 2), rapid.Float64(),
		rapid.SampledFrom([]float64{0, 1, math.NaN(), math.Inf(1)}))
	axis := rapid.Custom(func(t *rapid.T) Axis {
		return Axis{From: number.Draw(t, "from"), To: number.Draw(t, "to"), Log: rapid.Bool().Draw(t, "log")}
	})
	points := rapid.SliceOf(rapid.Custom(func(t *rapid.T) Point { return Point{number.Draw(t, "x"), number.Draw(t, "y")} }))
	rapid.Check(t, func(t *rapid.T) {
		marks := []Mark{{Name: "mark", Value: "1", At: number.Draw(t, "at")}}
		plot := Plot{
			X: axis.Draw(t, "X"), Y: axis.Draw(t, "Y"), Levels: marks, Rules: marks, Marks: marks,
			Bands:  []Band{{Name: "band", Low: points.Draw(t, "low"), High: points.Draw(t, "high")}},
			Series: []Series{{Name: "line", Style: theme.Best, Points: points.Draw(t, "line"), Shaded: true}},
		}
		histogram := Histogram{X: plot.X, Values: rapid.SliceOf(number).Draw(t, "values")}
		width, height := rapid.IntRange(-1, 60).Draw(t, "width"), rapid.IntRange(-1, 20).Draw(t, "height")
		for _, lines := range [][]string{plot.Render(width, height), histogram.Render(width, height)} {
			wrong := func(line string) bool { return ansi.StringWidth(line) != max(0, width) }
			if len(lines) != max(0, height) || slices.ContainsFunc(lines, wrong) {
				t.Fatalf("not %d×%d:\n%s", width, height, strings.Join(lines, "\n"))
			}
		}
	})
}
