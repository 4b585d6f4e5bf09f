// Package population is view 3, which looks inside the algorithm that is running. For the genetic algorithm it
// has an overview, a walk through one generation, and the operators up close. widget/steps draws the others.
package population

import (
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/genetic"
	"frontload/engine/live"
	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
	"frontload/ui/widget/steps"
)

// A View is the Inside view.
type View struct {
	others *steps.Panels
	// page is an index into pages, or overview.
	page int
	// pair is the pair of parents on show, and row the selected row of a page that has rows.
	pair, row int
	// pan is how many positions the genes are scrolled from where the page puts them.
	pan int

	names      geneNames
	landscape  view.Memo[*live.Listing, landscape]
	comparison view.Memo[pairOf, comparison]
	trial      view.Memo[*genetic.Trace, trial]
}

const overview = -1

// A page is one screen after the overview.
type page struct {
	name, about string
	// walk says that it is a phase of the walk through a generation. The others show the operators up close.
	walk bool
	// still says that it needs the search to stand still.
	still bool
	// rows, if set, counts the rows that the up and down keys go through.
	rows func(sc scene) int
	// focus, if set, returns the position that its genes should start near. They can then be scrolled.
	focus func(sc scene) int
	// text says what is happening, above what draw shows.
	text func(sc scene) string
	draw func(sc scene, a view.Area) []string
}

var pages = []page{
	selectionPage, crossoverPage, mutationPage, replacementPage,
	crossoversPage, mutationsPage, ancestryPage, successPage,
}

// firstUpClose is the index of the first page after the walk.
var firstUpClose = slices.IndexFunc(pages, func(p page) bool { return !p.walk })

// A scene is all that a page draws from.
type scene struct {
	view.State
	*View
	*genetic.Inspection
}

// mating returns the pair on show. There must be a trace.
func (sc scene) mating() *genetic.Mating { return &sc.Trace.Matings[sc.pairIndex()] }

func (sc scene) pairIndex() int { return view.Cycle(sc.pair, len(sc.Trace.Matings)) }

// genes counts the tests that are free to move.
func (sc scene) genes() int {
	return sc.Snap.Plan.Problem.Constraints.FreeAmong(len(sc.Snap.Best.Order))
}

// New returns the view as it starts.
func New() *View { return &View{others: steps.New(), page: overview} }

// scene returns what there is to draw. Its Inspection is nil until the search has been looked into.
func (v *View) scene(s view.State) scene {
	inspection, _ := s.Snap.Inspection.(*genetic.Inspection)
	if v.names.suite != s.Snap.Plan.Suite {
		inspection = nil
	}
	return scene{s, v, inspection}
}

func genetics(s view.State) bool { return s.Snap.Method == genetic.Method }

// Update implements view.View.
func (v *View) Update(s view.State, msg tea.Msg) view.Command {
	others := v.others.Update(s, msg)
	if msg != (view.Refresh{Visible: true}) || !genetics(s) {
		return others
	}
	if v.page != overview && pages[v.page].still && !s.Still() {
		v.page = overview
	}
	suite := s.Snap.Plan.Suite
	if v.names.suite != suite {
		v.names = newGeneNames(suite)
	}
	commands := view.Batch{others, v.wantLandscape(s)}
	sc := v.scene(s)
	if v.page >= firstUpClose && sc.Inspection != nil && sc.Trace != nil {
		commands = append(commands, v.wantComparison(sc), v.wantTrial(sc))
	}
	return commands
}

func (v *View) wantLandscape(s view.State) view.Command {
	problem := s.Plan.Problem
	return v.landscape.Want(s.Original, func(context.Context) landscape { return newLandscape(problem) })
}

// Keys implements view.View.
func (v *View) Keys(s view.State) []view.Binding {
	if !genetics(s) {
		return v.others.Keys(s)
	}
	var current page
	if v.page != overview {
		current = pages[v.page]
	}
	outside := view.If(v.page == overview, "→ starts the walk through a generation")
	upDown := view.Binding{
		Keys: "up down k j", Label: "↑/↓", Hint: "pair", Help: "another pair of parents, or another row", Refusal: outside,
		Do: func(key int) view.Command { return v.move(v.scene(s), view.Sign(key)) },
	}
	if current.rows != nil {
		upDown.Hint = "row"
	}
	return []view.Binding{
		{
			Keys: "left right h l shift+tab tab backspace enter", Label: "←/→", Hint: "walk",
			Help: "walk through a generation, and on to the operators",
			Do:   func(key int) view.Command { return v.show(s, view.Cycle(v.page+1+view.Sign(key), len(pages)+1)-1) },
		},
		upDown,
		{
			Keys: "x", Hint: view.If(v.page < firstUpClose, "operators"), Help: "the operators up close",
			Do: func(int) view.Command { return v.show(s, firstUpClose) },
		},
		{
			Keys: "P p", Label: "p/P", Hint: view.If(current.rows != nil && current.still, "pair"),
			Help: "the next pair of parents, or the one before", Refusal: outside,
			Do: func(key int) view.Command {
				v.pair, v.pan = v.pair+view.Sign(key), 0
				return nil
			},
		},
		{
			Keys: "[ ]", Label: "[/]", Hint: view.If(len(s.Suite.Tests) > 12, "scroll"), Help: "scroll the genes",
			Refusal: view.If(current.focus == nil, "there are no genes to scroll here"),
			Do: func(key int) view.Command {
				v.pan += 5 * view.Sign(key)
				return nil
			},
		},
		{
			Keys: "esc", Hint: "overview", Help: "back to the overview", Refusal: outside,
			Do: func(int) view.Command { return v.show(s, overview) },
		},
	}
}

// show turns to a page, and pauses the search if the page needs that.
func (v *View) show(s view.State, page int) view.Command {
	v.page, v.row, v.pan = page, 0, 0
	if page != overview && pages[page].name == crossoversPage.name {
		v.row = slices.Index(genetic.Crossover.Choices, s.Plan.Settings.Text(genetic.Crossover))
	}
	if page != overview && pages[page].still && !s.Still() {
		return view.Pause(true)
	}
	return nil
}

// move goes to another row or, on a page with none, to another pair.
func (v *View) move(sc scene, step int) view.Command {
	rows := pages[v.page].rows
	switch {
	case rows == nil:
		v.pair, v.pan = v.pair+step, 0
	case sc.Inspection != nil:
		v.row = min(max(v.row+step, 0), max(0, rows(sc)-1))
	}
	return nil
}

// Panes implements view.View.
func (v *View) Panes(s view.State, r view.Rect) []view.Pane {
	if !genetics(s) {
		return v.others.Panes(s, r)
	}
	sc := v.scene(s)
	if sc.Inspection == nil {
		text := view.If(s.Current && s.Paused && len(s.Suite.Tests) >= live.Large,
			"The population is scored under the last change when the search goes on: press n or space.")
		return []view.Pane{{Name: "population", Rect: r, Title: "Population", Draw: widget.Text(text)}}
	}
	if v.page == overview {
		return sc.overviewPanes(r)
	}
	const pageHeight, leastBelow = 22, 9
	if r.H < pageHeight+leastBelow {
		return []view.Pane{sc.pagePane(r)}
	}
	top, bottom := r.SplitY(max(pageHeight, r.H/2))
	population, charts := bottom.SplitX(sc.populationWidth(bottom.W / 2))
	fitness, diversity := charts.SplitX(charts.W / 2)
	return []view.Pane{
		sc.pagePane(top), sc.populationPane(population), sc.fitnessPane(fitness), sc.diversityPane(diversity),
	}
}

func (sc scene) pagePane(r view.Rect) view.Pane {
	p := pages[sc.page]
	pane := view.Pane{Name: "page", Rect: r, Title: "Operators up close", About: p.about}
	if p.walk {
		pane.Title = "Generation " + theme.Count(sc.Snap.Generation)
	}
	obstacle := sc.obstacle(p)
	if obstacle == "" && p.still {
		pane.Title += fmt.Sprintf(", pair %d of %d", sc.pairIndex()+1, len(sc.Trace.Parents)/2)
		pane.Note = view.If(!sc.names.own, "tests by number · ") + view.If(p.rows != nil, "↑/↓ row · ") + "p pair"
	}
	if obstacle == "" && p.focus != nil {
		pane.Resize = func(width, _ int) {
			start := sc.windowStart(p.focus(sc), 0, width)
			sc.pan = sc.windowStart(p.focus(sc), sc.pan, width) - start
		}
	}
	pane.Draw = func(a view.Area) []string {
		a.OnWheel(func(step int) view.Command { return sc.move(sc, step) })
		lines := []string{sc.tabs(a)}
		if obstacle != "" {
			return slices.Concat(lines, []string{""}, widget.Prose(theme.Plain, obstacle, a.W))
		}
		lines = append(lines, widget.Prose(theme.Plain, p.text(sc), min(a.W, 140))...)
		if a.H > 19 {
			lines = append(lines, "")
		}
		return append(lines, p.draw(sc, a.Part(0, len(lines), a.W, a.H))...)
	}
	return pane
}

// obstacle says why a page has nothing to show, or returns "".
func (sc scene) obstacle(p page) string {
	switch {
	case !p.still:
		return ""
	case sc.Trace == nil:
		return "Pausing…"
	case p.walk && !sc.Trace.Bred:
		return "Press n to breed a generation to look at."
	case sc.genes() < 2 && p.name != selectionPage.name && p.name != replacementPage.name:
		return "With fewer than two tests free to move, children are copies of their parents."
	}
	return ""
}

// tabs names the pages of the walk or of the operators, and leads to the other group.
func (sc scene) tabs(a view.Area) string {
	first, end := 0, firstUpClose
	if sc.page >= firstUpClose {
		first, end = firstUpClose, len(pages)
	}
	names, targets := []string{"overview"}, []int{overview}
	if first > 0 {
		names, targets = append(names, "‹ walk"), append(targets, 0)
	}
	for i := first; i < end; i++ {
		names, targets = append(names, pages[i].name), append(targets, i)
	}
	if first == 0 {
		names, targets = append(names, "operators ›"), append(targets, firstUpClose)
	}
	choose := func(i int) view.Command { return sc.show(sc.State, targets[i]) }
	return widget.Tabs(a, names, slices.Index(targets, sc.page), choose)
}

// A landscape is the sorted losses of random orders, or of all orders.
type landscape struct {
	losses   []float64
	complete bool
}

func newLandscape(p *model.Problem) (l landscape) {
	l.losses, l.complete = live.Landscape(p)
	return l
}
