// Package pytest lists and runs the tests of a pytest project.
package pytest

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// Find returns the project's pytest: that of the active virtual environment, else that of the
// project's own, else the one in PATH.
func Find(root string) (string, error) {
	var candidates []string
	for _, env := range []string{os.Getenv("VIRTUAL_ENV"), filepath.Join(root, ".venv"), filepath.Join(root, "venv")} {
		if env != "" {
			candidates = append(candidates, filepath.Join(env, "bin", "pytest"), filepath.Join(env, "Scripts", "pytest"))
		}
	}
	for _, candidate := range append(candidates, "pytest", "pytest-3") {
		if program, err := exec.LookPath(candidate); err == nil {
			return program, nil
		}
	}
	return "", errors.New("pytest is not in .venv, venv or PATH: activate the project's environment")
}

var missingModule = regexp.MustCompile(`No module named '(\w+)'`)

// MissedInRoot returns a module that some output says could not be imported, though it is in the
// project's folder. python -m pytest finds such a module, and plain pytest does not.
func MissedInRoot(root, output string) (module string) {
	for _, match := range missingModule.FindAllStringSubmatch(output, -1) {
		for _, rest := range []string{".py", "/*.py", "/*/*.py"} {
			files, _ := fs.Glob(os.DirFS(root), match[1]+rest) // the pattern is well formed
			if len(files) > 0 {
				return match[1]
			}
		}
	}
	return ""
}
