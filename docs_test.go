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

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	link       = regexp.MustCompile(`]\(([\w/.-]*)(?:#([\w-]+))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
)

func pages() []string {
	manual, _ := filepath.Glob("docs/*.md")
	return append(manual, "README.md", "CHANGELOG.md")
}

// documentedCommands returns the arguments of each frontload command in a page's sh blocks.
// It leaves out collect and run, which need a project and are tested beside their code.
func documentedCommands(page string) (commands [][]string) {
	for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", " ")) {
			line, _, _ = strings.Cut(line, "#")
			words := strings.Fields(strings.Replace(line, "go run .", "frontload", 1))
			needsProject := slices.Contains(words, "collect") || slices.Contains(words, "run")
			if len(words) > 0 && words[0] == "frontload" && !needsProject {
				commands = append(commands, words[1:])
			}
		}
	}
	return commands
}

func opensTheExplorer(args []string) bool {
	printing := strings.Fields("order score compare study tune samples adapter completion")
	return len(args) == 0 || !slices.Contains(printing, args[0]) && !slices.Equal(args, []string{"lesson"})
}

// TestDocumentedCommands runs each page's commands, in order and in an empty folder.
func TestDocumentedCommands(t *testing.T) {
	if testing.Short() {
		t.Skip("runs whole studies")
	}
	ran := 0
	for _, page := range pages() {
		// The recipes are tested with their runners, and the measurements need files from elsewhere.
		if page == "docs/recipes.md" || page == "docs/performance.md" {
			continue
		}
		t.Run(page, func(t *testing.T) {
			dir := t.TempDir()
			for _, args := range documentedCommands(read(t, page)) {
				ran++
				if !opensTheExplorer(args) {
					output(t, dir, args...)
					continue
				}
				term := launch(t, dir, args...)
				term.sees(`gen \d`)
				term.types("q")
				if term.ends() != 0 {
					t.Errorf("frontload %v failed", args)
				}
			}
		})
	}
	if ran == 0 {
		t.Error("found no command")
	}
}

// anchors returns the names by which links reach a page's headings.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		name := punctuation.ReplaceAllString(strings.ToLower(title[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

func TestLinksInTheDocs(t *testing.T) {
	readme := read(t, "README.md")
	for _, page := range pages() {
		if page != "README.md" && !strings.Contains(readme, "("+page+")") {
			t.Errorf("the README has no link to %s", page)
		}
		for _, parts := range link.FindAllStringSubmatch(read(t, page), -1) {
			target, anchor := page, parts[2]
			if parts[1] != "" {
				target = filepath.Join(filepath.Dir(page), parts[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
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
