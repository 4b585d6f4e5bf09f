// Package projecttest helps tests that collect from and run real projects.
package projecttest

import (
	"os/exec"
	"strings"
	"sync"
	"testing"
)

var goFolders = sync.OnceValues(exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output)

// Isolate keeps a test away from the user's cache and settings. Go keeps its own caches.
func Isolate(tb testing.TB) {
	tb.Helper()
	out, err := goFolders()
	if err != nil {
		tb.Skip("go is not in PATH")
	}
	build, modules, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	tb.Setenv("GOCACHE", build)
	tb.Setenv("GOMODCACHE", modules)
	home := tb.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		tb.Setenv(name, home)
	}
	for _, name := range []string{"GOFLAGS", "GOWORK", "VIRTUAL_ENV", "PYTEST_ADDOPTS"} {
		tb.Setenv(name, "")
	}
}
