package collect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"frontload/engine/plan"
	"frontload/engine/project/changes"
	"frontload/model"
	"frontload/model/format"
)

// These are tests of package changes. They are here because they need suites that were really collected.

// marks sums up evidence. Each list is of sorted names, joined by spaces.
type marks struct {
	// direct are the tests that are edited, cover changed lines or use what changed. indirect are any others.
	direct, indirect string
	// unreached are the files that map to no test.
	unreached string
}

func (f *fixture) find(opt changes.Options) *changes.Found {
	f.Helper()
	found, err := changes.Find(f.Context(), f.dir, f.suite, opt)
	f.must(err)
	return found
}

// marksOf sums up the evidence of one age.
func (f *fixture) marksOf(e plan.Evidence, age int) marks {
	var direct, indirect, unreached []string
	for _, edited := range e.Edited {
		if edited.Age == age {
			direct = append(direct, edited.ID)
		}
	}
	for _, lines := range e.Lines {
		for _, test := range f.suite.Tests {
			for line := lines.Line; line <= lines.EndLine && lines.Age == age; line++ {
				if f.covers(shortName(test.ID), lines.File, line) {
					direct = append(direct, test.ID)
				}
			}
		}
	}
	for _, file := range e.Files {
		switch {
		case file.Age != age:
		case len(file.Tests) == 0:
			unreached = append(unreached, file.File)
		case !strings.Contains(file.Why, "changed"):
			f.Errorf("the reason for %s is %q", file.File, file.Why)
		case file.Indirect:
			indirect = append(indirect, file.Tests...)
		default:
			direct = append(direct, file.Tests...)
		}
	}
	indirect = slices.DeleteFunc(indirect, func(id string) bool { return slices.Contains(direct, id) })
	join := func(names []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), " ")
	}
	return marks{join(shortNames(direct)), join(shortNames(indirect)), join(unreached)}
}

// An editCase is one edit, and the tests that it should mark. With no text to replace, it writes the file.
type editCase struct {
	file, from, to string
	want           marks
}

// someIndirect stands for any indirect marks that leave the filler tests out.
const someIndirect = "some"

func (f *fixture) checkEdits(cases map[string]editCase) {
	for name, c := range cases {
		f.Run(name, func(t *testing.T) {
			f := f.clone(t)
			if c.from == "" {
				f.write(c.file, c.to)
			} else {
				f.edit(c.file, c.from, c.to)
			}
			got := f.marksOf(f.find(changes.Options{}).Evidence, 0)
			if c.want.indirect == someIndirect && !strings.Contains(strings.ToLower(got.indirect), "filler") {
				got.indirect = someIndirect
			}
			if got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestGoChanges(t *testing.T) {
	f := newFixture(t, "go-changes")
	f.collect(Options{})
	f.commit()
	const consts, code, tests = "p/consts.go", "p/p.go", "p/p_test.go"
	inPackage := "TestCLI TestCases TestColour TestDepth TestEarly TestFirst " +
		"TestGreeting TestMax TestParse TestParseZero TestRates"
	f.checkEdits(map[string]editCase{
		"covered line":       {code, "return o.Depth", "return -o.Depth", marks{direct: "TestDepth"}},
		"line put in":        {code, "\treturn o.Depth", "\to.Depth++\n\treturn o.Depth", marks{direct: "TestDepth"}},
		"line taken out":     {code, "\treturn o.Depth\n", "", marks{direct: "TestDepth"}},
		"branch never run":   {code, "negative", "below zero", marks{indirect: "TestDepth"}},
		"function not run":   {code, "return 3", "return 4", marks{unreached: code}},
		"function added":     {code, "func Unused", "func other() {\n\tprintln()\n}\n\nfunc Unused", marks{unreached: code}},
		"comment":            {code, "func Unused", "// Unused is.\nfunc Unused", marks{}},
		"line endings":       {code, "return o.Depth\n", "return o.Depth\r\n", marks{}},
		"constant":           {consts, "= 10", "= 11", marks{direct: "TestMax TestTwice"}},
		"iota":               {consts, "\tRed = iota\n", "\tRed = iota\n\tBlue\n", marks{direct: "TestColour"}},
		"struct tag":         {code, `"depth"`, `"deep"`, marks{"TestDepth", someIndirect, ""}},
		"run at start-up":    {code, "{1, 2}", "{3, 2}", marks{direct: "TestFirst"}},
		"method at start-up": {code, "{4, 5}", "{5, 5}", marks{direct: "TestFirst"}},
		"init added":         {"p/new.go", "", "package p\n\nfunc init() {}\n", marks{indirect: inPackage + " TestTwice"}},
		"line directive":     {"p/gen.go", "return 1", "return 2", marks{direct: "TestParse"}},
		"case":               {"p/gen.go", "a > 0", "a >= 0", marks{"TestParse", "TestParseZero", ""}},
		"test":               {tests, "t.Fatal(Max())", "t.Error(Max())", marks{direct: "TestMax"}},
		"test added":         {tests, "func TestCLI", "func TestNew(t *testing.T) {\n\tMax()\n}\n\nfunc TestCLI", marks{}},
		"helper":             {"p/helpers_test.go", "10", "11", marks{direct: "TestMax"}},
		"embedded file":      {"p/greeting.txt", "hello", "bye", marks{direct: "TestGreeting"}},
		"embed directive":    {code, "embed greeting.txt", "embed *.txt", marks{"TestGreeting", someIndirect, ""}},
		"opened file":        {"fixtures/rates.txt", "20", "21", marks{direct: "TestRates"}},
		"read at start-up":   {"fixtures/early.txt", "read", "red", marks{direct: "TestEarly"}},
		"file in a listing":  {"p/testdata/cases/b.txt", "", "b", marks{"TestCases", someIndirect, ""}},
		"unread test data":   {"p/testdata/unread.txt", "b", "c", marks{indirect: inPackage}},
		"read by a child":    {"inputs/deep/one.txt", "1", "2", marks{indirect: "TestCLI"}},
		"child process":      {"cmd/hello/main.go", "hi", "ho", marks{direct: "TestCLI"}},
		"dependency":         {"go.mod", "v0.0.0", "v0.0.1", marks{direct: "TestTwice"}},
		"replaced module":    {"dep/dep.go", "return 1", "return 2", marks{direct: "TestTwice"}},
		"go version": {"go.mod", "1.24", "1.25", marks{
			indirect: strings.Replace(inPackage, "TestFirst", "TestFiller TestFirst", 1) + " TestTwice",
		}},
		"read by nothing": {"README.md", "Nothing", "Nobody", marks{unreached: "README.md"}},
	})
	f.checkVersions()
}

// checkVersions checks from when changes count, and that they are followed across shifts and moves.
func (f *fixture) checkVersions() {
	const code = "p/p.go"
	depth := marks{direct: "TestDepth"}
	breakDepth := func(f *fixture) { f.edit(code, "return o.Depth", "return -o.Depth") }
	shift := func(f *fixture) { f.edit(code, "var early", strings.Repeat("// more\n", 5)+"var early") }
	move := func(f *fixture) {
		f.must(os.Rename(filepath.Join(f.dir, code), filepath.Join(f.dir, "p/año nuevo.go")))
	}
	leaveGit := func(f *fixture) { f.must(os.RemoveAll(filepath.Join(f.dir, ".git"))) }
	commit := (*fixture).commit
	revert := func(f *fixture) { f.git("checkout", "HEAD~", code) }
	version1 := func(f *fixture) {
		f.must(format.WriteSuite(filepath.Join(f.dir, format.SuiteFile), f.suite))
		f.load()
	}
	neverCollected := func(f *fixture) {
		listed := &model.Suite{Project: &model.Project{Runner: "go", Sources: f.suite.Project.Sources}}
		for _, test := range f.suite.Tests {
			listed.Tests = append(listed.Tests, model.Test{ID: test.ID})
		}
		f.suite = listed
	}
	type steps = []func(*fixture)
	for name, c := range map[string]struct {
		steps steps
		base  string
		want  marks
	}{
		"nothing":          {},
		"outside git":      {steps: steps{leaveGit, shift, breakDepth}, want: depth},
		"committed":        {steps: steps{shift, commit, breakDepth, commit}, want: depth},
		"only moved":       {steps: steps{move}},
		"moved, not added": {steps: steps{shift, breakDepth, move}, want: depth},
		"moved, committed": {steps: steps{shift, breakDepth, move, commit}, want: depth},
		"dirty at collect": {steps: steps{breakDepth, commit, revert}, want: depth},
		"older base":       {steps: steps{breakDepth, commit, shift, move, commit}, base: "HEAD~2", want: depth},
		"newer base": {steps: steps{
			shift, func(f *fixture) { f.edit(code, "return Limit", "return 0") }, commit, breakDepth,
		}, base: "HEAD", want: depth},
		"below the top": {steps: steps{leaveGit, func(f *fixture) {
			above := f.TempDir()
			f.must(os.Rename(f.dir, filepath.Join(above, "project")))
			f.dir = above
			f.write("elsewhere.txt", "a")
			f.commit()
			f.write("elsewhere.txt", "b")
			f.dir = filepath.Join(above, "project")
		}, breakDepth}, base: "HEAD", want: depth},
		"version 1":       {steps: steps{version1, shift, breakDepth}, want: depth},
		"never collected": {steps: steps{neverCollected, breakDepth}, want: marks{"TestDepth", someIndirect, ""}},
	} {
		f.Run(name, func(t *testing.T) {
			f := f.clone(t)
			for _, step := range c.steps {
				step(f)
			}
			got := f.marksOf(f.find(changes.Options{Base: c.base}).Evidence, 0)
			if c.want.indirect == someIndirect {
				got.indirect = someIndirect
			}
			if got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}

	f.Run("since the last pass", func(t *testing.T) {
		f := f.clone(t)
		breakDepth(f)
		f.write("README.md", "edited")
		passed := changes.Options{LastPass: f.find(changes.Options{}).Now}
		f.equal("files since the pass", f.find(passed).SincePass)
		shift(f)
		f.edit(code, "return Limit", "return 0")
		found := f.find(passed)
		f.equal("files since the pass", found.SincePass, code)
		recent, older := f.marksOf(found.Evidence, 0), f.marksOf(found.Evidence, 1)
		if (recent != marks{direct: "TestMax"}) || (older != marks{direct: "TestDepth", unreached: "README.md"}) {
			t.Errorf("recent %+v, older %+v", recent, older)
		}
		f.git("checkout", code)
		if recent := f.marksOf(f.find(passed).Evidence, 0); recent != depth {
			t.Errorf("after going back to the collected text: %+v", recent)
		}
	})

	for _, base := range []string{"no-such-branch", "--output=written"} {
		_, err := changes.Find(f.Context(), f.dir, f.suite, changes.Options{Base: base})
		if err == nil || strings.Contains(err.Error(), "\n") {
			f.Errorf("with base %s: %v", base, err)
		}
	}
}

func TestPythonChanges(t *testing.T) {
	f := newPythonFixture(t, "py-changes")
	f.collect(Options{})
	f.hasVerdicts(nil)
	f.commit()
	const db, tax, tests, conftest = "app/db.py", "app/tax.py", "tests/app/test_app.py", "tests/app/conftest.py"
	some := func(direct string) marks { return marks{direct, someIndirect, ""} }
	inFolder := slices.DeleteFunc(f.names(), func(name string) bool { return name == "test_filler" })
	slices.Sort(inFolder)
	importingTax := strings.Replace(strings.Join(inFolder, " "), " test_importer", "", 1)
	f.checkEdits(map[string]editCase{
		"covered line":             {tax, "min(x", "max(x", marks{direct: "test_clamp"}},
		"default argument":         {tax, "floor=0", "floor=1", marks{direct: "test_clamp"}},
		"function not run":         {tax, "return 4", "return 5", marks{unreached: tax}},
		"docstring":                {"app/conf.py", "Settings", "Options", marks{unreached: "app/conf.py"}},
		"class attribute":          {"app/conf.py", "= 3", "= 4", marks{direct: "test_conf"}},
		"constant":                 {"app/consts.py", "10", "11", marks{direct: "test_clamp"}},
		"constant taken out":       {"app/consts.py", "LIMIT = 10\n", "", marks{indirect: strings.Join(inFolder, " ")}},
		"import taken out":         {tax, "from .consts import LIMIT\n", "", marks{indirect: importingTax}},
		"renamed constant":         {"app/consts.py", "5", "6", marks{direct: "test_size"}},
		"session fixture":          {db, `"b": 2`, `"b": 3`, marks{direct: "test_built_a test_built_b"}},
		"cached function":          {db, `"y": 2`, `"y": 3`, marks{direct: "test_table_x test_table_y"}},
		"child process":            {"app/cli.py", "hi", "ho", marks{direct: "test_bare_child test_cli"}},
		"behind a cache":           {db, "two", "too", marks{"test_lazy_a", "test_lazy_b", ""}},
		"decorator that registers": {"app/registry.py", "__name__", "__doc__", marks{direct: "test_registry"}},
		"isolated child":           {"app/tool.py", `"tool"`, `"other"`, marks{indirect: "test_isolated"}},
		"forked child":             {db, "return 7", "return 8", marks{direct: "test_fork"}},
		"package data":             {"app/rates.json", "20", "21", marks{direct: "test_vat"}},
		"read at import":           {"app/early.json", "1", "2", marks{direct: "test_early test_importer"}},
		"golden file":              {"tests/data/expected.txt", "hi", "ho", marks{direct: "test_golden"}},
		"decorated test":           {tests, "1 + 1", "1 + 2", marks{direct: "test_decorated"}},
		"decorator":                {tests, "        function()", "        return function()", some("test_decorated")},
		"set-up method":            {tests, "[0]", "[]", some("TestBox::test_box")},
		"fixture":                  {conftest, "99", "98", marks{direct: "test_clamp"}},
		"autouse fixture":          {conftest, "around", "about", marks{indirect: strings.Join(inFolder, " ")}},
		"settings": {"pytest.ini", "= .", "= . app", marks{
			indirect: strings.Join(slices.Sorted(slices.Values(f.names())), " "),
		}},
	})

	// Git would show no lines of this file, which is marked -diff.
	f.edit(tax, "min(x", "max(x")
	if got := f.marksOf(f.find(changes.Options{Base: "HEAD"}).Evidence, 0); got != (marks{direct: "test_clamp"}) {
		t.Errorf("since HEAD: %+v", got)
	}
}
