package collect

import (
	"slices"
	"strings"
	"testing"

	"frontload/engine/project"
)

func TestTargetsOnlyWiden(t *testing.T) {
	for _, c := range []struct{ runner, stored, given, want string }{
		{project.Go, "", "./a", ""},
		{project.Go, "./a", "", ""},
		{project.Go, "./a", "./b", "./a ./b"},
		{project.Go, "./a/...", "./a/b", "./a/..."},
		{project.Go, "./a/b ./c", "./a/...", "./c ./a/..."},
		{project.Go, "./a/...", "./ab", "./a/... ./ab"},
		{project.Go, "./a", "./...", "./..."},
		{project.Pytest, "tests", "tests/test_a.py::test_b", "tests"},
		{project.Pytest, "tests/test_a.py", "tests/test_a.py::test_b", "tests/test_a.py"},
		{project.Pytest, "tests/unit", "tests", "tests"},
		{project.Pytest, "tests", "tests2", "tests tests2"},
	} {
		kind, _ := project.KindNamed(c.runner)
		if got := widen(kind, strings.Fields(c.stored), strings.Fields(c.given)); !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%q and then %q give %q, want %q", c.stored, c.given, got, c.want)
		}
	}
}
