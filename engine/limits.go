package engine

import (
	"slices"
	"time"
)

// limits are the readings at which a search stops. Zero means no limit.
type limits struct {
	generation, stagnant int
	evaluations          int64
	elapsed              time.Duration
	target               float64
}

// newLimits counts the settings' limits from the present, and from the given number of evaluations.
func (s *Search) newLimits(evaluations int64) limits {
	l := limits{target: s.Settings.Float(Target)}
	steps := s.Settings.Int(Generations)
	if !s.Settings.Budgeted() {
		steps = s.Method.Steps
	}
	if steps > 0 {
		l.generation = s.Generation + steps
	}
	budget := s.Settings.Int(Evaluations)
	if budget > 0 {
		l.evaluations = evaluations + int64(budget)
	}
	limit := s.Settings.Duration(TimeLimit)
	if limit > 0 {
		l.elapsed = s.Elapsed + limit
	}
	if slices.Contains(s.Method.Settings, Stagnancy) {
		l.stagnant = s.Settings.Int(Stagnancy)
	}
	return l
}

// wake counts the limits afresh, which is how a change lets a finished search go on.
func (s *Search) wake() {
	s.withdrawClaims()
	s.Stop, s.Stagnant = s.Progress().Stop, 0
	s.limits = s.newLimits(s.Progress().Evaluations)
}

// LimitEvaluations sets the count of evaluations at which the search stops, until the next change.
// Unlike the setting Evaluations it is not a budget that the algorithm can plan for.
func (s *Search) LimitEvaluations(total int64) { s.limits.evaluations = total }

// stopReason returns the first stop rule that holds, if any does.
func (s *Search) stopReason() Stop {
	const rounding = 1e-15
	p, l := s.Progress(), s.limits
	switch {
	case p.Stop != "":
		return p.Stop
	case p.Best == nil:
		return ""
	case l.target > 0 && p.Loss <= 1-l.target+rounding:
		return StopTarget
	case l.generation > 0 && s.Generation >= l.generation:
		return StopGenerations
	case l.evaluations > 0 && p.Evaluations >= l.evaluations:
		return StopEvaluations
	case l.stagnant > 0 && s.Stagnant >= l.stagnant:
		return StopStagnancy
	case l.elapsed > 0 && s.Elapsed >= l.elapsed:
		return StopTime
	}
	return ""
}

// Endless reports whether only an interrupt or a target would end a search with these settings.
func (m *Method) Endless(s Settings) bool {
	return m.Steps == 0 && slices.Contains(m.Settings, Stagnancy) && s.Int(Stagnancy) == 0 && !s.Budgeted()
}
