//go:build unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"frontload/engine/project/projecttest"
	"frontload/engine/project/runner"
)

// runPrelude gives the scripts their words. Tests in a script's project note each of their runs in $TRACE.
const runPrelude = `
set -eE
trap 'echo "failed: $BASH_COMMAND (line $LINENO)"; echo "last: $LAST"; cat "$OUT"; echo trace: $(cat "$TRACE")' ERR
git init -q . && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm start
exits() { want=$1; shift; LAST="$*"; : >"$TRACE"; got=0; frontload "$@" >"$OUT" 2>&1 || got=$?; test $got = $want; }
passes() { exits 0 "$@"; }
fails() { exits 1 "$@"; }
says() { grep -qE -- "$1" "${2:-$OUT}"; }
omits() { ! says "$@"; }
traced() { test "$(echo $(cat "$TRACE"))" = "$*"; }
ran() { test "$(grep -cx "$1" "$TRACE" || true)" = "$2"; }
edit() { grep -q "$2" "$1" && sed "s/$2/$3/" "$1" >"$1.new" && mv "$1.new" "$1"; }
restore() { git checkout -q -- . && rm -rf "$XDG_CACHE_HOME"/frontload/*.json; }
await() { for _ in $(seq 600); do "$@" && return; sleep 0.1; done; false; }
gone() { ! kill -0 "$1" 2>/dev/null || ps -o stat= -p "$1" | grep -q Z; }
tidy() { test -z "$(ls "$TMPDIR")"; }
`

// TestRunScripts runs the program on small projects. Each file is a bash script, and then the project's files.
func TestRunScripts(t *testing.T) {
	if testing.Short() {
		t.Skip("builds and runs whole projects")
	}
	scripts, _ := filepath.Glob("testdata/run/*.txtar")
	for _, tool := range []string{"bash", "git"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(err)
		}
	}
	bin := t.TempDir()
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", bin, "frontload").CombinedOutput(); err != nil {
		t.Fatalf("%s", output)
	}
	projecttest.Isolate(t)
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1") // each script names the plugins that it needs
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txtar"), func(t *testing.T) { runScript(t, script) })
	}
}

func runScript(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(archive.Comment)) {
		modules, needed := strings.CutPrefix(line, "# needs ")
		if needed && exec.Command("python3", "-c", "import "+modules).Run() != nil {
			t.Skip("Python lacks one of " + modules)
		}
	}
	files, err := txtar.FS(archive)
	cmd := exec.Command("bash", "-c", runPrelude+string(archive.Comment))
	cmd.Dir = t.TempDir()
	if err == nil {
		err = os.CopyFS(cmd.Dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	notes := t.TempDir()
	cmd.Env = append(cmd.Environ(), "NOTES="+notes, "OUT="+notes+"/out", "TRACE="+notes+"/trace", "TMPDIR="+t.TempDir())
	if output, err := runner.Execute(t.Context(), cmd, 0); err != nil {
		t.Error(output)
	}
}

func TestRunRefusesBadUsage(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"run":                   "no Go or pytest project",
		"run --shard 0/2":       "I from 1 to N",
		"run --shard 3/2":       "I from 1 to N",
		"run --retries -1":      "--retries",
		"run --watch --dry-run": "one of them",
	} {
		if _, err := invoke(t, line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", line, err)
		}
	}
}
