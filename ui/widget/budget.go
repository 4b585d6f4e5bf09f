package widget

import (
	"cmp"
	"math"
	"sort"
	"strconv"
	"strings"

	"frontload/engine"
	"frontload/ui/view"
)

// BudgetKeys returns the keys that set the budget.
func BudgetKeys(s view.State) []view.Binding {
	untimed := view.If(!s.Timed, "the suite has no times")
	ask := view.Ask{Label: "Budget, such as 30s or 10%", Done: func(text string) view.Command { return typedBudget(s, text) }}
	return []view.Binding{
		{Keys: "[ ]", Label: "[/]", Hint: "budget", Help: "a smaller, a larger time budget", Refusal: untimed,
			Do: func(key int) view.Command { return nextBudget(s, view.Sign(key)) }},
		{Keys: "B", Help: "type a budget, such as 30s or 10%; 0 drops it", Refusal: untimed, Do: view.Send(ask)},
	}
}

// typedBudget reads a length of time, or a percentage of the suite's time.
func typedBudget(s view.State, text string) view.Command {
	text = strings.TrimSpace(text)
	if number, ok := strings.CutSuffix(text, "%"); ok {
		percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil || !(percent >= 0 && percent <= 100) {
			return view.Warn(strconv.Quote(text) + " is not a percentage from 0 to 100")
		}
		return budget(s.Original.Seconds() * percent / 100)
	}
	length, err := engine.ParseDuration(cmp.Or(text, "0"))
	if err != nil {
		return view.Fail(err)
	}
	return budget(length.Seconds())
}

// nextBudget moves the budget to the next round time. Past either end it goes away.
func nextBudget(s view.State, step int) view.Command {
	total := s.Original.Seconds()
	var stops []float64
	for exponent := int(math.Floor(math.Log10(total))) - 4; len(stops) == 0 || stops[len(stops)-1] < total; exponent++ {
		for _, digit := range []float64{1, 2, 3, 5} {
			stops = append(stops, digit*math.Pow10(exponent))
		}
	}
	stops = stops[:sort.SearchFloat64s(stops, total)]
	from := total / 50
	if s.Plan.Limit.Budget != nil {
		from = *s.Plan.Limit.Budget
	}
	i := sort.SearchFloat64s(stops, from*(1+1e-9*float64(step))) + min(step, 0)
	if i < 0 || i >= len(stops) {
		return budget(0)
	}
	return budget(stops[i])
}

func budget(seconds float64) view.Command {
	if seconds <= 0 {
		return view.SetLimit{}
	}
	return view.SetLimit{Budget: &seconds}
}
