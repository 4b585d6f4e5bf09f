// Package projecttest helps tests that collect from and run real projects.
package projecttest

import (
	"os"
	"os/exec"
	"runtime"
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
	cache := tb.TempDir()
	tb.Setenv("XDG_CACHE_HOME", cache)
	tb.Setenv("LocalAppData", cache)
	if runtime.GOOS == "darwin" {
		tb.Setenv("HOME", cache)
	}
	tb.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, name := range []string{"GOFLAGS", "GOWORK", "VIRTUAL_ENV", "PYTEST_ADDOPTS"} {
		tb.Setenv(name, "")
	}
}
