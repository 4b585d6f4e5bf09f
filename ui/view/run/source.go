package run

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// placePattern matches a line of a file as Go and pytest write it, a.go:12, or as Python does, File "a.py", line 12.
var placePattern = regexp.MustCompile(`([^\s:"'()\[\]]+\.(?:go|py)):(\d+)|File "([^"]+)", line (\d+)`)

// A place is a line of one of the project's files. The file is relative to the project, with slashes.
type place struct {
	file string
	line int
	// named says that the output names it. Otherwise it is where the test is defined.
	named bool
}

// findPlace returns the first line of the project's own that some output names, or else the test's definition.
// Its file is empty if there is neither. It looks at the disk.
func findPlace(s view.State, id, text string) place {
	defined := definition(s.Suite.Project, id)
	root, _ := filepath.Abs(s.Dir) // without it, only relative paths are found
	const mostTried = 50
	for _, match := range placePattern.FindAllStringSubmatch(colours.ReplaceAllString(text, ""), mostTried) {
		name := filepath.FromSlash(match[1] + match[3])
		line, _ := strconv.Atoi(match[2] + match[4])
		// Go's testing package gives only a file's name, which is in the test's own folder.
		candidates := []string{filepath.Join(unitFolder(s.Suite.Project, id, defined), name), name}
		if filepath.IsAbs(name) {
			candidates = []string{relativeTo(root, name)}
		}
		for _, file := range candidates {
			info, err := os.Stat(filepath.Join(root, file))
			if err == nil && info.Mode().IsRegular() && filepath.IsLocal(file) && !strings.Contains(file, "site-packages") {
				return place{filepath.ToSlash(file), line, true}
			}
		}
	}
	return defined
}

// relativeTo returns a path from the root, which the runner may have reached through a link.
func relativeTo(root, file string) string {
	relative, _ := filepath.Rel(root, file)
	resolved, err := filepath.EvalSymlinks(root)
	if err == nil && !filepath.IsLocal(relative) {
		relative, _ = filepath.Rel(resolved, file)
	}
	return relative
}

// definition returns where collect found a test. Its file is empty for one that is newer than that.
func definition(p *model.Project, id string) place {
	for file, tests := range p.Sources {
		if lines, ok := tests[id]; ok {
			return place{file: file, line: int(lines[0])}
		}
	}
	return place{}
}

// unitFolder returns the folder of a test's package or file.
func unitFolder(p *model.Project, id string, defined place) string {
	for _, unit := range p.Units {
		if defined.file == "" && p.Runner == "go" && strings.HasPrefix(id+".", unit.Prefix) {
			return unit.Path
		}
	}
	return path.Dir(defined.file)
}

// source is the pane that shows the code round the place that E would open.
type source struct {
	excerpt view.Memo[excerptKey, excerpt]
}

type excerptKey struct {
	board *board
	id    string
	// text is the output in which to look for a place.
	text string
}

type excerpt struct {
	place
	// lines holds the file from line first on.
	first int
	lines []string
}

func (p *source) refresh(s view.State, b *board, selected *row, o *output) view.Command {
	if selected == nil {
		return nil
	}
	key := excerptKey{board: b, id: selected.id}
	if !o.showsLog {
		key.text = o.fromPlace()
	}
	return p.excerpt.Want(key, func(context.Context) excerpt { return readExcerpt(s, findPlace(s, key.id, key.text)) })
}

func readExcerpt(s view.State, at place) excerpt {
	const reach = 100 // lines each way, which fills any window
	e := excerpt{place: at, first: max(1, at.line-reach)}
	text, _ := os.ReadFile(filepath.Join(s.Dir, at.file)) // a file that cannot be read shows no lines
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		if number >= e.first && number <= at.line+reach {
			line = strings.TrimRight(line[:min(len(line), longestLine)], "\r\n")
			e.lines = append(e.lines, theme.Safe(strings.ReplaceAll(line, "\t", "    ")))
		}
	}
	return e
}

func (p *source) pane(r view.Rect) view.Pane {
	e := p.excerpt.Value()
	pane := view.Pane{
		Name: "source", Rect: r, Title: "Source", Draw: e.draw,
		About: "The line that the failure names, or else the test itself. E opens it in $EDITOR.",
	}
	if len(e.lines) > 0 {
		pane.Title, pane.Note = fmt.Sprintf("%s:%d", theme.Name(e.file, max(20, r.W-24)), e.line), "E edits"
	}
	return pane
}

func (e excerpt) draw(a view.Area) (rows []string) {
	if len(e.lines) == 0 {
		return widget.Prose(theme.Faint, "No source is known for this row.", a.W)
	}
	top := e.line - e.first
	if e.named {
		top = min(top-a.H*2/3, len(e.lines)-a.H)
	}
	digits := len(strconv.Itoa(e.first + len(e.lines)))
	for i := max(0, top); i < len(e.lines) && len(rows) < a.H; i++ {
		number := theme.Right(strconv.Itoa(e.first+i), digits)
		if e.named && e.first+i == e.line {
			rows = append(rows, theme.Alert.Paint(number+" ▸ ")+theme.Bold.Paint(e.lines[i]))
		} else {
			rows = append(rows, theme.Faint.Paint(number+" │ ")+e.lines[i])
		}
	}
	return rows
}
