package code

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"frontload/engine/project/changes"
	"frontload/model"
)

// A row is a line of a file or, where the text is not at hand, some requirements.
type row struct {
	// place is in the suite's line numbers, which are those of the file when it was measured.
	place        model.Place
	requirements []int32
	// text is the line, or the first of the requirements' lines.
	text string

	// The rest is set only for a line of a file. number is the line's number now.
	number int
	edited bool
}

// A listing is the rows of a file, or those of a folder that are reached last. It is immutable.
type listing struct {
	tree    *tree
	node    int32
	rows    []row
	hasText bool
}

// rowOf returns the row for some requirements of one file.
func (t *tree) rowOf(requirements []int32) row {
	place := t.placeOf(requirements[0])
	for _, r := range requirements {
		place.EndLine = max(place.EndLine, t.placeOf(r).EndLine)
	}
	return row{place: place, requirements: requirements}
}

// newFileListing lists a file's lines if it is in dir, and otherwise its requirements.
func newFileListing(t *tree, file int32, dir string) *listing {
	l := &listing{tree: t, node: file}
	text, ok := readSource(dir, t.nodes[file].path)
	if ok {
		l.rows = t.linesOf(file, text)
		l.hasText = len(l.rows) > 0
	}
	if !l.hasText {
		requirements := t.of(file)
		for i := range requirements {
			l.rows = append(l.rows, t.rowOf(requirements[i:i+1]))
		}
	}
	return l
}

// newFolderListing lists the code of a folder that is reached last, each with its first line if that is in dir.
func newFolderListing(r *reach, folder int32, dir string) *listing {
	const mostFilesRead = 40
	l := &listing{tree: r.tree, node: folder, rows: r.reachedLast(folder)}
	files := map[int32]*listing{}
	for i, late := range l.rows {
		file := r.fileOf[late.requirements[0]]
		if files[file] == nil && len(files) < mostFilesRead && file != root {
			files[file] = newFileListing(r.tree, file, dir)
		}
		if files[file] != nil && files[file].hasText {
			lines := files[file].rows
			at, _ := slices.BinarySearchFunc(lines, late.place.Line, func(line row, wanted int32) int {
				return cmp.Compare(line.place.Line, wanted)
			})
			l.rows[i].text = strings.TrimSpace(lines[min(at, len(lines)-1)].text)
		}
	}
	return l
}

// reachedLast lists the code of a folder that the order is slowest to reach, with what a limit loses at the top.
// Requirements that follow each other in a file, and that one test reaches, share a row.
func (r *reach) reachedLast(folder int32) []row {
	const most = 300
	type run struct{ from, to int }
	requirements := r.of(folder)
	var runs []run
	for i, requirement := range requirements {
		previous := requirements[max(0, i-1)]
		if i == 0 || r.fileOf[previous] != r.fileOf[requirement] || r.first[previous] != r.first[requirement] {
			runs = append(runs, run{from: i})
		}
		runs[len(runs)-1].to = i + 1
	}
	lateness := func(of run) float64 {
		requirement := requirements[of.from]
		if r.lost != nil && r.lost[requirement] {
			return r.total + r.when(requirement)
		}
		return r.when(requirement)
	}
	slices.SortFunc(runs, func(a, b run) int {
		return cmp.Or(cmp.Compare(lateness(b), lateness(a)), cmp.Compare(a.from, b.from))
	})
	var rows []row
	for _, of := range runs[:min(most, len(runs))] {
		rows = append(rows, r.rowOf(requirements[of.from:of.to]))
	}
	return rows
}

// readSource returns a file's text, unless it is missing, too large to be source, or not a plain file.
func readSource(dir, name string) (text []byte, ok bool) {
	const mostBytes = 8 << 20
	if dir == "" {
		return nil, false
	}
	name = filepath.FromSlash(name)
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > mostBytes {
		return nil, false
	}
	text, err = os.ReadFile(name)
	return text, err == nil
}

// linesOf gives each line of a file's text its requirements, and follows lines that have moved since it
// was collected. It returns nil for a text that cannot be the one that was measured.
func (t *tree) linesOf(file int32, text []byte) (rows []row) {
	const mostBytes = 400 // of a line: more than a pane can show
	name := t.nodes[file].path
	for line := range strings.Lines(string(text)) {
		line = strings.ToValidUTF8(strings.TrimRight(line[:min(len(line), mostBytes)], "\r\n"), "?")
		number := len(rows) + 1
		place := model.Place{Path: name, Line: int32(number), EndLine: int32(number)}
		rows = append(rows, row{place: place, number: number, text: strings.ReplaceAll(line, "\t", "  ")})
	}
	lastLine := int32(len(rows))
	if t.suite.Project != nil && t.suite.Project.Files[name] != nil {
		numbers, edited := changes.CollectedLines(t.suite.Project.Files[name], text)
		for i := range rows {
			rows[i].place.Line, rows[i].place.EndLine = numbers[i], numbers[i]
			rows[i].edited = edited[i]
			lastLine = numbers[i]
		}
	} else if t.endsAfter(file, lastLine) {
		return nil
	}

	byLine := map[int32][]int32{}
	for _, r := range t.of(file) {
		place := t.placeOf(r)
		for line := place.Line; line <= min(place.EndLine, lastLine); line++ {
			byLine[line] = append(byLine[line], r)
		}
	}
	for i := range rows {
		rows[i].requirements = byLine[rows[i].place.Line]
	}
	return rows
}

// endsAfter reports whether a file has requirements that lie beyond a line, or on none.
func (t *tree) endsAfter(file, line int32) bool {
	for _, r := range t.of(file) {
		place := t.placeOf(r)
		if place.EndLine > line || place.Line == 0 {
			return true
		}
	}
	return false
}
