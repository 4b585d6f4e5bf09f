package tune

import (
	"fmt"

	"frontload/engine/study"
	"frontload/ui/job"
	"frontload/ui/report"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// tunerPanes are the parts of the tuner's results.
type tunerPanes struct{ board, settings, history, heat, cost, check view.Pane }

func (m *tunerMode) Panes(s view.State, r view.Rect) []view.Pane {
	p := m.panes()
	if m.editing {
		summary := fmt.Sprintf("Search these in %s of %s evaluations. %s starts.",
			theme.Plural(m.setup.size(runsSetting), "run"), theme.Count(m.setup.size(budgetSetting)),
			theme.Key.Paint("enter"))
		const about = "Searches the ticked values and ranges for the settings that do best."
		return m.setup.above(r, m.setup.pane("What to tune", about, summary), p.board, p.history)
	}
	settingRows := len(m.domains())
	leaders := func(r view.Rect) []view.Pane {
		// Each setting gets as many lines as leave the leaderboard a fair part.
		const leastBoard, frame = 7, 3
		lines := max(1, r.H*11/20/settingRows)
		top, bottom := r.SplitY(max(r.H-lines*settingRows-frame, leastBoard))
		return []view.Pane{job.At(bottom, p.settings), job.At(top, p.board)}
	}
	overview := func(r view.Rect) []view.Pane {
		left, right := r.SplitX(max(80, r.W/2))
		panes := leaders(left)
		top, bottom := right.SplitY(panes[1].Rect.H)
		if !job.Spacious(r) {
			return append(panes, job.At(top, p.history), job.At(bottom, p.heat))
		}
		middle, bottom := bottom.SplitY(bottom.H * 2 / 5)
		return append(panes, job.At(top, p.history), job.At(middle, p.heat), job.At(bottom, p.cost))
	}
	status := func(width int) string { return m.job.Status(s, width) }
	return m.pages.Panes(r, status, overview, job.Page{Name: "board", Panes: leaders},
		job.Alone(p.history), job.Alone(p.heat), job.Alone(p.cost), job.Alone(p.check))
}

func (m *tunerMode) panes() tunerPanes {
	p := tunerPanes{
		board: view.Pane{Name: "board", Title: "Leaderboard", Draw: job.Note(
			"The tuner learns from each run which settings to try next. " +
				"The best so far stand here, and the winner is checked against the defaults on fresh seeds.")},
		settings: view.Pane{Name: "settings", Title: "Where the latest runs went", Note: "x bans · X fixes"},
		history: view.Pane{Name: "runs", Title: "Runs", Draw: job.Note(
			"Each run's score, rising as the search narrows. " +
				"While it runs you can ban or fix a value, or add a candidate of your own.")},
		heat: view.Pane{Name: "heat", Title: "Two settings together", Draw: job.Note(
			"A heat map needs results, and two settings that vary.")},
		cost:  view.Pane{Name: "cost", Title: "Score against time", Draw: job.Note("No run has ended yet.")},
		check: checkPane(nil, nil),
	}
	if !m.job.Started() {
		return p
	}
	t := m.job.Latest
	p.settings.About = "The bars start out even, and narrow to the values that do best."
	p.settings.Draw = func(a view.Area) []string {
		domains := m.domains()
		return m.cursor.draw(a, domains, t.Distributions(domains), func() view.Command { return nil })
	}
	if !m.hasResults() {
		return p
	}
	p.board.About = "Predictions also draw on similar settings, so they are steadier than means."
	p.history.About = "Each dot is a run. They rise as the tuner learns where to look."
	p.heat.About = "The leader's score if two of its settings changed. ↑/↓ and p choose them."
	p.cost.About = "Each dot is a candidate. Nothing is both better and quicker than the front."
	p.board.Note = theme.Plural(len(t.Leaderboard), "candidate")
	p.board.Draw = m.drawBoard
	p.history.Title = t.Unit + " of each run"
	p.history.Note = "log scale"
	p.history.Draw = view.Chart(t.History.Render)
	p.cost.Title = "Predicted " + t.Unit + " against time a run"
	p.cost.Note = "◆ Pareto front"
	p.cost.Draw = view.Chart(t.Cost.Render)
	p.check = checkPane(t.Outcome, t.Checks)
	heat := m.heat.Value()
	if heat != nil {
		p.heat.Title = heat.Pair()
		p.heat.Note = "predicted " + t.Unit
		p.heat.Draw = view.Chart(heat.Render)
	}
	return p
}

func (m *tunerMode) drawBoard(a view.Area) []string {
	t := m.job.Latest
	verdict := checkVerdict(t.Outcome, "The leader", a.W)
	return job.Footed(a, t.Board(a.W, a.H-len(verdict)-1), verdict)
}

// checkVerdict says what the check of a subject found, or that it is still to come.
func checkVerdict(outcome *study.Outcome, subject string, width int) []string {
	if outcome == nil {
		return widget.Prose(theme.Faint, subject+" is still to be checked on fresh seeds.", width)
	}
	verdict, style := report.CheckVerdict(outcome, subject)
	return widget.Prose(style.With(theme.Bold), verdict, width)
}

// checkPane shows the race between the leader and the defaults. outcome is nil until it has ended.
func checkPane(outcome *study.Outcome, races []report.Race) view.Pane {
	pane := view.Pane{Name: "check", Title: "Check on fresh seeds", Draw: job.Note(
		"The leader was chosen partly for its luck. So at the end it races the defaults on seeds that neither has seen.")}
	if outcome == nil {
		return pane
	}
	race := races[0]
	pane.About = "The leader against the defaults, on seeds that played no part in choosing it."
	pane.Draw = func(a view.Area) []string {
		const leastReach = 7
		lines := append(report.CheckTable(outcome, a.W), checkVerdict(outcome, "The leader", a.W)...)
		left := a.H - len(lines)
		beans := max(3, left/3) | 1 // two beans of equal height, and the axis
		if left-beans-1 < leastReach {
			return append(lines, race.Beans().Render(a.W, left)...)
		}
		lines = append(lines, race.Beans().Render(a.W, beans)...)
		lines = append(lines, theme.Bold.Paint("Runs that reach "+race.TargetText()+", by evaluations"))
		return append(lines, race.Reach().Render(a.W, a.H-len(lines))...)
	}
	return pane
}
