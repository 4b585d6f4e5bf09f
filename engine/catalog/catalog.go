// Package catalog is the table of algorithms.
package catalog

import (
	"slices"

	"frontload/engine"
	"frontload/engine/auto"
	"frontload/engine/exact"
	"frontload/engine/genetic"
	"frontload/engine/grasp"
	"frontload/engine/greedy"
	"frontload/engine/local"
)

// Methods lists every algorithm, in the order in which they are shown.
var Methods = []*engine.Method{
	auto.Method,
	genetic.Method,
	grasp.Reactive,
	grasp.Plain,
	local.Anneal,
	local.Climb,
	local.Random,
	greedy.Total,
	greedy.Additional,
	greedy.Ratio,
	exact.Method,
}

// Algorithm is the setting that names the method.
var Algorithm = func() *engine.Setting {
	var names []string
	for _, m := range Methods {
		names = append(names, m.Name)
	}
	s := engine.Choice("algorithm", "how to search", names[0], names...)
	s.Explain = func(name string) string { return Methods[slices.Index(names, name)].Meaning }
	return s
}()

// Method returns the method that the settings name.
func Method(s engine.Settings) *engine.Method {
	return Methods[slices.Index(Algorithm.Choices, s.Text(Algorithm))]
}

// Settings lists every setting once: the algorithm, the methods' own, then the common ones.
func Settings() []*engine.Setting {
	all := []*engine.Setting{Algorithm}
	for _, m := range Methods {
		for _, s := range m.Settings {
			if !slices.Contains(all, s) {
				all = append(all, s)
			}
		}
	}
	return append(all, engine.Common...)
}
