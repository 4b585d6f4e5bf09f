package project

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"frontload/engine/project/changes"
)

// reasons returns those that are not zero, by test name.
func (f *fixture) reasons(base string) map[string]Reason {
	f.Helper()
	reasons, err := Urgency(f.Context(), f.dir, f.suite, base)
	f.must(err)
	named := map[string]Reason{}
	for t, reason := range reasons {
		if id := f.suite.Tests[t].ID; reason != 0 {
			named[id[strings.LastIndexByte(id, '.')+1:]] = reason
		}
	}
	return named
}

// record makes it as if the suite had been collected now. The lines must not have moved.
func (f *fixture) record() {
	var files []string
	for name := range f.suite.Project.Files {
		files = append(files, name)
	}
	changes.Record(f.Context(), f.dir, files, f.suite.Project)
}

func TestChangedLines(t *testing.T) {
	collected := newFixture(t, "sound")
	collected.options.Flags = []string{"-run=Double|Negative|Total|ExampleSign"}
	collected.collect()

	const calc, tests = "calc/calc.go", "calc/calc_test.go"
	type marks = map[string]Reason
	negative := marks{"TestNegative": CoversChange}
	breakSign := func(f *fixture) { f.edit(calc, "return -1", "return -2") }
	shift := func(f *fixture) { f.edit(calc, "const Rate", strings.Repeat("// more\n", 5)+"const Rate") }
	move := func(f *fixture) {
		f.must(os.Rename(filepath.Join(f.dir, calc), filepath.Join(f.dir, "calc/año nuevo.go")))
	}
	record, commit := (*fixture).record, (*fixture).commit
	edit := func(name, from, to string) func(*fixture) { return func(f *fixture) { f.edit(name, from, to) } }
	type steps = []func(*fixture)
	for name, c := range map[string]struct {
		steps steps
		base  string
		want  marks
	}{
		"nothing":          {steps: steps{commit, record}},
		"outside git":      {steps: steps{shift, breakSign}, want: negative},
		"uncommitted":      {steps: steps{commit, record, breakSign}, want: negative},
		"committed":        {steps: steps{commit, record, shift, commit, breakSign, commit}, want: negative},
		"only shifted":     {steps: steps{commit, record, shift}},
		"only moved":       {steps: steps{commit, record, move}},
		"moved, not added": {steps: steps{commit, record, shift, breakSign, move}, want: negative},
		"moved, committed": {steps: steps{commit, record, shift, breakSign, move, commit}, want: negative},
		"commit is gone":   {steps: steps{commit, func(f *fixture) { f.suite.Project.Commit = strings.Repeat("a", 40) }, breakSign}, want: negative},
		"dirty at collect": {steps: steps{shift, breakSign, commit, edit(calc, strings.Repeat("// more\n", 5), ""), edit(calc, "return -2", "return -1"), record}, want: negative},
		"dirty, reverted":  {steps: steps{commit, breakSign, record, edit(calc, "return -2", "return -1")}, want: negative},
		"older base":       {steps: steps{commit, breakSign, commit, record, shift, move, commit}, base: "HEAD~2", want: negative},
		"newer base":       {steps: steps{commit, record, shift, edit(calc, "n * Rate", "n + n"), commit, breakSign}, base: "HEAD", want: negative},
		"base, not added":  {steps: steps{commit, record, breakSign, move}, base: "HEAD", want: negative},
		"line removed":     {steps: steps{commit, record, edit(calc, "\t\treturn -1\n", "")}, base: "HEAD", want: negative},
		"line added":       {steps: steps{edit(calc, "\t\treturn -1\n", "\t\tn++\n\t\treturn -1\n")}, want: negative},
		"function added":   {steps: steps{edit(calc, "func Sign", "func other() {\n\tprintln()\n}\n\nfunc Sign")}},
		"line endings":     {steps: steps{edit(calc, "return -1\n", "return -1\r\n")}},
		"other package":    {steps: steps{edit(calc, "n * Rate", "n + n")}, want: marks{"TestDouble": CoversChange, "TestTotal": CoversChange}},
		"test edited":      {steps: steps{edit(tests, "Sign(-2)", "Sign(-3)")}, want: marks{"TestNegative": Edited}},
		"TestMain edited":  {steps: steps{edit(tests, "start calc", "go")}, want: marks{"TestDouble": Near, "TestNegative": Near}},
		"constant":         {steps: steps{edit(calc, "Rate = 2", "Rate = 3")}, want: marks{"TestDouble": Near, "TestNegative": Near, "TestTotal": Near, "ExampleSign": Near}},
		"test data":        {steps: steps{commit, record, edit("calc/testdata/input.txt", "data", "more")}, want: marks{"TestDouble": Near, "TestNegative": Near, "ExampleSign": Near}},
		"below the top": {steps: steps{breakSign, func(f *fixture) {
			f.git("init", "..")
			f.git("add", ".")
			f.git("commit", "-m", "work")
			f.edit(calc, "return -2", "return -1")
		}}, base: "HEAD", want: negative},
	} {
		t.Run(name, func(t *testing.T) {
			f, suite, project := newFixture(t, "sound"), *collected.suite, *collected.suite.Project
			f.suite, suite.Project = &suite, &project
			for _, step := range c.steps {
				step(f)
			}
			if got := f.reasons(c.base); !maps.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}

	collected.commit()
	for _, base := range []string{"no-such-branch", "--output=written"} {
		if _, err := Urgency(t.Context(), collected.dir, collected.suite, base); err == nil || strings.Contains(err.Error(), "\n") {
			t.Errorf("with base %s: %v", base, err)
		}
	}
}
