package collect

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"frontload/model"
)

func TestSoundPytestProject(t *testing.T) {
	f := newPythonFixture(t, "python")
	t.Setenv("PYTEST_PLUGINS", "pytest_cov.plugin")
	if help, _ := exec.Command("pytest", "--help").Output(); !strings.Contains(string(help), "--cov-context") {
		t.Skip("pytest-cov is not installed")
	}
	before := f.files()
	f.collect(Options{})
	f.equal("files", f.files(), before...)
	for _, test := range []string{"test_double[a|run]", "test_double[x::y]", `test_double[caf\xe9]`, "shop.double"} {
		if !f.covers(test, "shop.py", 9) || len(f.test(test).Covers) != 1 {
			t.Errorf("%s covers %v", test, f.test(test).Covers)
		}
	}
	f.hasVerdicts(map[string]verdict{
		"TestOpened::test_needs_open": {model.FailsAlone, "passes only after tests/test_b.py::test_open"},
		"test_skipped":                {traits: model.Skipped},
		"test_expected":               {traits: model.Skipped},
	})
	// Their fixture sleeps for 0.2 s as it is torn down.
	for _, test := range []string{"test_open", "TestOpened::test_needs_open"} {
		if seconds := f.test(test).Seconds; seconds < 0.099 {
			t.Errorf("%s takes %v s, which is less than its share of the tear-down", test, seconds)
		}
	}

	hasBoth := func(group []string) bool {
		return slices.Equal(shortNames(group), []string{"test_open", "TestOpened::test_needs_open"})
	}

	f.collect(Options{})
	if f.result.Changed || len(f.ran()) > 0 {
		t.Errorf("with no edit, the file changed or %q ran", f.ran())
	}

	f.edit("shop.py", "    return n * 2", "    twice = n * 2\n    return twice")
	f.edit("tests/test_b.py", "assert shop.opened", "assert shop.opened[0]")
	f.collect(Options{})
	f.equal("measured", shortNames(f.result.Measured), "shop.double",
		"test_double[a|run]", "test_double[x::y]", `test_double[caf\xe9]`, "TestOpened::test_needs_open")
	f.isAsFresh()
	if !slices.ContainsFunc(f.suite.Project.Groups, hasBoth) {
		t.Errorf("the users of the slow fixture are in none of %q", f.suite.Project.Groups)
	}

	f.collectIn("tests", Options{Targets: []string{"test_a.py::test_mode"}})
	if f.result.Changed {
		t.Errorf("collecting one test changed the file to %q", f.names())
	}
}

func TestTroubledPytestProject(t *testing.T) {
	f := newPythonFixture(t, "python-troubles", "python")
	f.write("pytest.ini", "[pytest]\naddopts = -x\n")
	f.collect(Options{Timeout: 2 * time.Second, Flags: []string{"-k", "not open"}})
	f.hasProblems(map[string]string{"tests/test_broken.py": "no_such_module"})
	f.hasVerdicts(map[string]verdict{
		"test_fails":         {model.Failed, "failed"},
		"test_teardown":      {model.Failed, "failed"},
		"test_exit":          {model.Failed, "crashed"},
		"test_hang":          {model.Failed, "timed out"},
		"test_victim":        {model.FailsAlone, "fails after tests/test_0.py::test_polluter"},
		"test_leaves_a_file": {model.FailsRepeated, "passed once, and failed when it was run again"},
		"test_skipped":       {traits: model.Skipped},
		"test_expected":      {traits: model.Skipped},
	})
	if !f.covers("test_mode[1]", "shop.py", 15) {
		t.Error("a crash lost the coverage after it")
	}
	if exists(f.dir, "left") {
		t.Error("collect left a file that pytest clears away")
	}
	if notes := strings.Join(f.result.Notes, "\n"); !strings.Contains(notes, "test_random_id") {
		t.Errorf("the notes are %q", notes)
	}

	f.write("tests/conftest.py", "raise SystemError('bad conftest')")
	f.isRefused(Options{}, "no tests that can run")
	f.hasProblems(map[string]string{"pytest": "bad conftest"})
}
