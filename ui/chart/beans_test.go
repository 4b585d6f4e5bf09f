package chart

import (
	"regexp"
	"strings"
	"testing"

	"frontload/ui/theme"
)

func TestBeansShowShapeMeanAndOverallMean(t *testing.T) {
	beans := NewBeans([]Bean{
		{Name: "two peaks", Values: []float64{0, 1, 1, 1, 2, 18, 19, 19, 19, 20}},
		{Name: "tight", Values: []float64{14, 15, 15, 15, 15, 15, 15, 15, 15, 16}},
		{Name: "same", Values: []float64{4, 4, 4}},
		{Name: "none"},
	}, func(low, high float64) Axis { return Axis{From: low, To: high} })
	const want = `
two peaks ▇▇▇▇▆▆▅▄▃▃▂▂▁▁▁┃▁┆▁▂▂▃▃▄▅▆▆▇▇▇▇
tight     · · · · · · · · ·┆▅▆▆▇▇┃▇▇▆▅▄▄
same      · · · ┃          ┆
none                       ┆
`
	got := "\n" + (theme.Theme{}).Finish(beans.Render(41, 5))
	axis, ok := strings.CutPrefix(regexp.MustCompile(" +\n").ReplaceAllString(got, "\n"), want)
	if !ok || !regexp.MustCompile("^ {10}0 .* 20$").MatchString(axis) {
		t.Errorf("got%s", got)
	}
}

func TestBeansOfIdenticalValuesOrNone(t *testing.T) {
	for _, values := range [][]float64{nil, {0}, {0, 0}, {0.0097, 0.0097}} {
		got := (theme.Theme{}).Finish(NewBeans([]Bean{{Name: "a", Values: values}}, LossAxis).Render(30, 3))
		if strings.Contains(got, "NaN") || strings.Contains(got, "┃") != (values != nil) {
			t.Errorf("%v:\n%s", values, got)
		}
	}
}
