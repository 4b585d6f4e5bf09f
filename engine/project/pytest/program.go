// Package pytest lists and runs the tests of a pytest project.
package pytest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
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
