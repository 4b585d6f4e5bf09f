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
)

const suiteVersion = 1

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

// A requirementGroup is neighbouring requirements of one file. Each list has an entry for every one, or is left out.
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

// WriteSuite writes a suite file, as WriteFile does.
func WriteSuite(path string, s *model.Suite) error {
	return WriteFile(path, func(w io.Writer) error { return EncodeSuite(w, s) })
}

// EncodeSuite writes the text of a suite file, with a line for each test and each source file.
func EncodeSuite(w io.Writer, s *model.Suite) error {
	tests := make([]suiteTest, len(s.Tests))
	for i, t := range s.Tests {
		tests[i] = suiteTest{t.ID, t.Seconds, t.Note, packCovers(t.Covers)}
	}
	head, err := json.Marshal(suiteHead{suiteVersion, s.Name, s.Unit, s.Untimed, s.Project})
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
		g.Names, g.Lines, g.Ends = append(g.Names, r.Name), append(g.Lines, r.Line), append(g.Ends, r.EndLine)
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

// eachStretch visits the stretches of covered requirements. It reports whether packed is whole and stays within them.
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
	d := &draft{path: name}
	if err := d.parseSuite(text); err != nil {
		return nil, err
	}
	return &d.Suite, nil
}

func readSuite(in *input, d *draft) error {
	text, err := in.readAll()
	if err != nil {
		return err
	}
	return d.parseSuite(text)
}

func (d *draft) parseSuite(text []byte) error {
	var file suiteFile
	if err := decodeJSON(d.path, text, "suite file", suiteVersion, &file); err != nil {
		return err
	}
	d.Suite = model.Suite{Name: file.Name, Unit: file.Unit, Untimed: file.Untimed, Project: file.Project}
	d.listsAll = true
	for _, g := range file.Requirements {
		if err := d.addGroup(g); err != nil {
			return place{path: d.path}.wrap(err)
		}
	}
	// The decoder tells no lines, so each test is found by its key.
	doc, offset := document{path: d.path, text: text}, max(0, bytes.LastIndex(text, []byte(`"tests":`)))
	pairs := 0
	for _, t := range file.Tests {
		offset += bytes.Index(text[offset:], []byte(`"id"`)) + 1
		origin := doc.at(offset)
		if !eachStretch(t.Covers, len(d.Requirements), func(from, to int32) { pairs += int(to - from) }) {
			return origin.errorf("the coverage of the test %s is damaged", quote(t.ID))
		}
		if t.Seconds < 0 {
			return origin.errorf("the time of the test %s is negative", quote(t.ID))
		}
		err := d.addTest(model.Test{ID: t.ID, Seconds: t.Seconds, Note: t.Note}, origin)
		if err := cmp.Or(err, checkSize(0, len(d.Requirements), pairs)); err != nil {
			return origin.wrap(err)
		}
	}
	covers := make([]int32, 0, pairs)
	for i, t := range file.Tests {
		eachStretch(t.Covers, len(d.Requirements), func(from, to int32) {
			for r := from; r < to; r++ {
				covers = append(covers, r)
			}
		})
		d.Tests[i].Covers, covers = slices.Clip(covers), covers[len(covers):]
	}
	d.dropUncovered()
	return d.checkRepeats()
}

func (d *draft) addGroup(g requirementGroup) error {
	if g.Ends == nil {
		g.Ends = g.Lines
	}
	n := max(len(g.Names), len(g.Lines))
	if len(g.Names) != n && g.Names != nil || len(g.Lines) != n && g.Lines != nil || len(g.Ends) != n && g.Ends != nil {
		return fmt.Errorf("the lists of requirements in %s differ in length", quote(g.File))
	}
	for i := range n {
		d.Requirements = append(d.Requirements, model.Requirement{Name: cell(g.Names, i), File: g.File, Line: cell(g.Lines, i), EndLine: cell(g.Ends, i)})
	}
	return nil
}
