package tune

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/job"
	"frontload/ui/report"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// gridPanes are the parts of a study's results.
type gridPanes struct{ tree, means, beans, generations, heat, cost, check view.Pane }

func (m *gridMode) Panes(s view.State, r view.Rect) []view.Pane {
	p := m.panes()
	if m.editing {
		const about = "Runs combinations of the ticked values, to find out which settings matter."
		return m.setup.above(r, m.setup.pane("Grid study: values to try", about, m.summary()), p.tree, p.beans)
	}
	overview := func(r view.Rect) []view.Pane {
		top, bottom := r.SplitY(15)
		topLeft, topRight := top.SplitX(r.W - max(72, r.W*2/5))
		panes := []view.Pane{job.At(topLeft, p.tree), job.At(topRight, p.means)}
		if !job.Spacious(r) {
			left, right := bottom.SplitX(topLeft.W)
			return append(panes, job.At(left, p.beans), job.At(right, p.heat))
		}
		left, right := bottom.SplitX(topLeft.W)
		beans, cost := left.SplitX(left.W / 2)
		heat, check := right.SplitY(right.H * 11 / 20)
		return append(panes, job.At(beans, p.beans), job.At(cost, p.cost), job.At(heat, p.heat), job.At(check, p.check))
	}
	status := func(width int) string { return m.job.Status(s, width) }
	return m.pages.Panes(r, status, overview, job.Alone(p.tree), job.Alone(p.means), job.Alone(p.beans),
		job.Alone(p.generations), job.Alone(p.heat), job.Alone(p.cost), job.Alone(p.check))
}

func (m *gridMode) summary() string {
	size, sample := m.setup.space.Grid().Size(), m.setup.size(sampleSetting)
	text := theme.Plural(size, "combination")
	if sample > 0 && sample < size {
		text = theme.Count(sample) + " of " + text
	}
	return text + " × " + theme.Plural(m.setup.size(trialsSetting), "trial") + ". " + theme.Key.Paint("enter") + " starts."
}

func (m *gridMode) panes() gridPanes {
	waiting := job.Note("No run has ended yet.")
	p := gridPanes{
		tree: view.Pane{Name: "tree", Title: "Regression tree", Draw: job.Note(
			"A study runs combinations of these values, and a tree splits the runs by the settings that matter most.")},
		means: view.Pane{Name: "means", Title: "What matters", Draw: waiting},
		beans: view.Pane{Name: "beans", Title: "Spread", Draw: job.Note(
			"How the scores are spread at each value of a setting. A difference counts only if it is more than luck.")},
		generations: view.Pane{Name: "gens", Title: "Generations", Draw: waiting},
		heat: view.Pane{Name: "heat", Title: "Two settings together", Draw: job.Note(
			"A heat map needs results, and two settings that vary.")},
		cost:  view.Pane{Name: "cost", Title: "Score against time", Draw: waiting},
		check: checkPane(nil, nil),
	}
	d := m.drawn.Value()
	if d == nil || !m.hasResults() {
		return p
	}
	p.tree.About = "Each split is by the setting that explains most. Those with ? may be luck."
	p.means.About = "Each setting's share of the variance. A p below 0.01 is more than luck."
	p.beans.About = "Each shape is wide where many runs ended. Dim ones are detectably worse."
	p.generations.About = "How many generations the runs took."
	p.heat.About = "The mean score at each pair of values. The arrows choose the settings."
	p.cost.About = "Each dot is a combination. Nothing is both better and quicker than the front."
	p.tree.Note = "mean " + d.Unit + ", runs"
	p.tree.Draw = d.drawTree
	p.means.Title = "What matters, and means" + d.By
	p.means.Draw = func(a view.Area) []string { return m.drawMeans(a, d) }
	p.beans.Title = d.Unit + d.By
	p.beans.Note = "┃ mean"
	p.beans.Draw = view.Chart(d.Scores.Render)
	p.generations.Title = "Generations" + d.By
	p.generations.Draw = view.Chart(d.Generations.Render)
	p.cost.Title = d.Unit + " against time a run"
	p.cost.Note = "◆ Pareto front"
	p.cost.Draw = view.Chart(d.Cost.Render)
	p.check = checkPane(d.outcome, d.checks)
	if d.Heat != nil {
		p.heat.Title = d.Heat.Pair()
		p.heat.Note = "mean " + d.Unit
		p.heat.Draw = view.Chart(d.Heat.Render)
	}
	return p
}

func (d *drawing) drawTree(a view.Area) []string {
	if d.factor == nil {
		return append(d.Tree.Render(a.W, 1), "", "No setting varies: e chooses more values.")
	}
	var values []string
	for _, f := range d.analysis.Factors {
		if value, taken := d.leader[f.Setting.Name]; taken {
			values = append(values, f.Setting.Name+" "+value)
		}
	}
	footer := widget.Prose(theme.Plain, "Leading: "+strings.Join(values, ", "), a.W)
	footer = append(footer, checkVerdict(d.outcome, "It", a.W)...)
	tree := d.Tree.Render(a.W, a.H-len(footer))
	if len(tree)+len(footer) < a.H {
		tree = append(tree, theme.Faint.Paint(report.TreeLegend(d.Tree.Root)))
	}
	return job.Footed(a, tree, footer)
}

func (m *gridMode) drawMeans(a view.Area, d *drawing) []string {
	if d.factor == nil {
		return nil
	}
	const meansWidth, rule = 38, " │ "
	factors := d.analysis.Factors
	effects := report.Effects(d.analysis, a.W-meansWidth-theme.Width(rule)-2)
	for i := range effects {
		effects[i] = widget.Pointer(i > 0 && factors[i-1] == d.factor) + effects[i]
	}
	left := theme.Width(effects[0])
	a.Part(0, 1, left, len(factors)).OnClick(func(_, y int, _ tea.MouseButton) view.Command {
		m.by = factors[y].Setting
		return nil
	})
	right := a.W - left - theme.Width(rule)
	means := report.Means(d.analysis, d.factor, right)
	rows := max(len(effects), len(means))
	rules := make([]string, rows)
	for i := range rules {
		rules[i] = theme.Faint.Paint(rule)
	}
	lines := theme.Beside(theme.Block(effects, left, rows), rules, theme.Block(means, right, rows))
	findings := widget.Prose(theme.Plain, report.Findings(d.analysis), a.W)
	if rows+len(findings) > a.H {
		return lines
	}
	return job.Footed(a, lines, findings)
}
