package report

import (
	"slices"
	"strconv"
	"strings"

	"frontload/engine"
	"frontload/engine/study"
	"frontload/engine/study/tune"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// A Tuning is a tuner's snapshot, ready to draw.
type Tuning struct {
	*tune.Snapshot
	// Unit names the score.
	Unit string
	// Tunable lists the settings that a heat map can show, those that matter most first.
	Tunable []*engine.Setting
	// History plots each run's score, in order.
	History chart.Plot
	Cost    Pareto
	// Checks has the race between the leader and the defaults on each suite, once it has ended.
	Checks []Race

	// settings lists those in which the standings may differ.
	settings []*engine.Setting
	format   scoreFormat
}

// NewTuning works out the charts of a snapshot.
func NewTuning(s *tune.Snapshot) *Tuning {
	t := &Tuning{Snapshot: s, Unit: unit(s.Results.Metric), Tunable: s.Tunable(), History: history(s)}
	for _, factor := range s.Results.Factors() {
		t.settings = append(t.settings, factor.Setting)
	}
	var options []option
	for _, standing := range s.Leaderboard {
		options = append(options, option{standing.Config, standing.Predicted, standing.Seconds})
	}
	if len(options) > 0 {
		t.format = formatFor(options[0].score, 4)
	}
	t.Cost = newPareto(options, t.settings, "predicted")
	if s.Outcome != nil {
		for _, ranking := range s.Outcome.Rankings {
			t.Checks = append(t.Checks, NewRace(ranking))
		}
	}
	return t
}

// history plots the runs on the first suite, and the median of the latest of them.
func history(s *tune.Snapshot) chart.Plot {
	const window = 15
	runs := chart.Series{Name: "runs", Sign: '•', Style: theme.Faint}
	median := chart.Series{Name: "median", Style: theme.Best}
	var losses []float64
	best, worst := 1.0, 0.0
	for i, run := range s.Results.Runs {
		if run.Suite != 0 {
			continue
		}
		loss := 1 - run.Score
		losses = append(losses, loss)
		best = min(best, loss)
		worst = max(worst, loss)
		latest := slices.Sorted(slices.Values(losses[max(0, len(losses)-window):]))
		runs.Points = append(runs.Points, chart.Point{X: float64(i + 1), Y: loss})
		median.Points = append(median.Points, chart.Point{X: float64(i + 1), Y: study.Quantile(latest, 0.5)})
	}
	return chart.Plot{
		X:      chart.Axis{To: float64(s.Planned), Label: chart.CountLabel},
		Y:      chart.LossAxis(best, worst),
		Series: []chart.Series{runs, median},
	}
}

// Board has a heading, and then the leaderboard's first rows. A person's candidates and the defaults are
// shown wherever they stand, as far as there is room.
func (t *Tuning) Board(width, rows int) []string {
	var first, marked []int
	for place, s := range t.Leaderboard {
		if (s.Added || s.Default) && len(marked) < rows/2 {
			marked = append(marked, place)
		} else {
			first = append(first, place)
		}
	}
	places := slices.Concat(marked, first)
	places = places[:max(0, min(rows, len(places)))]
	slices.Sort(places)
	if len(places) == 0 {
		return nil
	}
	add := func(heading string, spare int, cell func(tune.Standing) string) column {
		return newColumn(heading, spare, places, func(place int) string { return cell(t.Leaderboard[place]) })
	}
	config := func(place int) engine.Settings { return t.Leaderboard[place].Config }
	lines := configTable(places, config, t.settings, width,
		newColumn("", 0, places, t.placeName),
		add("predicted", 0, func(s tune.Standing) string { return t.format.score(s.Predicted) }),
		add("runs", 0, func(s tune.Standing) string { return theme.Count(s.Runs) }),
		add("mean", 2, func(s tune.Standing) string { return t.format.score(s.Observed.Mean) }),
		add("95% CI", 3, func(s tune.Standing) string { return t.format.margin(s.Observed) }),
		add("evals", 5, func(s tune.Standing) string { return short(s.Evaluations) }),
		add("time", 4, func(s tune.Standing) string { return seconds(s.Seconds) }))
	for i, place := range places {
		switch {
		case place == 0:
			lines[i+1] = theme.Best.Paint(lines[i+1])
		case t.Leaderboard[place].Added:
			lines[i+1] = theme.Pin.Paint(lines[i+1])
		case t.Leaderboard[place].Default:
			lines[i+1] = theme.Yellow.Paint(lines[i+1])
		}
	}
	return lines
}

func (t *Tuning) placeName(place int) string {
	name := strconv.Itoa(place + 1)
	switch {
	case t.Leaderboard[place].Added:
		return name + " yours"
	case t.Leaderboard[place].Default:
		return name + " default"
	}
	return name
}

// Distributions has a row for each of some domains, with the latest runs' share in each bin.
func (t *Tuning) Distributions(domains []tune.Domain) Values {
	values := Values{Bars: true, Row: -1}
	for _, d := range domains {
		values.Rows = append(values.Rows, DomainRow(d, t.Shares(d)))
	}
	return values
}

// Heat returns the predicted scores by two of Tunable.
func (t *Tuning) Heat(down, across *engine.Setting) *Heat {
	labels := func(s *engine.Setting) (labels []string) {
		for _, bin := range t.Space.Domain(s).Bins {
			labels = append(labels, bin.String())
		}
		return labels
	}
	cells := chart.HeatMap{Rows: labels(down), Columns: labels(across), Scores: t.Cells(down, across)}
	cells.Score = (t.format - 1).score
	return &Heat{cells, down.Name, across.Name}
}

// Sheets returns the charts as slides. heat may be nil.
func (t *Tuning) Sheets(heat *Heat) []Sheet {
	suites := t.Results.Suites
	title := strings.Join(suites, ", ") + ": "
	first := Sheet{suites[0], map[string]chart.Slide{
		"history": {Figure: t.History, Title: suites[0] + ": the runs of the tuning", X: "run", Y: t.Unit},
		"cost": {
			Figure: t.Cost.Plot, Title: title + "predicted " + t.Unit + " against time", X: "time a run", Y: t.Unit,
		},
	}}
	if heat != nil {
		first.Slides["heat"] = heat.slide(title + "predicted " + t.Unit)
	}
	sheets := []Sheet{first}
	for i, check := range t.Checks {
		if i > 0 {
			sheets = append(sheets, Sheet{check.Suite, map[string]chart.Slide{}})
		}
		slides := check.Sheet().Slides
		for _, name := range []string{"beans", "curves", "reach"} {
			sheets[i].Slides["check-"+name] = slides[name]
		}
	}
	return sheets
}
