package collect

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"frontload/engine/project/changes"
	"frontload/engine/project/collect/measure"
	"frontload/model"
	"frontload/model/format"
)

// inputs are the project's files as the tests found them.
type inputs struct {
	tree *changes.Tree
	root string
	// began is when the tests began to run.
	began time.Time
}

// isInput reports whether something that a test opened was there for it to read, and is not its own output.
func (in inputs) isInput(name string) bool {
	info, err := os.Stat(filepath.Join(in.root, filepath.FromSlash(name)))
	isWritten := err == nil && !info.IsDir() && info.ModTime().After(in.began) && !info.ModTime().After(time.Now())
	return err == nil && !isWritten && !strings.Contains("/"+name, "/.git/")
}

// assemble gives a suite its tests and requirements, and returns the ids of those that were just measured.
func assemble(s *model.Suite, units []*measure.Unit, blocks []model.Requirement, in inputs) (measured []string) {
	p := s.Project
	p.Sources, p.Traits, p.Opens = map[string]map[string][2]int32{}, map[string]model.Trait{}, map[string][]string{}
	p.Needs, p.BrokenBy, p.Setups = map[string][]string{}, map[string][]string{}, map[string]string{}
	isCovered := make([]bool, len(blocks))
	for _, u := range units {
		unit := model.TestUnit{Path: u.Path, Prefix: u.Prefix, Startup: u.Startup}
		for _, test := range u.Tests {
			unit.Tests = append(unit.Tests, test.ID)
			addTest(s, test)
			for _, block := range test.Covers {
				isCovered[block] = true
			}
			if test.Measured {
				measured = append(measured, test.ID)
			}
		}
		p.Units = append(p.Units, unit)
	}
	p.GroupBySetup()
	dropAbsent(s, p.Needs)
	dropAbsent(s, p.BrokenBy)

	maps.DeleteFunc(p.Opens, func(name string, _ []string) bool { return !in.isInput(name) })
	p.Shared = slices.DeleteFunc(p.Shared, func(name string) bool { return !in.isInput(name) })
	named := slices.Concat(slices.Collect(maps.Keys(p.Opens)), slices.Collect(maps.Keys(p.Sources)), p.Shared)
	for i, block := range blocks {
		if isCovered[i] && (len(named) == 0 || named[len(named)-1] != block.File) {
			named = append(named, block.File)
		}
	}
	p.Files = in.tree.Hashes(named)
	isUnread := func(name string) bool { return p.Files[name] == nil }
	maps.DeleteFunc(p.Opens, func(name string, _ []string) bool { return isUnread(name) })
	p.Shared = slices.DeleteFunc(p.Shared, isUnread)
	slices.SortFunc(p.Shared, format.ComparePaths)
	for i, block := range blocks {
		isCovered[i] = isCovered[i] && !isUnread(block.File)
	}
	numberRequirements(s, blocks, isCovered)
	return measured
}

func addTest(s *model.Suite, test *measure.Test) {
	p := s.Project
	seconds := measure.Round(test.Seconds)
	s.Tests = append(s.Tests, model.Test{ID: test.ID, Seconds: seconds, Covers: test.Covers, Note: test.Note})
	if test.File != "" {
		if p.Sources[test.File] == nil {
			p.Sources[test.File] = map[string][2]int32{}
		}
		p.Sources[test.File][test.ID] = test.Lines
	}
	if test.Setup != "" {
		p.Setups[test.ID] = test.Setup
	}
	if test.Traits != 0 {
		p.Traits[test.ID] = test.Traits
	}
	p.Needs[test.ID], p.BrokenBy[test.ID] = test.Needs, test.BrokenBy
	slices.Sort(test.Opens)
	for _, name := range slices.Compact(test.Opens) {
		p.Opens[name] = append(p.Opens[name], test.ID)
	}
}

// dropAbsent leaves only the suite's own tests in lists of other tests. One that was split is replaced by its subtests.
func dropAbsent(s *model.Suite, lists map[string][]string) {
	maps.DeleteFunc(lists, func(_ string, others []string) bool { return len(others) == 0 })
	if len(lists) == 0 {
		return
	}
	index := s.Index()
	for id, others := range lists {
		var present []string
		for _, other := range others {
			if _, ok := index[other]; ok {
				present = append(present, other)
				continue
			}
			for _, test := range s.Tests {
				if strings.HasPrefix(test.ID, other+"/") {
					present = append(present, test.ID)
				}
			}
		}
		lists[id] = present
		if present == nil {
			delete(lists, id)
		}
	}
}

// numberRequirements lists the covered blocks in order, and makes the tests' coverage refer to that list.
func numberRequirements(s *model.Suite, blocks []model.Requirement, isCovered []bool) {
	var covered []int32
	for i := range blocks {
		if isCovered[i] {
			covered = append(covered, int32(i))
		}
	}
	slices.SortFunc(covered, func(i, j int32) int {
		a, b := &blocks[i], &blocks[j]
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Column, b.Column), cmp.Compare(a.EndLine, b.EndLine))
	})
	numbers := make([]int32, len(blocks))
	for number, i := range covered {
		numbers[i] = int32(number)
		s.Requirements = append(s.Requirements, blocks[i])
	}
	for t := range s.Tests {
		covers := s.Tests[t].Covers[:0]
		for _, block := range s.Tests[t].Covers {
			if isCovered[block] {
				covers = append(covers, numbers[block])
			}
		}
		slices.Sort(covers)
		s.Tests[t].Covers = slices.Compact(covers)
	}
}
