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
	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/format"
)

const (
	runVersion = 2
	runKind    = "frontload run"
)

// A Saved is the branches of a live search with everything that they need, so that one file can be handed out.
type Saved struct {
	Branches []Run
	// Current is the index of the branch to show, and Rewound how many generations before its end.
	Current, Rewound int
	// Loss, if set, is what that branch had reached at its end, by which a replay can be checked.
	Loss float64
}

// Save returns the snapshot's branches, each to its end.
func (s *Snapshot) Save() *Saved {
	saved := &Saved{Branches: s.Runs(), Current: s.Branch, Rewound: s.Run.Generation - s.Generation}
	points := slices.Concat(s.History, s.Future)
	end := points[len(points)-1]
	if end.moment() == (moment{s.Run.Generation, len(s.Run.Changes)}) && end.Best > 0 {
		saved.Loss = end.Best
	}
	return saved
}

// Plan returns the plan that holds at the end of the current branch.
func (s *Saved) Plan() *plan.Plan { return s.Branches[s.Current].Setup().plan }

// Matches reports whether a replay has reached what the run had, as far as the file says.
func (s *Saved) Matches(replayed *Snapshot) bool {
	loss := replayed.Save().Loss
	return s.Loss == 0 || loss == 0 || !engine.Better(loss, s.Loss) && !engine.Better(s.Loss, loss)
}

type runFile struct {
	Kind    string `json:"kind"`
	Version int    `json:"version"`
	// Version 1 has one branch, which is written here. It has no other keys but loss, faults and suite.
	branchRecord
	Loss     float64        `json:"loss,omitempty"`
	Branches []branchRecord `json:"branches,omitempty"`
	Current  int            `json:"current,omitempty"`
	Rewound  int            `json:"rewound,omitempty"`
	Evidence plan.Evidence  `json:"evidence,omitzero"`
	Faults   [][]int32      `json:"faults,omitempty"`
	Listed   map[int][]byte `json:"listed,omitempty"`
	// NoCoverage says that the suite has only times. A suite file must cover something, so its first
	// test is then written as covering one requirement, which is dropped again on reading.
	NoCoverage bool            `json:"no_coverage,omitempty"`
	Suite      json.RawMessage `json:"suite"`
}

type branchRecord struct {
	Generation int `json:"generation,omitempty"`
	ForkedAt   int `json:"forked_at,omitempty"`
	// The first change is the start, and holds every setting. Each later one holds what differs.
	Changes []changeRecord `json:"changes,omitempty"`
}

type changeRecord struct {
	Generation         int               `json:"generation"`
	Note               string            `json:"note,omitempty"`
	Mark               string            `json:"mark,omitempty"`
	Settings           map[string]string `json:"settings,omitempty"`
	Pins               *format.Pins      `json:"pins,omitempty"`
	Adopt              model.Order       `json:"adopt,omitempty"`
	IgnoreDependencies bool              `json:"ignore_dependencies,omitempty"`
}

// Write saves the run.
func (s *Saved) Write(path string) error {
	p := s.Plan()
	suite := *p.Suite
	if !p.HasCoverage() {
		suite.Requirements, suite.Tests = []model.Requirement{{Name: "none"}}, slices.Clone(suite.Tests)
		suite.Tests[0].Covers = []int32{0}
	}
	var text bytes.Buffer
	if err := format.EncodeSuite(&text, &suite); err != nil {
		return err
	}
	file := runFile{
		Kind: runKind, Version: runVersion,
		Loss: s.Loss, Current: s.Current, Rewound: s.Rewound,
		Evidence: p.Evidence, Listed: packListed(p.Suite), NoCoverage: !p.HasCoverage(), Suite: text.Bytes(),
	}
	if p.Faults != nil {
		file.Faults = p.Faults.Covers()
	}
	for _, run := range s.Branches {
		file.Branches = append(file.Branches, recordOf(run))
	}
	return format.WriteFile(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(file) })
}

func recordOf(run Run) branchRecord {
	branch := branchRecord{Generation: run.Generation, ForkedAt: run.ForkedAt}
	var last Setup
	for i, c := range slices.Concat([]Change{{Setup: run.Start}}, run.Changes) {
		record := changeRecord{
			Generation: c.Generation, Note: c.Note, Mark: c.Mark,
			Settings: map[string]string{}, Adopt: c.Adopt, IgnoreDependencies: c.ignoresDependencies,
		}
		for _, setting := range catalog.WithMetric() {
			value := c.Settings.Text(setting)
			if i == 0 || value != last.Settings.Text(setting) {
				record.Settings[setting.Name] = value
			}
		}
		if !c.Pins.Equal(last.Pins) {
			record.Pins = new(format.NewPins(c.Pins))
		}
		branch.Changes, last = append(branch.Changes, record), c.Setup
	}
	return branch
}

// IsSaved reports whether path is a file that begins as a saved run does.
func IsSaved(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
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
	saved, err := file.saved(suite)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return saved, nil
}

func (f *runFile) saved(suite *model.Suite) (*Saved, error) {
	if err := restoreListed(suite, f.Listed); err != nil {
		return nil, err
	}
	if f.NoCoverage {
		suite.Requirements = nil
		for i := range suite.Tests {
			suite.Tests[i].Covers = nil
		}
	}
	if len(f.Branches) == 0 {
		for i := range f.Changes {
			f.Changes[i].IgnoreDependencies = true
		}
		f.Branches = []branchRecord{f.branchRecord}
	}
	if len(f.Branches) > MostBranches {
		return nil, fmt.Errorf("it has %d branches, and the most is %d", len(f.Branches), MostBranches)
	}
	if f.Current < 0 || f.Current >= len(f.Branches) {
		return nil, errors.New("its current branch does not exist")
	}
	faults, err := faultsOf(f.Faults, len(suite.Tests))
	if err != nil {
		return nil, err
	}
	// Every setup is derived from this plan, so that they share the work of making it.
	base, err := plan.New(plan.Request{Suite: suite, Faults: faults, Evidence: f.Evidence})
	if err != nil {
		return nil, err
	}
	saved := &Saved{Current: f.Current, Rewound: max(0, f.Rewound), Loss: f.Loss}
	for i, record := range f.Branches {
		run, err := record.run(base)
		if err != nil && len(f.Branches) > 1 {
			err = fmt.Errorf("branch %d: %w", i+1, err)
		}
		if err != nil {
			return nil, err
		}
		saved.Branches = append(saved.Branches, run)
	}
	return saved, nil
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

func (b branchRecord) run(base *plan.Plan) (Run, error) {
	if len(b.Changes) == 0 {
		return Run{}, errors.New("the run has no start")
	}
	last := Change{Setup: setupOf(base)}
	last.Settings = version1Defaults
	var changes []Change
	for i, record := range b.Changes {
		c, err := record.after(last)
		if err == nil && (c.Generation < last.Generation || c.Generation > b.Generation) {
			err = fmt.Errorf("its generation, %d, is out of order", c.Generation)
		}
		if err != nil {
			return Run{}, fmt.Errorf("change %d: %w", i, err)
		}
		changes, last = append(changes, c), c
	}
	return Run{Start: changes[0].Setup, Changes: changes[1:], Generation: b.Generation, ForkedAt: b.ForkedAt}, nil
}

// after returns the change that the record makes to the one before it.
func (r changeRecord) after(last Change) (Change, error) {
	next := Setup{Settings: last.Settings, Pins: last.Pins, ignoresDependencies: r.IgnoreDependencies}
	known := catalog.WithMetric()
	for name, text := range r.Settings {
		i := slices.IndexFunc(known, func(s *engine.Setting) bool { return s.Name == name })
		if i < 0 {
			return Change{}, fmt.Errorf("there is no setting %q", name)
		}
		value, err := known[i].Parse(text)
		if err != nil {
			return Change{}, err
		}
		next.Settings = next.Settings.With(known[i], value)
	}
	if r.Pins != nil {
		next.Pins = r.Pins.Model()
	}
	if r.Adopt != nil && !r.Adopt.Whole(len(last.plan.Suite.Tests)) {
		return Change{}, errors.New("its order does not hold each test once")
	}
	setup, err := last.derive(next)
	return Change{Generation: r.Generation, Note: r.Note, Mark: r.Mark, Setup: setup, Adopt: r.Adopt}, err
}
