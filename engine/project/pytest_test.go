package project

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

func newPythonFixture(t *testing.T, archives ...string) *fixture {
	if help, _ := exec.Command("pytest", "--help").Output(); !strings.Contains(string(help), "--cov-context") {
		t.Skip("pytest and pytest-cov are not installed")
	}
	return newFixture(t, append(archives, "python")...)
}

func TestSoundPytestProject(t *testing.T) {
	f := newPythonFixture(t)
	before := f.files()
	f.collect()
	for _, test := range []string{"[a|run]", "[x::y]", `[caf\xe9]`, "::shop.double"} {
		if !f.covers(test, "shop.py", 9) || f.covers(test, "shop.py", 1) || len(f.test(test).Covers) != 1 {
			t.Errorf("%s covers %v", test, f.test(test).Covers)
		}
	}
	if note := f.test("test_needs_open").Note; note != "passes only after tests/test_b.py::test_open" {
		t.Errorf("noted %q", note)
	}

	f.suite.Project.Groups = slices.DeleteFunc(f.suite.Project.Groups, func(ids []string) bool { return strings.Contains(ids[0], "mode") }) // on a busy machine

	// pytest itself would regroup these by the session fixture. The two with a costly fixture stay together.
	report := f.run(RunOptions{}, "test_mode[1]", "test_mode[2]", "test_other_mode[1]", "test_open", "[x::y]", "test_needs_open")
	f.outcomes(report, map[string]string{"test_skipped": "skipped", "test_expected": "skipped"})
	f.equal("first tests", f.traced()[:6], "tests/test_a.py::test_mode[1]", "tests/test_a.py::test_mode[2]", "tests/test_a.py::test_other_mode[1]",
		"tests/test_b.py::test_open", "tests/test_b.py::TestOpened::test_needs_open", "tests/test_a.py::test_double[x::y]")
	if report.Failed || report.Outcomes[4].Class != "tests.test_b.TestOpened" {
		t.Errorf("problems %v, class %q", report.Problems, report.Outcomes[4].Class)
	}
	f.equal("files", f.files(), before...)

	f.edit("shop.py", "return -1", "return -100")
	f.edit("tests/test_a.py", `"café"`, `"new"`)
	report = f.run(RunOptions{FailFast: true})
	if last := report.Outcomes[len(report.Outcomes)-1]; report.Outcomes[0].Name != "test_double[new]" || !strings.HasPrefix(last.Name, "test_other_mode") || len(report.Outcomes) != 4 {
		t.Errorf("after edits: %+v", report.Outcomes)
	}
}

func TestTroubledPytestProject(t *testing.T) {
	f := newPythonFixture(t, "python-troubles")
	f.edit("tests/test_0.py", "3600", "0")
	f.options.Flags = []string{"-k", "not needs"}
	f.collect()
	broken := map[string]string{"tests/test_broken.py": "no_such_module"}
	f.blamed(f.problems, broken)
	if f.test("test_exit").Note != "crashed" || !f.covers("::shop.double", "shop.py", 9) || !f.covers("test_mode[1]", "shop.py", 15) {
		t.Error("a crash went unnoted, or lost the coverage around it")
	}

	f.edit("tests/test_0.py", "sleep(0)", "sleep(3600)")
	f.options.Timeout = 2 * time.Second
	report := f.run(RunOptions{}, "test_fails", "test_teardown", "test_exit")
	f.outcomes(report, map[string]string{
		"test_fails": "failed: some output", "test_teardown": "failed: in teardown", "test_exit": "crashed", "test_hang": "timed out",
		"test_skipped": "skipped", "test_expected": "skipped",
	})
	f.blamed(report.Problems, broken)

	f.write("tests/conftest.py", "raise SystemError('bad conftest')")
	if report = f.run(RunOptions{}); !report.Failed || !slices.ContainsFunc(report.Problems, func(p Problem) bool { return strings.Contains(p.Output, "bad conftest") }) {
		t.Errorf("with a bad conftest.py: %+v", report)
	}
}
