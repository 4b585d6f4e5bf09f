package study

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"frontload/engine"
	"frontload/engine/auto"
	"frontload/engine/catalog"
	"frontload/engine/exact"
)

// exactSteps is how long exact races unless it is given a limit. It may otherwise take hours.
const exactSteps = "200"

// An Entry is a contestant in a race: an algorithm with its settings.
type Entry struct {
	// Label is the entry as ParseEntries reads it, such as "ga:selection=TOU2,population=150".
	Label string
	// given holds the algorithm, and only the settings that the user gave.
	given engine.Settings
}

// NewEntry returns the entry for some settings, labelled with those that are not defaults.
func NewEntry(settings engine.Settings) Entry {
	own := engine.Settings{catalog.Algorithm.Name: settings.Text(catalog.Algorithm)}
	for _, s := range SettingsOf(catalog.Method(settings)) {
		if settings.Text(s) != s.Default {
			own[s.Name] = settings.Text(s)
		}
	}
	return newEntry(own, nil)
}

// newEntry labels an entry with its own settings, and takes the others from shared.
func newEntry(own, shared engine.Settings) Entry {
	m := catalog.Method(own)
	var fields []string
	for _, s := range SettingsOf(m) {
		if value, ok := own[s.Name]; ok {
			fields = append(fields, s.Name+"="+value)
		}
	}
	e := Entry{Label: m.Name, given: engine.Settings{}}
	if len(fields) > 0 {
		e.Label += ":" + strings.Join(fields, ",")
	}
	maps.Copy(e.given, shared)
	maps.Copy(e.given, own)
	return e
}

// Method returns the entry's algorithm.
func (e Entry) Method() *engine.Method { return catalog.Method(e.given) }

// config spells out the entry's settings. A stochastic entry with no stop rule gets the budget of evaluations.
// unlimited says that nothing bounds the time of a run, so that a race should cut it off at Patience.
func (e Entry) config(budget int) (config engine.Settings, unlimited bool) {
	m := e.Method()
	settings := maps.Clone(e.given)
	if !m.Deterministic {
		maps.Copy(settings, budgetRules(e.values, budget))
	}
	unlimited = !settings.Budgeted() && !buildsOneOrder(m) && m != auto.Method
	if unlimited && m == exact.Method {
		settings[engine.Generations.Name] = exactSteps
	}
	config = engine.Settings{catalog.Algorithm.Name: m.Name}
	for _, s := range SettingsOf(m) {
		config[s.Name] = settings.Text(s)
	}
	return config, unlimited
}

// values returns the value that the user gave for a setting, if any.
func (e Entry) values(s *engine.Setting) []string {
	if value, ok := e.given[s.Name]; ok {
		return []string{value}
	}
	return nil
}

// buildsOneOrder reports whether a method is one of the greedy ones.
func buildsOneOrder(m *engine.Method) bool { return m.Deterministic && m != exact.Method }

// ParseEntries reads a list such as "ratio,ga,ga:selection=TOU2,population=150".
// An empty list means every algorithm. Settings that an entry leaves out come from shared.
func ParseEntries(list string, shared engine.Settings) ([]Entry, error) {
	if list == "" {
		list = strings.Join(catalog.Algorithm.Choices, ",")
	}
	var entries []Entry
	for _, fields := range splitEntries(list) {
		own, err := parseEntry(fields)
		if err != nil {
			return nil, err
		}
		e := newEntry(own, shared)
		if !slices.ContainsFunc(entries, func(other Entry) bool { return other.Label == e.Label }) {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// splitEntries returns each entry's algorithm followed by its NAME=VALUE fields.
func splitEntries(list string) (entries [][]string) {
	var fields []string
	for piece := range strings.SplitSeq(list, ",") {
		piece = strings.TrimSpace(piece)
		hasSettings := len(fields) > 1
		switch {
		case hasSettings && strings.IndexAny(piece, "0123456789.") == 0: // the value is a list of numbers
			fields[len(fields)-1] += "," + piece
		case hasSettings && strings.Contains(piece, "=") && !strings.Contains(piece, ":"):
			fields = append(fields, piece)
		default:
			entries = append(entries, nil)
			fields = strings.SplitN(piece, ":", 2)
		}
		entries[len(entries)-1] = fields
	}
	return entries
}

func parseEntry(fields []string) (engine.Settings, error) {
	algorithm, err := catalog.Algorithm.Parse(fields[0])
	if err != nil {
		return nil, err
	}
	own := engine.Settings{catalog.Algorithm.Name: algorithm}
	settings := SettingsOf(MethodNamed(algorithm))
	for _, field := range fields[1:] {
		name, text, _ := strings.Cut(field, "=")
		i := slices.IndexFunc(settings, func(s *engine.Setting) bool { return s.Name == name || column(s) == name })
		if i < 0 {
			var names []string
			for _, s := range settings {
				names = append(names, s.Name)
			}
			return nil, fmt.Errorf("%s has no setting %q; it has %s", algorithm, name, strings.Join(names, ", "))
		}
		own[settings[i].Name], err = settings[i].Parse(text)
		if err != nil {
			return nil, err
		}
	}
	return own, nil
}

// Settings returns the algorithm and the settings that the entry names.
func (e Entry) Settings() engine.Settings { return e.given }
