package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/model"
	"frontload/ui/theme"
)

// searchFlags has a flag for every setting.
type searchFlags struct {
	given  map[*engine.Setting]*string
	preset *engine.Method
}

// declare adds the flags. preset is the method to use when they name none.
func (f *searchFlags) declare(cmd *cobra.Command, preset *engine.Method) {
	f.given, f.preset = map[*engine.Setting]*string{}, preset
	cmd.Flags().SortFlags = false
	for _, s := range catalog.WithMetric() {
		value, kind := s.Default, "VALUE"
		if s == catalog.Algorithm {
			value = preset.Name
		}
		usage := s.Meaning
		if s.Numeric {
			kind = "N"
		} else if s != catalog.Metric {
			usage += ": " + s.Range
		}
		if owners := owners(s); owners != "" {
			usage = owners + ": " + usage
		}
		f.given[s] = &value
		cmd.Flags().Var(textFlag{&value, kind}, s.Name, usage)
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(s.Name, cobra.FixedCompletions(s.Choices, cobra.ShellCompDirectiveNoFileComp)))
	}
}

// owners names the methods that have a setting of their own.
func owners(s *engine.Setting) (names string) {
	for _, m := range catalog.Methods {
		if slices.Contains(m.Settings, s) {
			if names != "" {
				names += ", "
			}
			names += m.Name
		}
	}
	return names
}

// A textFlag is a string flag that help shows as the given kind of value.
type textFlag struct {
	value *string
	kind  string
}

func (t textFlag) String() string { return *t.value }
func (t textFlag) Type() string   { return t.kind }
func (t textFlag) Set(text string) error {
	*t.value = text
	return nil
}

// settings returns the flags that were given, and the algorithm. Without --algorithm,
// a flag such as --crossover chooses the algorithm that it belongs to.
func (f *searchFlags) settings(cmd *cobra.Command) (engine.Settings, error) {
	settings := engine.Settings{}
	var own []*engine.Setting
	for _, s := range catalog.WithMetric() {
		if cmd.Flags().Changed(s.Name) {
			value, err := s.Parse(*f.given[s])
			if err != nil {
				return nil, fmt.Errorf("--%w", err)
			}
			if settings[s.Name] = value; owners(s) != "" {
				own = append(own, s)
			}
		}
	}
	foreign := func(m *engine.Method) int {
		return slices.IndexFunc(own, func(s *engine.Setting) bool { return !slices.Contains(m.Settings, s) })
	}
	if !cmd.Flags().Changed(catalog.Algorithm.Name) {
		candidates := append([]*engine.Method{f.preset}, catalog.Methods...)
		i := slices.IndexFunc(candidates, func(m *engine.Method) bool { return foreign(m) < 0 })
		settings[catalog.Algorithm.Name] = candidates[max(i, 0)].Name
	}
	if m := catalog.Method(settings); foreign(m) >= 0 {
		say(cmd, "--%s has no effect on %s", own[foreign(m)].Name, m.Name)
	}
	return settings, nil
}

// solve runs a search to its end, with progress on a terminal. After a signal it holds the best order so far.
func solve(cmd *cobra.Command, p *model.Problem, settings engine.Settings) (*engine.Search, error) {
	line := newProgress(cmd)
	defer line.clear()
	return engine.Solve(cmd.Context(), catalog.Method(settings), p, settings, func(search *engine.Search) {
		line.update(func() string {
			return fmt.Sprintf("%s · gen %s · %s %s · Ctrl+C keeps the best so far", search.Method.Name,
				theme.Count(search.Generation), catalog.MetricName(settings), theme.Score(search.Progress().Loss))
		})
	})
}

// A budgetFlag is --budget.
type budgetFlag struct {
	seconds float64
	set     bool
}

func (b *budgetFlag) Type() string { return "TIME" }

func (b *budgetFlag) String() string {
	if !b.set {
		return ""
	}
	return theme.Seconds(b.seconds)
}

func (b *budgetFlag) Set(text string) error {
	d, err := engine.ParseDuration(text)
	b.seconds, b.set = d.Seconds(), true
	return err
}

// keep returns the prefix of order that fits in the budget.
func (b *budgetFlag) keep(s *model.Suite, order model.Order) model.Order {
	if !b.set {
		return order
	}
	return s.Within(order, b.seconds)
}
