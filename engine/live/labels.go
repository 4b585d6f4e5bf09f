package live

import (
	"fmt"
	"slices"
	"strings"

	"frontload/engine"
	"frontload/engine/catalog"
)

// Labels names each of some branches by what sets it apart from the others, as in "TOU4, elites 0".
// A single branch has no label.
func Labels(runs []Run) []string {
	labels := make([]string, len(runs))
	if len(runs) == 1 {
		return labels
	}
	for i, run := range runs {
		parts := settingsThatDiffer(run, runs)
		if slices.ContainsFunc(runs, func(other Run) bool { return !other.Setup().Pins.Equal(run.Setup().Pins) }) {
			parts = append(parts, describePins(run))
		}
		if seeded(run) && slices.ContainsFunc(runs, func(other Run) bool { return !seeded(other) }) {
			parts = append(parts, "seeded")
		}
		labels[i] = strings.Join(parts, ", ")
	}
	// Branches that end alike may still have got there by different ways.
	plain := slices.Clone(labels)
	for i, run := range runs {
		switch {
		case plain[i] != "" && slices.Index(plain, plain[i]) == i:
		case i == 0:
			labels[i] = "original"
		default:
			labels[i] = strings.TrimPrefix(fmt.Sprintf("%s, forked at %d", plain[i], run.ForkedAt), ", ")
		}
	}
	return labels
}

// settingsThatDiffer lists the settings of a run that another run uses too, with another value.
func settingsThatDiffer(run Run, all []Run) (parts []string) {
	own := run.Setup().Settings
	for _, setting := range settingsInUse(own) {
		differs := func(other Run) bool {
			theirs := other.Setup().Settings
			return theirs.Text(setting) != own.Text(setting) && slices.Contains(settingsInUse(theirs), setting)
		}
		switch {
		case !slices.ContainsFunc(all, differs):
		case setting.Numeric:
			parts = append(parts, setting.Name+" "+own.Text(setting))
		default:
			parts = append(parts, own.Text(setting))
		}
	}
	return parts
}

func settingsInUse(s engine.Settings) []*engine.Setting {
	return slices.Concat([]*engine.Setting{catalog.Algorithm, catalog.Metric}, catalog.Method(s).Settings, engine.Common)
}

func describePins(run Run) string {
	pins := run.Setup().Pins
	count := func(n int, noun string) string {
		if n == 1 {
			return "1 " + noun
		}
		return fmt.Sprintf("%d %ss", n, noun)
	}
	weights := len(pins.Weights)
	switch {
	case pins.Len() == 0:
		return "no pins"
	case weights == 0:
		return count(pins.Len(), "pin")
	case weights == pins.Len():
		return count(weights, "weight")
	}
	return count(pins.Len()-weights, "pin") + ", " + count(weights, "weight")
}

func seeded(run Run) bool {
	return slices.ContainsFunc(run.Changes, func(c Change) bool { return c.Adopt != nil })
}
