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
	Label  string
	Config engine.Settings
	// open says that Patience applies.
	open bool
}

// NewEntry returns the entry for some settings, labelled with those that are not defaults.
func NewEntry(settings engine.Settings) Entry {
	own := engine.Settings{catalog.Algorithm.Name: settings.Text(catalog.Algorithm)}
	for _, s := range settingsOf(catalog.Method(settings)) {
		if value := settings.Text(s); value != s.Default {
			own[s.Name] = value
		}
	}
	return newEntry(own, nil)
}

// newEntry labels an entry with its own settings, and takes the others from shared.
func newEntry(own, shared engine.Settings) Entry {
	m := catalog.Method(own)
	e, separator := Entry{Label: m.Name, Config: maps.Clone(own)}, ":"
	for _, s := range settingsOf(m) {
		if value, ok := own[s.Name]; ok {
			e.Label, separator = e.Label+separator+s.Name+"="+value, ","
		} else {
			e.Config[s.Name] = shared.Text(s)
		}
	}
	limited := e.Config.Int(engine.Generations) > 0 || e.Config.Duration(engine.TimeLimit) > 0
	if e.open = !limited && !greedy(m) && m != auto.Method; e.open && m == exact.Method {
		e.Config[engine.Generations.Name] = exactSteps
	}
	return e
}

// greedy reports whether a method builds one order and is done.
func greedy(m *engine.Method) bool { return m.Deterministic && m != exact.Method }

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
		switch last := len(fields) - 1; {
		case last > 0 && strings.IndexAny(piece, "0123456789.") == 0: // the value is a list of numbers
			fields[last] += "," + piece
		case last > 0 && strings.Contains(piece, "=") && !strings.Contains(piece, ":"):
			fields = append(fields, piece)
		default:
			entries, fields = append(entries, nil), strings.SplitN(piece, ":", 2)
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
	own, settings := engine.Settings{catalog.Algorithm.Name: algorithm}, settingsOf(methodNamed(algorithm))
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
		if own[settings[i].Name], err = settings[i].Parse(text); err != nil {
			return nil, err
		}
	}
	return own, nil
}
