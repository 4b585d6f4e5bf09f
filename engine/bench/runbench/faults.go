package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"frontload/engine/project"
	"frontload/engine/project/runner"
	"frontload/engine/project/testrun"
)

// findFaults tries candidates until it has as many faults and edits as the flags ask for.
func (s *subject) findFaults() {
	const mostCommits = 60
	check(os.Setenv("GOCACHE", goCache()))
	check(os.Setenv("XDG_CACHE_HOME", s.path("cache")))
	p := must(project.Open(context.Background(), s.path("project")))

	commits := strings.Fields(s.command("git", "log", "--no-merges", "--format=%h", "-i", "-E", "--grep=fix|bug|panic"))
	for ; s.count(true) < *reverted && s.TriedCommits < min(len(commits), mostCommits) && !outOfTime(); s.save() {
		s.try(p, s.revert(commits[s.TriedCommits]))
		s.TriedCommits++
	}
	mutants := s.candidates(p, mutate)
	for ; s.count(false) < *seeded && s.TriedMutants < len(mutants) && !outOfTime(); s.save() {
		s.try(p, mutants[s.TriedMutants]())
		s.TriedMutants++
	}
	for harmless := s.candidates(p, restate); len(s.Edits) < min(*edits, len(harmless)); s.save() {
		s.Edits = append(s.Edits, harmless[len(s.Edits)]())
	}
}

func (s *subject) count(isReal bool) (n int) {
	for _, c := range s.Faults {
		if c.Real == isReal {
			n++
		}
	}
	return n
}

// try keeps a change if it builds and a test fails, without hanging. Only tests that the change
// can reach are run, since most of a suite's time would otherwise go on changes that nothing detects.
func (s *subject) try(p *project.Project, c *change) {
	if c == nil {
		return
	}
	defer s.apply(c, false)()
	var reached []string
	must(testrun.Do(context.Background(), p, testrun.Options{DryRun: true}, func(e testrun.Event) {
		if planned, ok := e.(testrun.Planned); ok {
			for t, reason := range planned.Plan.Reasons() {
				if reason != 0 {
					reached = append(reached, planned.Plan.Suite.Tests[t].ID)
				}
			}
		}
	}))
	if len(reached) == 0 {
		return
	}
	options := testrun.Options{Only: reached, FailFast: true, Timeout: 30 * time.Second}
	report := must(testrun.Do(context.Background(), p, options, func(testrun.Event) {}))
	first := slices.IndexFunc(report.Outcomes, func(o *testrun.Outcome) bool { return o.Listed && o.Status.Bad() })
	if first >= 0 && report.Outcomes[first].Status != runner.Hung && len(report.Problems) == 0 {
		c.Test, c.Unit = report.Outcomes[first].ID, report.Outcomes[first].Unit
		s.Faults = append(s.Faults, c)
	}
	log.Printf("%s: %s: detected by %q", s.Name, c.Name, c.Test)
}

func isTestFile(name string) bool {
	return strings.HasSuffix(name, "_test.go") || strings.HasPrefix(path.Base(name), "test_") ||
		strings.Contains(name, "testdata/")
}

// revert returns the change that takes a commit's fix out of the source and leaves its tests. It
// is nil unless the commit changed both, and its fix is still there to take out.
func (s *subject) revert(commit string) *change {
	names := strings.Fields(s.command("git", "show", "--format=", "--name-only", "--diff-filter=M", commit))
	sources := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return isTestFile(name) || path.Ext(name) != ".go" && path.Ext(name) != ".py"
	})
	if len(sources) == 0 || len(sources) > 3 || !slices.ContainsFunc(names, isTestFile) {
		return nil
	}
	patch := s.path("fix.patch")
	s.command(append([]string{"git", "show", "--format=", "--output=" + patch, commit, "--"}, sources...)...)
	if _, err := s.execute("git", "apply", "--reverse", patch); err != nil {
		return nil
	}
	defer s.command("git", "checkout", "--", ".")
	c := &change{Name: "revert " + commit, Real: true, Files: map[string]string{}}
	for _, name := range sources {
		c.Files[name] = string(must(os.ReadFile(s.path("project", name))))
	}
	return c
}

// candidates returns, in a seeded random order, a change for each covered line that rewrite alters.
func (s *subject) candidates(p *project.Project, rewrite func(line string) string) (changes []func() *change) {
	files, seen := map[string][]string{}, map[string]bool{}
	for _, r := range p.Suite.Requirements {
		if files[r.File] == nil {
			text, _ := os.ReadFile(s.path("project", r.File)) // generated code may name a file that is not there
			files[r.File] = strings.Split(string(text), "\n")
		}
		lines := files[r.File]
		for number := int(r.Line); number <= min(int(max(r.Line, r.EndLine)), len(lines)); number++ {
			name, rewritten := fmt.Sprintf("%s:%d", r.File, number), rewrite(lines[number-1])
			if seen[name] || rewritten == lines[number-1] {
				continue
			}
			seen[name] = true
			changes = append(changes, func() *change {
				text := slices.Concat(lines[:number-1], []string{rewritten}, lines[number:])
				return &change{Name: name, Files: map[string]string{r.File: strings.Join(text, "\n")}}
			})
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(changes), func(i, j int) { changes[i], changes[j] = changes[j], changes[i] })
	return changes
}

// swaps make a one-line fault in Go or Python.
var swaps = [][2]string{
	{" == ", " != "}, {" != ", " == "}, {" < ", " >= "}, {" > ", " <= "}, {" <= ", " > "}, {" >= ", " < "},
	{" + ", " - "}, {" - ", " + "}, {" += ", " -= "}, {" && ", " || "}, {" || ", " && "},
	{" and ", " or "}, {" or ", " and "}, {" is None", " is not None"}, {"if not ", "if "},
}

var comment = regexp.MustCompile(`^\s*(//|#)`)

// mutate changes the first operator that it knows in a line.
func mutate(line string) string {
	for _, swap := range swaps {
		if strings.Contains(line, swap[0]) && !comment.MatchString(line) {
			return strings.Replace(line, swap[0], swap[1], 1)
		}
	}
	return line
}

var condition = regexp.MustCompile(`^(\s*if )([^;:#/]+?)( \{|:)$`)

// restate puts the condition of an if statement in brackets, which changes the code and not its meaning.
func restate(line string) string { return condition.ReplaceAllString(line, "$1($2)$3") }
