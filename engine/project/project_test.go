package project

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindFromASubfolder(t *testing.T) {
	for files, want := range map[string]string{
		"go.mod":                                              "go .",
		"go.mod sub/go.mod frontload-suite.json":              "go sub",
		"go.work sub/go.mod frontload-suite.json":             "go .",
		"pyproject.toml":                                      "pytest .",
		"pyproject.toml sub/conftest.py frontload-suite.json": "pytest .",
		"pyproject.toml sub/conftest.py":                      "pytest .",
		"pyproject.toml sub/pytest.ini sub/conftest.py":       "pytest sub",
		"go.mod sub/conftest.py":                              "pytest sub",
		"sub/tests/test_a.py":                                 "pytest sub",
		"go.mod sub/test_tool.py sub/a.go":                    "go .",
		"notes.txt":                                           "",
	} {
		top := t.TempDir()
		for _, name := range append(strings.Fields(files), "sub/empty", ".git/HEAD") {
			path := filepath.Join(top, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		got := ""
		if p, err := Find(filepath.Join(top, "sub")); err == nil {
			root, _ := filepath.Rel(top, p.Root)
			got = p.Kind.Name + " " + root
		}
		if got != want {
			t.Errorf("with %s: got %q", files, got)
		}
	}
}
