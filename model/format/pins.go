package format

import (
	"encoding/json"

	"frontload/model"
)

const pinsVersion = 1

// Pins is model.Pins as JSON spells it.
type Pins struct {
	First  []jsonID       `json:"first,omitempty"`
	Last   []jsonID       `json:"last,omitempty"`
	At     map[int]jsonID `json:"at,omitempty"`
	Before []jsonPair     `json:"before,omitempty"`
}

type pinsFile struct {
	Version int `json:"version"`
	Pins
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

func convertIDs[To, From ~string](from []From) (to []To) {
	for _, id := range from {
		to = append(to, To(id))
	}
	return to
}

// NewPins converts pins for writing.
func NewPins(pins model.Pins) Pins {
	p := Pins{First: convertIDs[jsonID](pins.First), Last: convertIDs[jsonID](pins.Last), At: map[int]jsonID{}}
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
	pins := model.Pins{First: convertIDs[string](p.First), Last: convertIDs[string](p.Last), At: map[int]string{}}
	for position, id := range p.At {
		pins.At[position] = string(id)
	}
	for _, pair := range p.Before {
		pins.Before = append(pins.Before, [2]string{string(pair[0]), string(pair[1])})
	}
	return pins
}

// ReadPins reads a pins file. If there is none, the error matches fs.ErrNotExist.
func ReadPins(path string) (model.Pins, error) {
	var file pinsFile
	if err := ReadJSON(path, "pins file", pinsVersion, &file); err != nil {
		return model.Pins{}, err
	}
	return file.Model(), nil
}

// WritePins writes a pins file, as WriteFile does.
func WritePins(path string, pins model.Pins) error {
	return WriteJSON(path, pinsFile{pinsVersion, NewPins(pins)})
}
