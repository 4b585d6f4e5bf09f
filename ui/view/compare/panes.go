package compare

import (
	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/job"
	"frontload/ui/report"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// charts are the panes beside the table.
type charts struct{ curves, beans, reach, cost view.Pane }

// Panes implements view.View.
func (v *View) Panes(s view.State, r view.Rect) []view.Pane {
	c := v.charts()
	switch {
	case v.editing && job.Roomy(r):
		return c.around(v.setup.pane(s), len(v.setup.entries)+footerHeight, r)
	case v.editing:
		return []view.Pane{job.At(r, v.setup.pane(s))}
	}
	table := v.table()
	status := func(width int) string { return v.job.Status(s, width) }
	overview := func(r view.Rect) []view.Pane {
		const headingAndVerdict = 5
		return c.around(table, len(v.setup.racing())+headingAndVerdict, r)
	}
	return v.pages.Panes(r, status, overview,
		job.Alone(table), job.Alone(c.curves), job.Alone(c.beans), job.Alone(c.reach), job.Alone(c.cost))
}

// around puts a pane of some rows at the foot of r, and as many charts as fit above it.
func (c charts) around(list view.Pane, rows int, r view.Rect) []view.Pane {
	above, foot := r.SplitY(r.H - min(rows+2, r.H*11/20))
	if !job.Spacious(r) {
		left, right := above.SplitX(r.W * 11 / 20)
		return []view.Pane{job.At(foot, list), job.At(left, c.curves), job.At(right, c.beans)}
	}
	const listWidth = 118
	left, right := above.SplitX(min(listWidth, r.W*2/3))
	curves, reach := left.SplitY(left.H * 3 / 5)
	table, cost := foot.SplitX(left.W)
	return []view.Pane{
		job.At(table, list), job.At(curves, c.curves), job.At(right, c.beans), job.At(reach, c.reach), job.At(cost, c.cost),
	}
}

func (v *View) charts() charts {
	c := charts{
		curves: view.Pane{Name: "curves", Title: "Convergence", Draw: job.Note(
			"How each entry's best score rises as it spends its evaluations. Every entry has the same number.")},
		beans: view.Pane{Name: "beans", Title: "Spread", Draw: job.Note(
			"How the scores vary from seed to seed. A difference counts only if it is more than luck.")},
		reach: view.Pane{Name: "reach", Title: "Runs that reach a target", Draw: job.Note(
			"The share of each entry's runs that have reached a score, by each budget.")},
		cost: view.Pane{Name: "cost", Title: "Score against time", Draw: job.Note(
			"What each entry's score costs in time. On the Pareto front, nothing is both better and quicker.")},
	}
	if !v.hasResults() {
		return c
	}
	race := v.race()
	c.curves.Title = "Mean best " + race.Unit() + " by evaluations"
	c.curves.About = "The best score so far, averaged over seeds. A level line needs no seed."
	c.beans.About = "Each shape is wide where many runs ended. The dashed line is the overall mean."
	c.reach.About = "The sooner and higher a line rises, the more surely it reaches the target."
	c.cost.About = "Numbers are places. Nothing is both better and quicker than the front."
	c.curves.Note = "log scales"
	c.curves.Draw = func(a view.Area) []string { return race.Curves().Render(a.W, a.H) }
	c.beans.Title = race.Unit() + " of each run"
	c.beans.Note = "┃ mean"
	c.beans.Draw = func(a view.Area) []string { return race.Beans().Render(a.W, a.H) }
	c.reach.Title = "Runs that reach " + race.TargetText() + ", by evaluations"
	c.reach.Note = "←/→ target"
	c.reach.Draw = func(a view.Area) []string { return race.Reach().Render(a.W, a.H) }
	c.cost.Title = "Mean " + race.Unit() + " against time a run"
	c.cost.Note = "log scales"
	c.cost.Draw = func(a view.Area) []string { return race.Cost().Render(a.W, a.H) }
	return c
}

func (v *View) table() view.Pane {
	pane := view.Pane{Name: "table", Title: "Standings", Draw: job.Note("No run has ended yet.")}
	if v.hasResults() {
		pane.Note = v.job.Latest.CeilingText()
		pane.About = "≈: no detectable difference from the leader. ↑/↓ highlights an entry."
		pane.Draw = v.drawTable
	}
	return pane
}

// drawTable has the standings, scrolled to the chosen one, and under them the verdict and the legend if they fit.
func (v *View) drawTable(a view.Area) []string {
	race := v.race()
	table := race.Table(a.W - 2)
	first := max(0, v.place()-(a.H-2))
	lines := []string{"  " + table[0]}
	for place := first; place < len(race.Standings); place++ {
		lines = append(lines, widget.Pointer(place == v.place())+table[1+place])
	}
	a.Part(0, 1, a.W, len(lines)-1).OnClick(func(_, y int, _ tea.MouseButton) view.Command {
		v.chosen = race.Standings[first+y].Label
		return nil
	})
	verdict := widget.Prose(theme.Bold, race.Verdict(), a.W)
	if v.job.Unfinished() {
		verdict = widget.Prose(theme.Faint, "So far: "+race.Verdict(), a.W)
	}
	legend := widget.Prose(theme.Faint, report.Legend(race.Ranking), a.W)
	if len(lines)+len(verdict) < a.H {
		lines = append(lines, "")
	}
	lines = append(lines, verdict...)
	if len(lines)+len(legend) <= a.H {
		return job.Footed(a, lines, legend)
	}
	return lines
}
