// Package study runs searches many times over and analyses the results: races between algorithms, grids of
// settings, and the statistics that say which differences are real. The adaptive tuner is in the package tune.
package study

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"slices"

	"frontload/engine/plan"
	"frontload/model"
)

// A Subject is a suite to search.
type Subject struct {
	Name string
	// Metric names the score that Problem maximises.
	Metric  string
	Problem *model.Problem
	// CE scores orders by coverage effectiveness, without weights. It is nil for a suite with no coverage.
	CE *model.Problem
}

// NewSubject returns the problem that a plan poses, with its pins, weights and dependencies.
func NewSubject(name string, p *plan.Plan) Subject {
	return Subject{Name: name, Metric: p.Metric(), Problem: p.Problem, CE: p.CE()}
}

// Fingerprint tells apart suites, weights and pins that go by one name. Results tables store it, so it must not
// change between releases. It starts with a letter so that spreadsheets keep it as text.
func (s Subject) Fingerprint() string {
	p := s.Problem
	hash := fnv.New32a()
	add := func(data any) { _ = binary.Write(hash, binary.LittleEndian, data) } // a hash takes anything
	for _, classes := range p.Classes {
		add(int32(len(classes)))
		add(classes)
	}
	add(p.Sizes)
	add(p.Cost)
	if p.Weighted() || p.Risk {
		add(p.Weight)
		add(p.Risk)
	}
	order := model.Identity(p.Tests())
	for range 2 { // a pin moves a test in the original order or in its reverse
		add([]int32(p.Constraints.Repaired(order)))
		slices.Reverse(order)
	}
	return fmt.Sprintf("x%08x", hash.Sum32())
}
