package format

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"frontload/model"
	"frontload/model/format/internal/input"
)

// A suite file has one of two layouts. Version 1, in this file, is a flat list that holds any suite.
// Version 2, in collected.go, is what collect writes: it is divided by file, so that git can merge it.
const (
	flatVersion      = 1
	collectedVersion = 2
)

type suiteHead struct {
	Version int            `json:"version"`
	Name    string         `json:"name,omitempty"`
	Unit    string         `json:"unit,omitempty"`
	Untimed bool           `json:"untimed,omitempty"`
	Project *model.Project `json:"project,omitempty"`
}

type suiteFile struct {
	suiteHead
	Requirements []requirementGroup `json:"requirements"`
	Tests        []suiteTest        `json:"tests"`
}

// A requirementGroup is neighbouring requirements of one file.
// Each list has an entry for every one, or is left out.
type requirementGroup struct {
	File  string   `json:"file,omitempty"`
	Names []string `json:"names,omitempty"`
	Lines []int32  `json:"lines,omitempty"`
	Ends  []int32  `json:"ends,omitempty"`
}

type suiteTest struct {
	ID      string  `json:"id"`
	Seconds float64 `json:"seconds"`
	Note    string  `json:"note,omitempty"`
	// Covers is unsigned varints, in pairs: how many requirements to skip, then how many are covered.
	Covers []byte `json:"covers,omitempty"`
}

// WriteSuite writes a version 1 suite file, as WriteFile does.
func WriteSuite(path string, s *model.Suite) error {
	return WriteFile(path, func(w io.Writer) error { return EncodeSuite(w, s) })
}

// EncodeSuite writes the text of a version 1 suite file, with a line for each test and each source file.
// It keeps the order of the tests and requirements, and leaves out what only version 2 knows of a project.
func EncodeSuite(w io.Writer, s *model.Suite) error {
	tests := make([]suiteTest, len(s.Tests))
	for i, t := range s.Tests {
		tests[i] = suiteTest{t.ID, t.Seconds, t.Note, packCovers(t.Covers)}
	}
	head, err := json.Marshal(suiteHead{flatVersion, s.Name, s.Unit, s.Untimed, s.Project})
	if err != nil {
		return err
	}
	b := bufio.NewWriter(w) // which keeps a write error until Flush
	fmt.Fprintf(b, "%s", head[:len(head)-1])
	err = cmp.Or(writeList(b, "requirements", groupRequirements(s.Requirements)), writeList(b, "tests", tests))
	fmt.Fprintln(b, "}")
	return cmp.Or(err, b.Flush())
}

func writeList[T any](w io.Writer, key string, items []T) error {
	fmt.Fprintf(w, ",\n%q:[", key)
	comma := ""
	for _, item := range items {
		text, err := json.Marshal(item)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "%s\n%s", comma, text)
		comma = ","
	}
	fmt.Fprint(w, "\n]")
	return nil
}

func groupRequirements(requirements []model.Requirement) (groups []requirementGroup) {
	for i, r := range requirements {
		if i == 0 || r.File != requirements[i-1].File {
			groups = append(groups, requirementGroup{File: r.File})
		}
		g := &groups[len(groups)-1]
		g.Names = append(g.Names, r.Name)
		g.Lines = append(g.Lines, r.Line)
		g.Ends = append(g.Ends, r.EndLine)
	}
	for i := range groups {
		g := &groups[i]
		if slices.Equal(g.Ends, g.Lines) {
			g.Ends = nil
		}
		if slices.Max(g.Names) == "" {
			g.Names = nil
		} else if slices.Max(g.Lines) == 0 {
			g.Lines = nil
		}
	}
	return groups
}

func packCovers(covers []int32) (packed []byte) {
	covers = slices.Clone(covers)
	slices.Sort(covers)
	for at := int32(0); len(covers) > 0; {
		n := 1
		for n < len(covers) && covers[n] == covers[n-1]+1 {
			n++
		}
		packed = binary.AppendUvarint(binary.AppendUvarint(packed, uint64(covers[0]-at)), uint64(n))
		at, covers = covers[n-1]+1, covers[n:]
	}
	return packed
}

// eachStretch visits the stretches of covered requirements.
// It reports whether packed is whole and stays within them.
func eachStretch(packed []byte, requirements int, visit func(from, to int32)) (ok bool) {
	for at, covered := 0, false; len(packed) > 0 || covered; covered = !covered {
		n, size := binary.Uvarint(packed)
		if size <= 0 || n > uint64(requirements-at) {
			return false
		}
		if covered {
			visit(int32(at), int32(at)+int32(n))
		}
		at, packed = at+int(n), packed[size:]
	}
	return true
}

// ParseSuite reads the text of a suite file. name stands for its path in errors.
func ParseSuite(name string, text []byte) (*model.Suite, error) {
	if versionOf(text) > flatVersion {
		return parseCollected(name, text)
	}
	var file suiteFile
	if err := decodeJSON(name, text, "suite file", flatVersion, &file); err != nil {
		return nil, err
	}
	l := &input.Listing{Suite: model.Suite{Name: file.Name, Unit: file.Unit, Untimed: file.Untimed, Project: file.Project}}
	for _, g := range file.Requirements {
		if err := addGroup(&l.Suite, g); err != nil {
			return nil, input.Place{Path: name}.Wrap(err)
		}
	}
	// The decoder tells no lines, so each test is found by its key.
	doc, offset := input.Document{Path: name, Text: text}, max(0, bytes.LastIndex(text, []byte(`"tests":`)))
	pairs := 0
	for _, t := range file.Tests {
		offset += bytes.Index(text[offset:], []byte(`"id"`)) + 1
		origin := doc.At(offset)
		if !eachStretch(t.Covers, len(l.Requirements), func(from, to int32) { pairs += int(to - from) }) {
			return nil, origin.Errorf("the coverage of the test %s is damaged", input.Quote(t.ID))
		}
		if t.Seconds < 0 {
			return nil, origin.Errorf("the time of the test %s is negative", input.Quote(t.ID))
		}
		err := l.Add(model.Test{ID: t.ID, Seconds: t.Seconds, Note: t.Note}, origin)
		if err := cmp.Or(err, input.CheckSize(0, len(l.Requirements), pairs)); err != nil {
			return nil, origin.Wrap(err)
		}
	}
	covers := make([]int32, 0, pairs)
	for i, t := range file.Tests {
		eachStretch(t.Covers, len(l.Requirements), func(from, to int32) {
			for r := from; r < to; r++ {
				covers = append(covers, r)
			}
		})
		l.Tests[i].Covers, covers = slices.Clip(covers), covers[len(covers):]
	}
	l.DropUncovered()
	if err := cmp.Or(l.CheckRepeats(), l.Check(name)); err != nil {
		return nil, err
	}
	return &l.Suite, nil
}

func addGroup(s *model.Suite, g requirementGroup) error {
	if g.Ends == nil {
		g.Ends = g.Lines
	}
	n := max(len(g.Names), len(g.Lines))
	namesFit := g.Names == nil || len(g.Names) == n
	linesFit := g.Lines == nil || len(g.Lines) == n
	endsFit := g.Ends == nil || len(g.Ends) == n
	if !namesFit || !linesFit || !endsFit {
		return fmt.Errorf("the lists of requirements in %s differ in length", input.Quote(g.File))
	}
	for i := range n {
		r := model.Requirement{File: g.File}
		if g.Names != nil {
			r.Name = g.Names[i]
		}
		if g.Lines != nil {
			r.Line = g.Lines[i]
		}
		if g.Ends != nil {
			r.EndLine = g.Ends[i]
		}
		s.Requirements = append(s.Requirements, r)
	}
	return nil
}
