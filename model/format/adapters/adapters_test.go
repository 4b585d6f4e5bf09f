package adapters

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for _, runner := range append(Runners(), "JUnit 5", "junit") {
		if text, err := Text(runner); err != nil || !bytes.Contains(text, []byte("FRONTLOAD_ORDER")) {
			t.Errorf("%s: %v", runner, err)
		}
	}
	if _, err := Text("mocha"); err == nil || !strings.Contains(err.Error(), "vitest") {
		t.Errorf("an unknown runner gives %v", err)
	}
}

// A recipe is a section of docs/recipes.md, and the project in testdata that it is run on.
// The project's tests append their ids to ran.txt.
type recipe struct {
	heading, project string
	tests            int
	// probe is a shell command that succeeds if the tools are there.
	probe string
	// setup names the file that the section's first block is saved as.
	setup string
}

// FRONTLOAD_NODE_MODULES is a node_modules folder with jest, jest-junit, vitest and @vitest/coverage-v8.
// JUNIT, JACOCO and JACOCO_AGENT are as the recipe says.
var recipes = []recipe{
	{"pytest", "python", 5, "python -c 'import pytest_cov'", ""},
	{"Jest", "js", 3, `test -d "$FRONTLOAD_NODE_MODULES/jest-junit"`, ""},
	{"Vitest", "js", 3, `test -d "$FRONTLOAD_NODE_MODULES/vitest"`, "vitest.config.mjs"},
	{"JUnit 5", "java", 3, `command -v ant && test -f "$JACOCO_AGENT"`, "jacoco.xml"},
	{"CTest", "c", 3, "command -v ctest && command -v lcov && command -v gcc", ""},
}

func TestRecipes(t *testing.T) {
	if testing.Short() {
		t.Skip("runs real test runners")
	}
	page, bin := read(t, "../../../docs/recipes.md"), t.TempDir()
	for _, r := range recipes {
		t.Run(r.heading, func(t *testing.T) {
			if exec.Command("sh", "-c", r.probe).Run() != nil {
				t.Skip("its tools are not installed")
			}
			if _, err := os.Stat(filepath.Join(bin, "frontload")); err != nil {
				shell(t, "../../..", `go build -o "$0/frontload"`, bin)
			}
			_, section, _ := strings.Cut(page, "\n## "+r.heading+"\n")
			section, _, _ = strings.Cut(section, "\n## ")
			var blocks []string
			for _, m := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(section, -1) {
				blocks = append(blocks, m[1])
			}
			r.follow(t, blocks, bin)
		})
	}
}

// follow runs the blocks that measure, order and run.
func (r recipe) follow(t *testing.T, blocks []string, bin string) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(filepath.Join("testdata", r.project))); err != nil {
		t.Fatal(err)
	}
	if r.project == "js" {
		shell(t, folder, `ln -s "$FRONTLOAD_NODE_MODULES" node_modules`, bin)
	}
	if r.setup != "" {
		write(t, filepath.Join(folder, r.setup), blocks[0])
		blocks = blocks[1:]
	}
	measure, makeOrder, run := blocks[0], blocks[1], blocks[2]
	lines := func(file string) []string {
		return strings.Split(strings.TrimSpace(read(t, filepath.Join(folder, file))), "\n")
	}
	shell(t, folder, measure, bin)
	if ran := lines("ran.txt"); r.project == "js" && len(ran) != 2*r.tests {
		t.Errorf("each file should run once alone and once for its time, but these ran: %q", ran)
	}
	summary := shell(t, folder, makeOrder, bin)
	if regexp.MustCompile("no time|left out|they lack").MatchString(summary) {
		t.Errorf("some reports were not matched:\n%s", summary)
	}
	order := lines("order.txt")
	if len(order) != r.tests {
		t.Fatalf("the order is %q, want %d tests", order, r.tests)
	}
	// Of two opposite orders, at most one is the runner's own. The second lacks a test, and has a stale id.
	reversed := slices.Clone(order)
	slices.Reverse(reversed)
	stale := append([]string{"gone"}, reversed[1:]...)
	for _, c := range []struct{ listed, want []string }{{order, order}, {stale, reversed}} {
		write(t, filepath.Join(folder, "order.txt"), strings.Join(c.listed, "\r\n"))
		write(t, filepath.Join(folder, "ran.txt"), "")
		shell(t, folder, run, bin)
		if ran := lines("ran.txt"); !slices.Equal(ran, c.want) {
			t.Errorf("given %q, it ran %q", c.listed, ran)
		}
	}
	// The reports of those runs are enough for an order of their own.
	shell(t, folder, "rm -r history/measured*; frontload order --history history -o order.txt", bin)
	if alone := lines("order.txt"); len(alone) < r.tests || r.project != "java" && !slices.Contains(alone, order[0]) {
		t.Errorf("history alone gives %q, and coverage %q", alone, order)
	}
}

// shell runs a script in a folder, with bin as $0 and first on the PATH.
func shell(t *testing.T, folder, script, bin string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", `PATH=$0:$PATH; `+script, bin)
	cmd.Dir = folder
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%s\n%v", script, out, err)
	}
	return string(out)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
