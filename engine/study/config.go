package study

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/local"
)

// A configuration is an engine.Settings that names an algorithm and spells out each of its settings but the seed.

// StopRules lists the settings that end a search.
var StopRules = []*engine.Setting{
	engine.Evaluations, engine.Generations, engine.TimeLimit, engine.Target, engine.Stagnancy,
}

// SettingsOf lists the settings that make up a configuration of a method.
func SettingsOf(m *engine.Method) []*engine.Setting {
	all := slices.Concat(m.Settings, engine.Common)
	return slices.DeleteFunc(all, func(s *engine.Setting) bool { return s == engine.Seed })
}

// MethodNamed returns the method for a value of catalog.Algorithm.
func MethodNamed(name string) *engine.Method {
	return catalog.Method(engine.Settings{catalog.Algorithm.Name: name})
}

// Deterministic reports whether a configuration gives the same result for every seed.
func Deterministic(config engine.Settings) bool { return catalog.Method(config).Deterministic }

// sinceVersion1 holds the settings that the first results tables lack, each with the value that their runs had.
var sinceVersion1 = engine.Settings{engine.Evaluations.Name: "0", local.Start.Name: "random"}

// Key spells a configuration in one way. The seeds of a study come from it, so it leaves out the values of
// sinceVersion1: a study then has the seeds that it had before there were such settings.
func Key(config engine.Settings) string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(config)) {
		if config[name] != sinceVersion1[name] {
			b.WriteString(name + "=" + config[name] + " ")
		}
	}
	return b.String()
}

// off reports whether a value turns a stop rule off.
func off(value string) bool { return value == "0" || value == "0s" }

// Flags spells a configuration as the arguments of `order`. It gives every setting, so that it means the same
// under other defaults, but for the stop rules that are off unless they are set.
func Flags(config engine.Settings) []string {
	flags := []string{"--" + catalog.Algorithm.Name, config.Text(catalog.Algorithm)}
	for _, s := range SettingsOf(catalog.Method(config)) {
		value := config.Text(s)
		if !off(value) || !slices.Contains(engine.Common, s) {
			flags = append(flags, "--"+s.Name, value)
		}
	}
	return flags
}

// DefaultBudget returns how many evaluations a run has when no stop rule is given. An evaluation takes longer
// the more tests there are, so large suites get fewer, and a run stays at a second or two.
func DefaultBudget(subjects []Subject) int {
	const testEvaluations = 20_000_000
	tests := 0
	for _, s := range subjects {
		tests = max(tests, s.Problem.Tests())
	}
	for _, budget := range []int{10_000, 5_000, 2_000} {
		if budget*tests <= testEvaluations {
			return budget
		}
	}
	return 1_000
}

// budgetRules returns the stop rules to add to those given, so that runs spend the same unless the user has said
// otherwise. given returns the values that the user gave for a setting.
func budgetRules(given func(*engine.Setting) []string, budget int) engine.Settings {
	isSet := func(s *engine.Setting) bool {
		return slices.ContainsFunc(given(s), func(value string) bool { return !off(value) })
	}
	rules := engine.Settings{}
	switch {
	case isSet(engine.Evaluations):
	case len(given(engine.Evaluations)) > 0, slices.ContainsFunc(StopRules, isSet):
		return nil
	default:
		rules[engine.Evaluations.Name] = strconv.Itoa(budget)
	}
	if len(given(engine.Stagnancy)) == 0 { // it would end some runs before their budget is spent
		rules[engine.Stagnancy.Name] = "0"
	}
	return rules
}

// Validate says whether a run of a configuration would fail, or never end, on any of the subjects.
func Validate(subjects []Subject, config engine.Settings) error {
	m := catalog.Method(config)
	if m.Endless(config) {
		return fmt.Errorf("%s would never stop with stagnancy 0; set evaluations, generations or time-limit too", m.Name)
	}
	for _, subject := range subjects {
		if err := catalog.Check(subject.Problem, config); err != nil {
			return err
		}
	}
	return nil
}

// validateAll refuses, before any run, too many runs and those that Validate refuses.
func validateAll(subjects []Subject, configs []engine.Settings, trials int) error {
	runs := float64(len(subjects)) * float64(len(configs)) * float64(trials)
	if runs > MaxRuns {
		return fmt.Errorf("%.0f runs are more than the limit of %d; use fewer trials or settings", runs, MaxRuns)
	}
	for _, config := range configs {
		if err := Validate(subjects, config); err != nil {
			return err
		}
	}
	return nil
}
