package job

import (
	"slices"

	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// A Page is some panes that fill the view.
type Page struct {
	Name  string
	Panes func(r view.Rect) []view.Pane
}

// Alone returns the page of one pane, by the pane's name.
func Alone(pane view.Pane) Page {
	return Page{pane.Name, func(r view.Rect) []view.Pane { return []view.Pane{At(r, pane)} }}
}

// At returns a pane in its place.
func At(r view.Rect, pane view.Pane) view.Pane {
	pane.Rect = r
	return pane
}

// Roomy reports whether a view has room for several charts at once.
func Roomy(r view.Rect) bool { return r.W >= 110 && r.H >= 26 }

// Spacious reports whether a view has room for all its charts at once.
func Spacious(r view.Rect) bool { return r.W >= 150 && r.H >= 44 }

// Pages shows one of some pages, under a line with a status and their names. The zero value shows the first.
type Pages struct {
	chosen string
	names  []string
}

// Key returns the binding that turns the page.
func (p *Pages) Key() view.Binding {
	b := view.Binding{Keys: "shift+tab tab", Label: "tab", Hint: "page", Help: "next page"}
	b.Do = func(key int) view.Command {
		if len(p.names) > 0 {
			current := max(0, slices.Index(p.names, p.chosen))
			p.chosen = p.names[view.Cycle(current+view.Sign(key), len(p.names))]
		}
		return nil
	}
	return b
}

// Panes lays out the chosen page. Where there is room, the first page is overview.
func (p *Pages) Panes(
	r view.Rect, status func(width int) string, overview func(view.Rect) []view.Pane, pages ...Page,
) []view.Pane {
	if Roomy(r) {
		pages = slices.Insert(pages, 0, Page{"all", overview})
	}
	var names []string
	tabsWidth := 0
	for _, page := range pages {
		names = append(names, page.Name)
		tabsWidth += len(page.Name) + 2
	}
	current := max(0, slices.Index(names, p.chosen))
	top, body := r.SplitY(1)
	line := view.Pane{
		Name: "pages", Rect: top, Bare: true,
		Resize: func(int, int) { p.names = names },
		Draw: func(a view.Area) []string {
			room := max(0, a.W-tabsWidth)
			tabs := widget.Tabs(a.Part(room, 0, tabsWidth, 1), names, current, func(i int) view.Command {
				p.chosen = names[i]
				return nil
			})
			return []string{theme.Fit(" "+status(room-2), room) + tabs}
		},
	}
	return append(pages[current].Panes(body), line)
}

// Note returns a pane's Draw for some prose in the middle of it, in place of a chart.
func Note(text string) func(view.Area) []string {
	return func(a view.Area) []string {
		const widest = 56
		prose := widget.Prose(theme.Faint, text, min(a.W, widest))
		lines := make([]string, max(0, a.H-len(prose))/2)
		for _, line := range prose {
			lines = append(lines, theme.Fit("", (a.W-theme.Width(line))/2)+line)
		}
		return lines
	}
}

// Footed returns lines cut or padded so that a footer ends at the foot of an area.
func Footed(a view.Area, lines, footer []string) []string {
	return append(theme.Block(lines, a.W, max(0, a.H-len(footer))), footer...)
}
