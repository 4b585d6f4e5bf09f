package live

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/model"
	"frontload/model/format"
)

const (
	runVersion = 1
	runKind    = "frontload run"
)

// A Saved is a run with everything that it needs, so that one file can be handed out.
type Saved struct {
	Run
	Suite *model.Suite
	// Faults may be nil.
	Faults *model.Coverage
	// Loss is what the run had reached, by which a replay can be checked.
	Loss float64
}

type runFile struct {
	Kind       string  `json:"kind"`
	Version    int     `json:"version"`
	Generation int     `json:"generation"`
	Loss       float64 `json:"loss"`
	// The first change is the start, and holds every setting. Each later one holds what differs.
	Changes []changeRecord  `json:"changes"`
	Faults  [][]int32       `json:"faults,omitempty"`
	Suite   json.RawMessage `json:"suite"`
}

type changeRecord struct {
	Generation int               `json:"generation"`
	Note       string            `json:"note,omitempty"`
	Mark       string            `json:"mark,omitempty"`
	Settings   map[string]string `json:"settings,omitempty"`
	Pins       *format.Pins      `json:"pins,omitempty"`
	Adopt      model.Order       `json:"adopt,omitempty"`
}

// Write saves the run.
func (s *Saved) Write(path string) error {
	var suite bytes.Buffer
	if err := format.EncodeSuite(&suite, s.Suite); err != nil {
		return err
	}
	file := runFile{Kind: runKind, Version: runVersion, Generation: s.Generation, Loss: s.Loss, Suite: suite.Bytes()}
	if s.Faults != nil {
		file.Faults = s.Faults.Covers()
	}
	var last Setup
	for i, c := range slices.Concat([]Change{{Setup: s.Start}}, s.Changes) {
		record := changeRecord{c.Generation, c.Note, c.Mark, map[string]string{}, nil, c.Adopt}
		for _, setting := range catalog.WithMetric() {
			if value := c.Settings.Text(setting); i == 0 || value != last.Settings.Text(setting) {
				record.Settings[setting.Name] = value
			}
		}
		if !c.Pins.Equal(last.Pins) {
			record.Pins = new(format.NewPins(c.Pins))
		}
		file.Changes, last = append(file.Changes, record), c.Setup
	}
	return format.WriteFile(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(file) })
}

// IsSaved reports whether path is a file that begins as a saved run does.
func IsSaved(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // reading a pipe would use it up
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	head, err := io.ReadAll(io.LimitReader(f, 128))
	return errors.Join(err, f.Close()) == nil && bytes.Contains(head, []byte(`"`+runKind+`"`))
}

// ReadSaved reads a saved run, and checks that it can be replayed.
func ReadSaved(path string) (*Saved, error) {
	var file runFile
	if err := format.ReadJSON(path, "saved run", runVersion, &file); err != nil {
		return nil, err
	}
	suite, err := format.ParseSuite(path+" (its suite)", file.Suite)
	if err != nil {
		return nil, err
	}
	s := &Saved{Suite: suite, Loss: file.Loss, Run: Run{Generation: file.Generation}}
	if s.Faults, err = faultsOf(file.Faults, len(suite.Tests)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c := Change{Setup: Setup{Settings: version1Defaults}}
	for i, record := range file.Changes {
		if c, err = record.after(c, suite); err != nil {
			return nil, fmt.Errorf("%s: change %d: %w", path, i, err)
		}
		s.Changes = append(s.Changes, c)
	}
	if len(s.Changes) == 0 {
		return nil, fmt.Errorf("%s: the run has no start", path)
	}
	s.Start, s.Changes = s.Changes[0].Setup, s.Changes[1:]
	return s, nil
}

func faultsOf(finds [][]int32, tests int) (*model.Coverage, error) {
	if finds == nil {
		return nil, nil
	}
	all := slices.Concat(finds...)
	if len(finds) != tests || len(all) == 0 || slices.Min(all) < 0 || int(slices.Max(all)) >= len(all) {
		return nil, errors.New("its faults are damaged")
	}
	for i := range finds {
		slices.Sort(finds[i])
		finds[i] = slices.Compact(finds[i])
	}
	return model.NewCoverage(finds, int(slices.Max(all))+1), nil
}

// after returns the change that the record makes to the one before it.
func (r changeRecord) after(last Change, suite *model.Suite) (Change, error) {
	c := Change{r.Generation, r.Note, r.Mark, last.Setup, r.Adopt}
	known := catalog.WithMetric()
	for name, text := range r.Settings {
		i := slices.IndexFunc(known, func(s *engine.Setting) bool { return s.Name == name })
		if i < 0 {
			return c, fmt.Errorf("there is no setting %q", name)
		}
		value, err := known[i].Parse(text)
		if err != nil {
			return c, err
		}
		c.Settings = c.Settings.With(known[i], value)
	}
	if r.Pins != nil {
		c.Pins = r.Pins.Model()
		if _, _, err := c.Pins.Resolve(suite); err != nil {
			return c, err
		}
	}
	if c.Adopt != nil && !c.Adopt.Whole(len(suite.Tests)) {
		return c, errors.New("its order does not hold each test once")
	}
	return c, nil
}
