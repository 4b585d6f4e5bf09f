package report

import (
	"math"

	"frontload/engine/study"
	"frontload/ui/chart"
	"frontload/ui/theme"
)

// Beans shows how each standing's scores are spread.
func (r Race) Beans() *chart.Beans { return r.beans.Styled(r.style) }

// evaluationsAxis covers every curve. It is logarithmic.
func (r Race) evaluationsAxis() chart.Axis {
	from, to := math.Inf(1), 10.0
	for _, s := range r.Standings {
		if !study.Deterministic(s.Config) {
			from = min(from, s.Curve[0].Evaluations)
			to = max(to, s.Curve[len(s.Curve)-1].Evaluations)
		}
	}
	return chart.Axis{From: min(from, to/10), To: to, Log: true, Label: chart.CountLabel}
}

// Curves plots the mean best score by evaluations. A deterministic result is a level line.
func (r Race) Curves() chart.Plot {
	best, worst := 1.0, 0.0
	for _, s := range r.Standings {
		best = min(best, 1-s.Mean)
		worst = max(worst, s.Curve[0].Loss)
	}
	p := chart.Plot{X: r.evaluationsAxis(), Y: chart.LossAxis(best, worst)}
	if r.Ceiling < 1 {
		floor := min(best, 1-r.Ceiling)
		// The origin moves with the ceiling, so that a loose one takes little room.
		p.Y.Origin = floor - max(best-p.Y.Origin, best-floor)
		p.Y.To = floor
		p.Levels = []chart.Mark{{Name: "ceiling", Style: theme.Plain, At: floor}}
	}
	for _, place := range r.drawingOrder() {
		s := r.Standings[place]
		if study.Deterministic(s.Config) {
			p.Levels = append(p.Levels, chart.Mark{Name: s.Label, Style: r.style(place), At: 1 - s.Mean})
			continue
		}
		series := chart.Series{Name: s.Label, Style: r.style(place)}
		for _, point := range s.Curve {
			series.Points = append(series.Points, chart.Point{X: point.Evaluations, Y: point.Loss})
		}
		series.Points = append(series.Points, chart.Point{X: p.X.To, Y: 1 - s.Mean})
		p.Series = append(p.Series, series)
	}
	return p
}

// TargetText names the target.
func (r Race) TargetText() string { return r.Unit() + " " + r.format().score(r.Target) }

// Reach plots the share of each stochastic standing's runs that have reached the target, by evaluations.
// This is known as a run-length distribution.
func (r Race) Reach() chart.Plot {
	p := chart.Plot{X: r.evaluationsAxis(), Y: chart.Axis{To: 1, Label: chart.PercentLabel}}
	earliest := p.X.To
	for _, place := range r.drawingOrder() {
		s := r.Standings[place]
		if study.Deterministic(s.Config) {
			continue
		}
		lengths := s.RunLengths(r.Target)
		earliest = min(earliest, lengths[0])
		points := []chart.Point{{X: p.X.From}}
		share := 0.0
		for i := 0; i < len(lengths) && !math.IsInf(lengths[i], 1); i++ {
			points = append(points, chart.Point{X: lengths[i], Y: share})
			share = float64(i+1) / float64(len(lengths))
			points = append(points, chart.Point{X: lengths[i], Y: share})
		}
		points = append(points, chart.Point{X: p.X.To, Y: share})
		series := chart.Series{Name: s.Label, Value: theme.Percent(share), Style: r.style(place), Points: points}
		p.Series = append(p.Series, series)
	}
	p.X.From = max(p.X.From, min(earliest/2, p.X.To/10))
	return p
}

// Cost plots each standing's mean score against its mean time. Each is drawn as its place.
func (r Race) Cost() chart.Plot {
	const signs = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	var options []option
	for _, s := range r.Standings {
		options = append(options, option{config: s.Config, score: s.Mean, seconds: s.Seconds})
	}
	p := frontPlot(options)
	for _, place := range r.drawingOrder() {
		sign := rune(signs[min(place, len(signs)-1)])
		p.Series = append(p.Series, chart.Series{
			Name: string(sign) + " " + r.Standings[place].Label, Style: r.style(place), Sign: sign,
			Points: []chart.Point{options[place].point()},
		})
	}
	return p
}

// Sheet returns the charts as slides.
func (r Race) Sheet() Sheet {
	title := r.Suite + ": "
	return Sheet{r.Suite, map[string]chart.Slide{
		"beans":  {Figure: r.Beans(), Title: title + r.Unit() + " by algorithm", X: r.Unit()},
		"curves": {Figure: r.Curves(), Title: title + "convergence", X: "evaluations", Y: "mean best " + r.Unit()},
		"reach":  {Figure: r.Reach(), Title: title + "runs that reach " + r.TargetText(), X: "evaluations", Y: "runs"},
		"cost":   {Figure: r.Cost(), Title: title + r.Unit() + " against time", X: "time a run", Y: r.Unit()},
	}}
}
