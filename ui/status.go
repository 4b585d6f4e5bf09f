package ui

import (
	"fmt"

	"frontload/engine/catalog"
	"frontload/engine/live"
	"frontload/engine/plan"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/words"
)

// status says how the live search is doing, in at most width cells. Its speed matters only to a view that steers it.
func (st *steering) status(width int, steered bool) string {
	s := st.state()
	var branch, cost, sooner, known string
	if extra, ok := s.PinsCost(); ok {
		cost = theme.Pin.Paint("pins cost " + extra)
	}
	metric := s.Snap.Plan.Metric() // on a large suite, the search may take a moment to follow the plan
	if metric == s.Plan.Metric() && (metric == plan.CE || metric == plan.Risk) {
		sooner = words.Sooner(s.Snap.Best.Loss, s.Original.Loss) + " original"
	}
	loss, found := s.BestLoss()
	if found && theme.Score(loss) != theme.Score(s.Snap.Best.Loss) {
		known = theme.Faint.Paint("best known " + theme.Score(loss))
	}
	score := catalog.MetricName(s.Snap.Plan.Settings) + " " + theme.Bold.Paint(theme.Score(s.Snap.Best.Loss))
	generation := fmt.Sprint("gen ", s.Snap.Generation)
	if len(s.Snap.Future) > 0 {
		generation += fmt.Sprint(" of ", s.Snap.Run.Generation)
	}
	n := len(s.Snap.Branches)
	if n > 1 {
		branch = theme.Series(s.Snap.Branch).Paint(fmt.Sprintf("branch %d of %d", s.Snap.Branch+1, n))
	}
	return theme.Fitting(width, " "+st.activity(), generation, branch, view.If(steered, st.rate()), score, cost,
		sooner, known)
}

func (st *steering) activity() string {
	switch {
	case st.snap.Replaying:
		return theme.Greedy.Paint("replaying")
	case st.paused && !st.snap.Paused && len(st.subject.Suite.Tests) < live.Large:
		return theme.Greedy.Paint("pausing") // a quick generation may still end; a slow one is abandoned
	case st.paused:
		return theme.Greedy.Paint("paused")
	case st.state().Done():
		return theme.Cyan.Paint("done") + " (" + string(st.snap.Stop) + ")"
	}
	return theme.Best.Paint("running")
}

// rate is the speed that was asked for or, where the search cannot keep up, its own.
func (st *steering) rate() string {
	asked, measured := speeds[st.speed], st.snap.Rate
	running := !st.state().Still()
	switch {
	case running && measured > 0 && (asked == 0 || measured < 0.8*float64(asked)):
		return theme.Figure(measured) + "/s"
	case asked > 0:
		return theme.Count(asked) + "/s"
	}
	return "unlimited"
}

// knownLine says how good the order is that w would write.
func (st *steering) knownLine(width int) string {
	s := st.state()
	loss, ok := s.BestLoss()
	if !ok {
		return theme.Faint.Paint("Looking for the best order…")
	}
	line := fmt.Sprintf("Best known: %s %s", s.Metric(), theme.Score(loss))
	var reached, gap string
	if s.Plan.Metric() == plan.CE {
		reached = words.Reached(s.Suite, loss, s.Plan.Problem.Total)
	}
	if s.Report.Optimal {
		line += ", optimal"
	} else if s.Report.Done {
		gap = words.Gap(loss, s.Floor())
	}
	return theme.Fitting(width, line, gap, reached)
}
