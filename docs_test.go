//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestDocumentedCommands runs the commands of each page's sh blocks, in order and in an empty folder.
// Those of projects.md and recipes.md need a project, and are tested beside their code.
func TestDocumentedCommands(t *testing.T) {
	if testing.Short() {
		t.Skip("runs whole studies")
	}
	commands := strings.Fields("order score compare study samples adapter completion")
	for _, page := range []string{"README.md", "docs/commands.md", "docs/explorer.md", "docs/lessons.md", "docs/studies.md"} {
		t.Run(page, func(t *testing.T) {
			dir, ran := t.TempDir(), 0
			for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(read(t, page), -1) {
				for line := range strings.Lines(block[1]) {
					line, _, _ = strings.Cut(line, "#")
					args := strings.Fields(strings.Replace(line, "go run .", "frontload", 1))
					switch {
					case len(args) == 0 || args[0] != "frontload" || slices.Contains(args, "collect") || slices.Contains(args, "run"):
						continue
					case len(args) > 1 && slices.Contains(commands, args[1]):
						output(t, dir, args[1:]...)
					default:
						term := launch(t, dir, args[1:]...)
						term.sees(`gen \d`)
						if term.types("q"); term.ends() != 0 {
							t.Errorf("%s failed", line)
						}
					}
					ran++
				}
			}
			if ran == 0 {
				t.Error("found no command")
			}
		})
	}
}

func TestLinksInTheDocs(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md") {
		for _, link := range regexp.MustCompile(`]\(([\w/.-]+)[#)]`).FindAllStringSubmatch(read(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func TestCompletions(t *testing.T) {
	out, err := exec.Command(binary, "__complete", "order", "--crossover", "").Output()
	if err != nil || !strings.Contains(string(out), "PMX\n") || !strings.Contains(string(output(t, "", "completion", "bash")), "frontload") {
		t.Errorf("completions %q, error %v", out, err)
	}
}
