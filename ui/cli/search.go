package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/plan"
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
		switch {
		case s.Numeric:
			kind = "N"
		case s == catalog.Metric:
			value = "" // the plan chooses it
			usage += " (default: risk to order a collected project or with --history, else ce)"
		default:
			usage += ": " + s.Range
		}
		if owners(s) != "" {
			usage = owners(s) + ": " + usage
		}
		f.given[s] = &value
		cmd.Flags().Var(textFlag{&value, kind}, s.Name, usage)
		completions := cobra.FixedCompletions(s.Choices, cobra.ShellCompDirectiveNoFileComp)
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(s.Name, completions))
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
			settings[s.Name] = value
			if owners(s) != "" {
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
	m := catalog.Method(settings)
	if foreign(m) >= 0 {
		say(cmd, "--%s has no effect on %s", own[foreign(m)].Name, m.Name)
	}
	return settings, nil
}

// solvePlan runs a plan's search to its end, with progress on a terminal. After a signal it
// returns the best order so far.
func solvePlan(cmd *cobra.Command, p *plan.Plan) (*plan.Result, error) {
	line := newProgress(cmd)
	defer line.clear()
	return p.Solve(cmd.Context(), func(search *engine.Search) {
		line.update(func() string {
			return fmt.Sprintf("%s · gen %s · %s %s · Ctrl+C keeps the best so far", search.Method.Name,
				theme.Count(search.Generation), scoreName(p), theme.Score(search.Progress().Loss))
		})
	})
}
