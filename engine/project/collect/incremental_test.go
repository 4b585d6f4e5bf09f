package collect

import (
	"os"
	"path/filepath"
	"testing"

	"frontload/model"
	"frontload/model/format"
)

func (f *fixture) editA() {
	f.edit("a/a.go", "\treturn n + 1", "\tif n > 0 {\n\t\tn += util.ForA()\n\t}\n\treturn n + 1")
}

func (f *fixture) editB() {
	f.edit("b/b.go", "\treturn a.Second", "\tif n > 0 {\n\t\tn += util.ForB()\n\t}\n\treturn a.Second")
	f.edit("b/b_test.go", "func TestBoth", "func TestLow(t *testing.T) { util.Log(t.Name()); Both(-1) }\nfunc TestBoth")
}

func TestIncrementalCollect(t *testing.T) {
	base := newFixture(t, "layers")
	base.collect(Options{Flags: []string{"-short"}})
	base.commit()

	t.Run("nothing has changed", func(t *testing.T) {
		f := base.clone(t)
		f.collect(Options{})
		if f.result.Changed || len(f.ran()) > 0 || f.read(format.SuiteFile) != base.read(format.SuiteFile) {
			t.Errorf("the file changed, or %q ran", f.ran())
		}
	})

	t.Run("edits", func(t *testing.T) {
		f := base.clone(t)
		f.editA()
		f.collect(Options{})
		f.equal("tests that ran", f.ran(), "TestFirst", "TestTop")
		f.equal("stored flags", f.suite.Project.Flags, "-short")

		f.must(os.Rename(filepath.Join(f.dir, "a/a.go"), filepath.Join(f.dir, "a/moved.go")))
		f.edit("a/moved.go", "func Second", "// Second is new to this line.\nfunc Second")
		f.collect(Options{})
		f.equal("tests that ran after a move", f.ran())
		f.isAsFresh()
	})

	t.Run("one package", func(t *testing.T) {
		f := base.clone(t)
		f.editA()
		f.collectIn("a", Options{Flags: []string{"-run=First"}})
		f.equal("tests that ran", f.ran(), "TestFirst")
		f.equal("tests", f.names(), base.names()...)
		f.equal("stored flags", f.suite.Project.Flags, "-short")
		f.equal("stored targets", f.suite.Project.Targets)
		f.hasVerdicts(map[string]verdict{"TestTop": {traits: model.Stale}})
		f.collect(Options{})
		f.equal("tests that were left over", f.ran(), "TestTop")
		f.hasVerdicts(nil)
	})

	t.Run("a package that no longer builds", func(t *testing.T) {
		f := base.clone(t)
		f.edit("b/b_test.go", "Both(1)", "missing()")
		f.collect(Options{})
		f.hasProblems(map[string]string{"layers/b": "missing"})
		f.equal("tests", f.names(), base.names()...)
		f.hasVerdicts(map[string]verdict{"TestBoth": {traits: model.Stale}})
	})

	// branch makes a branch of main, on which it edits, collects and commits.
	branch := func(f *fixture, name string, edit func()) {
		f.git("switch", "--create", name, "main")
		edit()
		f.collect(Options{})
		f.commit()
	}

	// Both edits change what top covers, of util too, and b's new test covers a file that the other branch edits.
	t.Run("two branches merge", func(t *testing.T) {
		f := base.clone(t)
		addPackage := func(name string) {
			f.write(name+"/x.go", "package x\n\nfunc X() int { return 1 }\n")
		}
		branch(f, "a", func() { f.editA(); addPackage("new1") })
		branch(f, "b", func() { f.editB(); addPackage("new2") })
		f.git("merge", "a")
		f.load()
		f.equal("tests", f.names(), "TestFirst", "TestSecond", "TestLow", "TestBoth", "TestTop")
		if !f.covers("TestFirst", "util/util.go", 11) || !f.covers("TestBoth", "util/util.go", 13) {
			t.Errorf("the merge lost a branch's coverage: %q", describe(f.suite))
		}
		f.collect(Options{})
		f.equal("tests that neither branch saw whole", f.ran(), "TestBoth", "TestLow", "TestTop")
		f.isAsFresh()
	})

	t.Run("a conflict is resolved", func(t *testing.T) {
		f := base.clone(t)
		branch(f, "one", f.editA)
		branch(f, "other", func() { f.edit("a/a.go", "\treturn -n", "\tn++\n\treturn -n") })
		if f.tryGit("merge", "one") == nil {
			t.Fatal("two edits to one file's hashes merged")
		}
		f.collect(Options{})
		f.isAsFresh()
	})

	t.Run("version 1", func(t *testing.T) {
		f := base.clone(t)
		f.must(format.WriteSuite(filepath.Join(f.dir, format.SuiteFile), f.suite))
		f.collect(Options{Targets: []string{"./a"}})
		f.equal("the suite", describe(f.suite), describe(base.suite)...)
		f.equal("stored flags", f.suite.Project.Flags, "-short")
	})

	t.Run("a newer file is never overwritten", func(t *testing.T) {
		f := base.clone(t)
		f.write(format.SuiteFile, `{"version": 3}`)
		f.isRefused(Options{}, "newer frontload")
		f.isRefused(Options{Fresh: true}, "newer frontload")
	})

	t.Run("a mistyped package", func(t *testing.T) {
		base.clone(t).isRefused(Options{Targets: []string{"./a", "./nope"}}, "no Go package ./nope")
	})
}
