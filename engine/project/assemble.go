package project

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"frontload/engine/project/changes"
	"frontload/engine/project/runner"
	"frontload/model"
)

// assemble makes a suite of what the surveys measured.
func assemble(ctx context.Context, w *workspace, p model.Project, surveys []*survey) *model.Suite {
	suite := &model.Suite{Name: filepath.Base(w.dir), Unit: "line", Project: &p}
	if p.Runner == Go {
		suite.Unit = "block"
	}
	index, files := map[runner.Block]int32{}, map[string]bool{}
	for _, s := range surveys {
		for _, m := range s.tests {
			for _, block := range m.covers {
				index[block] = 0
			}
		}
	}
	for i, b := range slices.SortedFunc(maps.Keys(index), compareBlocks) {
		index[b], files[b.File] = int32(i), true
		suite.Requirements = append(suite.Requirements, model.Requirement{File: b.File, Line: b.Line, EndLine: b.EndLine})
	}

	p.Sources, p.Needs, p.BrokenBy = map[string]map[string][2]int32{}, map[string][]string{}, map[string][]string{}
	groups := map[string][]string{}
	for _, s := range surveys {
		for _, test := range s.unit.Tests {
			m := s.tests[test]
			if m == nil {
				continue
			}
			covers := make([]int32, len(m.covers))
			for i, block := range m.covers {
				covers[i] = index[block]
			}
			slices.Sort(covers)
			suite.Tests = append(suite.Tests, model.Test{ID: test.ID, Seconds: math.Ceil(m.Seconds*1e6) / 1e6, Covers: slices.Compact(covers), Note: m.note})
			if test.File != "" {
				if p.Sources[test.File] == nil {
					p.Sources[test.File] = map[string][2]int32{}
				}
				p.Sources[test.File][test.ID], files[test.File] = test.Lines, true
			}
			if len(m.Needs) > 0 {
				p.Needs[test.ID] = m.Needs
			}
			if len(m.BrokenBy) > 0 {
				p.BrokenBy[test.ID] = m.BrokenBy
			}
			if w.runner.Exclusive() {
				m.Setup = s.unit.Name // its process ends whenever another package runs
			}
			if m.Setup != "" {
				groups[m.Setup] = append(groups[m.Setup], test.ID)
			}
		}
	}
	for _, setup := range slices.Sorted(maps.Keys(groups)) {
		if len(groups[setup]) > 1 {
			p.Groups = append(p.Groups, groups[setup])
		}
	}
	changes.Record(ctx, w.dir, slices.Collect(maps.Keys(files)), &p)
	return suite
}

func compareBlocks(a, b runner.Block) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.EndLine, b.EndLine), cmp.Compare(a.EndColumn, b.EndColumn))
}
