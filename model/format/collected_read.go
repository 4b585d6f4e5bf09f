package format

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"frontload/model"
	"frontload/model/format/internal/input"
)

// ComparePaths orders the units of a collected suite: as their runners list them, folder by folder.
func ComparePaths(a, b string) int {
	return strings.Compare(strings.ReplaceAll(a, "/", "\x00"), strings.ReplaceAll(b, "/", "\x00"))
}

func parseCollected(name string, text []byte) (*model.Suite, error) {
	file, err := decodeCollected(name, text)
	if err != nil {
		return nil, err
	}
	return file.suite(name, text)
}

func decodeCollected(name string, text []byte) (*collectedFile, error) {
	if file, ok := decodeInParallel(text); ok {
		return file, nil
	}
	file := &collectedFile{}
	return file, decodeJSON(name, text, "suite file", collectedVersion, file)
}

// decodeInParallel decodes a file that is laid out as collect writes it, since run waits for that.
// It declines any other, and any with a fault: decoding the whole says where that is.
func decodeInParallel(text []byte) (file *collectedFile, ok bool) {
	const chunkSize = 128 << 10
	decode := func(value any, parts ...[]byte) error {
		whole := bytes.Join(parts, nil)
		decoder := json.NewDecoder(bytes.NewReader(whole))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(value); err != nil || decoder.InputOffset() < int64(len(whole)) {
			return errors.ErrUnsupported
		}
		return nil
	}
	file = &collectedFile{}
	head, rest, _ := bytes.Cut(text, []byte(",\n\"entries\":[\n"))
	rest, ok = bytes.CutSuffix(rest, []byte("]}\n"))
	if !ok || decode(&file.collectedHead, head, []byte("}")) != nil || file.Version != collectedVersion {
		return nil, false
	}
	var chunks [][]byte
	for len(rest) > chunkSize {
		end := bytes.Index(rest[chunkSize:], []byte(",\n{\"path\""))
		if end < 0 {
			break
		}
		chunks = append(chunks, rest[:chunkSize+end])
		rest = rest[chunkSize+end+1:]
	}
	chunks = append(chunks, rest)
	entries := make([][]*entry, len(chunks))
	err := inParallel(len(chunks), func(i int) error { return decode(&entries[i], []byte("["), chunks[i], []byte("]")) })
	file.Entries = slices.Concat(entries...)
	return file, err == nil
}

// inParallel calls do for each number below n, on all cores, and returns the error of the lowest that fails.
func inParallel(n int, do func(i int) error) error {
	errs := make([]error, n)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error {
			errs[i] = do(i)
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs
	return cmp.Or(errs...)
}

// A collectedReader makes a suite of a file's entries.
type collectedReader struct {
	input.Listing
	// units is by path.
	units map[string]unitRange
	// places says where each entry is, by path.
	places map[string]input.Place
}

// A unitRange is where a unit's tests are in the suite.
type unitRange struct{ first, count int }

func (f *collectedFile) suite(name string, text []byte) (*model.Suite, error) {
	r := &collectedReader{units: map[string]unitRange{}, places: map[string]input.Place{}}
	r.Name, r.Unit = f.Name, f.Unit
	r.Project = &model.Project{
		Runner: f.Runner, Targets: f.Targets, Flags: f.Flags, RootOnPath: f.RootOnPath,
		Files: map[string][]byte{}, Sources: map[string]map[string][2]int32{}, Opens: map[string][]string{},
		Needs: map[string][]string{}, BrokenBy: map[string][]string{}, Traits: map[string]model.Trait{},
		Setups: map[string]string{},
	}
	// The decoder tells no lines, so each entry is found by its key.
	doc, offset := input.Document{Path: name, Text: text}, 0
	var entries []*entry
	for _, e := range f.Entries {
		if e == nil || e.Path == "" {
			continue
		}
		offset += bytes.Index(text[offset:], []byte(`"path":`)) + 1
		if first, ok := r.places[e.Path]; ok {
			return nil, doc.At(offset).Errorf("%s has two entries, the first on line %d", input.Quote(e.Path), first.Line)
		}
		r.places[e.Path] = doc.At(offset)
		e.Coverage = slices.DeleteFunc(e.Coverage, func(r *coverageRecord) bool { return r == nil })
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b *entry) int { return ComparePaths(a.Path, b.Path) })

	tests := 0
	for _, e := range entries {
		tests += len(e.Tests)
	}
	r.Tests, r.Origins = make([]model.Test, 0, tests), make([]input.Place, 0, tests)
	stamps := stampsOf(entries)
	for _, e := range entries {
		if err := r.addEntry(e, stamps); err != nil {
			return nil, err
		}
	}
	if err := r.addCoverage(chooseRecords(entries, stamps)); err != nil {
		return nil, input.Place{Path: name}.Wrap(err)
	}
	r.DropUncovered()
	r.Project.GroupBySetup()
	if err := cmp.Or(r.CheckRepeats(), r.Check(name)); err != nil {
		return nil, err
	}
	return &r.Suite, nil
}

func (r *collectedReader) addEntry(e *entry, s stamps) error {
	p, place := r.Project, r.places[e.Path]
	if e.Hashes != nil {
		p.Files[e.Path] = e.Hashes
	}
	if e.Shared {
		p.Shared = append(p.Shared, e.Path)
	}
	if len(e.Tests) == 0 {
		return nil
	}
	// A merge of two edits to one unit's tests leaves a list that neither side measured.
	var unitTraits model.Trait
	if slices.ContainsFunc(e.Coverage, func(r *coverageRecord) bool { return r.Unit == "" && !s.fitsTests(r, r.keyIn(e)) }) {
		unitTraits = model.Stale
	}
	r.units[e.Path] = unitRange{len(r.Tests), len(e.Tests)}
	unit := model.TestUnit{Path: e.Path, Prefix: e.Prefix, Startup: e.Startup}
	for _, t := range e.Tests {
		id := e.Prefix + t.Name
		unit.Tests = append(unit.Tests, id)
		if t.Seconds < 0 {
			return place.Errorf("the time of the test %s is negative", input.Quote(id))
		}
		if err := r.Add(model.Test{ID: id, Seconds: t.Seconds, Note: t.Note}, place); err != nil {
			return err
		}
		traits := unitTraits
		for _, name := range t.Traits {
			bit := slices.Index(traitNames, name)
			if bit < 0 {
				return place.Errorf("the test %s has the unknown trait %s", input.Quote(id), input.Quote(name))
			}
			traits |= 1 << bit
		}
		if traits != 0 {
			p.Traits[id] = traits
		}
		if t.Setup != "" {
			p.Setups[id] = t.Setup
		}
		if len(t.Needs) > 0 {
			p.Needs[id] = t.Needs
		}
		if len(t.BrokenBy) > 0 {
			p.BrokenBy[id] = t.BrokenBy
		}
		if t.Lines != [2]int32{} {
			file := cmp.Or(t.File, e.Path)
			if p.Sources[file] == nil {
				p.Sources[file] = map[string][2]int32{}
			}
			p.Sources[file][id] = t.Lines
		}
	}
	p.Units = append(p.Units, unit)
	return nil
}
