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

// follow runs the block that measures and orders, and then the block that runs.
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
	summary := shell(t, folder, blocks[0], bin)
	if strings.Contains(summary, "no time") || strings.Contains(summary, "left out") {
		t.Errorf("some times were not matched:\n%s", summary)
	}
	order := strings.Split(strings.TrimSpace(read(t, filepath.Join(folder, "order.txt"))), "\n")
	if len(order) != r.tests {
		t.Fatalf("the order is %q, want %d tests", order, r.tests)
	}
	// Of two opposite orders, at most one is the runner's own. The second lacks a test, and has a stale id.
	reversed := slices.Clone(order)
	slices.Reverse(reversed)
	for _, c := range []struct{ listed, want []string }{{order, order}, {append([]string{"gone"}, reversed[1:]...), reversed}} {
		write(t, filepath.Join(folder, "order.txt"), strings.Join(c.listed, "\r\n"))
		write(t, filepath.Join(folder, "ran.txt"), "")
		shell(t, folder, blocks[1], bin)
		if ran := read(t, filepath.Join(folder, "ran.txt")); ran != strings.Join(c.want, "\n")+"\n" {
			t.Errorf("given %q, it ran %q", c.listed, ran)
		}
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
