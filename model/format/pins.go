package format

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"frontload/model"
)

// pinsVersion is the newest version of the pins file. Version 2 added weights and patterns.
const pinsVersion = 2

// Pins is model.Pins as JSON spells it.
type Pins struct {
	Weights jsonWeights    `json:"weights,omitempty"`
	First   []jsonEntry    `json:"first,omitempty"`
	Last    []jsonEntry    `json:"last,omitempty"`
	At      map[int]jsonID `json:"at,omitempty"`
	Before  []jsonPair     `json:"before,omitempty"`
}

type pinsFile struct {
	Version float64 `json:"version"`
	Pins
}

// ReadPins reads a pins file. If there is none, the error matches fs.ErrNotExist.
func ReadPins(path string) (model.Pins, error) {
	var file pinsFile
	if err := ReadJSON(path, "pins file", pinsVersion, &file); err != nil {
		return model.Pins{}, err
	}
	return file.Model(), nil
}

// WritePins writes a pins file, as WriteFile does. It is version 1 unless it holds weights or
// patterns, so that older releases can still read it.
func WritePins(path string, pins model.Pins) error {
	version := 1.0
	if len(pins.Weights)+len(pins.Patterns) > 0 {
		version = 2
	}
	return WriteJSON(path, pinsFile{version, NewPins(pins)})
}

// NewPins converts pins for writing.
func NewPins(pins model.Pins) Pins {
	p := Pins{
		Weights: jsonWeights(pins.Weights),
		First:   newEntries(pins.Entries(false)),
		Last:    newEntries(pins.Entries(true)),
		At:      map[int]jsonID{},
	}
	for position, id := range pins.At {
		p.At[position] = jsonID(id)
	}
	for _, pair := range pins.Before {
		p.Before = append(p.Before, jsonPair{jsonID(pair[0]), jsonID(pair[1])})
	}
	return p
}

// Model converts pins that were read.
func (p Pins) Model() model.Pins {
	pins := model.Pins{At: map[int]string{}, Weights: model.Weights(p.Weights)}
	for _, entry := range p.First {
		pins.Append(false, entry.model())
	}
	for _, entry := range p.Last {
		pins.Append(true, entry.model())
	}
	for position, id := range p.At {
		pins.At[position] = string(id)
	}
	for _, pair := range p.Before {
		pins.Before = append(pins.Before, [2]string{string(pair[0]), string(pair[1])})
	}
	return pins
}

func newEntries(list []model.Entry) (entries []jsonEntry) {
	for _, e := range list {
		entry := jsonEntry{id: jsonID(e.ID)}
		if e.Pattern != nil {
			entry.pattern = &jsonPattern{e.Pattern.Match, e.Pattern.Why}
		}
		entries = append(entries, entry)
	}
	return entries
}

func (e jsonEntry) model() model.Entry {
	if e.pattern == nil {
		return model.Entry{ID: string(e.id)}
	}
	return model.Entry{Pattern: &model.Pattern{Match: e.pattern.Match, Why: e.pattern.Why}}
}

// A jsonID is a test id, which may be written as a number.
type jsonID string

func (id *jsonID) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, (*string)(id))
	}
	if text[0] < '0' || text[0] > '9' {
		return &badValue{string(text), "a test id in quotes"}
	}
	*id = jsonID(text)
	return nil
}

// A jsonEntry is an id or, where pattern is set, a pattern.
type jsonEntry struct {
	id      jsonID
	pattern *jsonPattern
}

type jsonPattern struct {
	Match string `json:"match"`
	Why   string `json:"why,omitempty"`
}

func (e jsonEntry) MarshalJSON() ([]byte, error) {
	if e.pattern != nil {
		return marshalUnescaped(e.pattern)
	}
	return marshalUnescaped(e.id)
}

func (e *jsonEntry) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return e.id.UnmarshalJSON(text)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&e.pattern) != nil || e.pattern.Match == "" {
		return &badValue{string(text), `a pattern such as {"match": "Slow|_e2e", "why": "needs the network"}`}
	}
	if _, err := (model.Pattern{Match: e.pattern.Match}).Compile(); err != nil {
		return &badValue{string(text), `a regular expression in "match"`}
	}
	return nil
}

// marshalUnescaped leaves <, > and & as they are, because people read and edit the file.
func marshalUnescaped(v any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return text.Bytes(), err
}

// A jsonPair is exactly two ids. A plain array would drop a third without a word.
type jsonPair [2]jsonID

func (p *jsonPair) UnmarshalJSON(text []byte) error {
	var ids []jsonID
	if json.Unmarshal(text, &ids) != nil || len(ids) != 2 {
		return &badValue{string(text), `pairs of ids, as in "before": [["a", "b"]]`}
	}
	*p = jsonPair(ids)
	return nil
}

// jsonWeights are written as an object whose keys are places.
type jsonWeights model.Weights

func (w jsonWeights) MarshalJSON() ([]byte, error) {
	byName := map[string]float64{}
	for place, weight := range w {
		byName[place.String()] = weight
	}
	return marshalUnescaped(byName)
}

func (w *jsonWeights) UnmarshalJSON(text []byte) error {
	var byName map[string]json.RawMessage
	if json.Unmarshal(text, &byName) != nil {
		return &badValue{string(text), `weights such as {"billing": 10, "gen": 0}`}
	}
	*w = jsonWeights{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		key := `"` + name + `"` // by which the error finds its line
		place, err := model.ParsePlace(name)
		if err != nil {
			return &badValue{key, "a folder, a file, or lines such as pay.go:10-25"}
		}
		if _, twice := (*w)[place]; twice {
			return &badValue{key, fmt.Sprintf("one weight for %q", place)}
		}
		var weight *float64
		if json.Unmarshal(byName[name], &weight) != nil || weight == nil || model.CheckWeight(*weight) != nil {
			entry := regexp.MustCompile(regexp.QuoteMeta(key) + `\s*:\s*[^,}\s]*`).Find(text)
			return &badValue{cmp.Or(string(entry), key), fmt.Sprintf("a number from 0 to %.0f as a weight", model.MaxWeight)}
		}
		(*w)[place] = *weight
	}
	return nil
}
