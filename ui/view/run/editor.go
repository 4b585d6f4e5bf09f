package run

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/view"
)

// edit opens the place that some of a row's output names. The row may be nil.
func edit(s view.State, r *row, text string) view.Command {
	var id string
	if r != nil {
		id = r.id
	}
	return view.Go(func(context.Context) tea.Msg {
		at := findPlace(s, id, text)
		file, err := filepath.Abs(filepath.Join(s.Dir, at.file))
		if at.file == "" || err != nil {
			return view.Warn("the output names no line of the project")
		}
		return view.Exec{Cmd: editorCommand(cmp.Or(os.Getenv("EDITOR"), os.Getenv("VISUAL")), file, at.line)}
	})
}

// editorCommand returns the command that opens a line of a file, whose path must be absolute.
func editorCommand(editor, file string, line int) *exec.Cmd {
	if strings.TrimSpace(editor) == "" {
		editor = cmp.Or(view.If(runtime.GOOS == "windows", "notepad"), "vi")
	}
	words := strings.Fields(editor)
	_, notAPath := exec.LookPath(editor)
	if notAPath == nil {
		words = []string{editor}
	}
	args := []string{"+" + strconv.Itoa(line), file}
	switch strings.TrimSuffix(filepath.Base(words[0]), filepath.Ext(words[0])) {
	case "code", "code-insiders", "codium", "cursor":
		args = []string{"--goto", fmt.Sprintf("%s:%d", file, line)}
	case "subl", "zed", "hx":
		args = []string{fmt.Sprintf("%s:%d", file, line)}
	case "idea", "goland", "pycharm", "mate":
		args = []string{"--line", strconv.Itoa(line), file}
	case "notepad":
		args = []string{file}
	}
	if notAPath == nil || runtime.GOOS == "windows" {
		return exec.Command(words[0], append(words[1:], args...)...)
	}
	// The shell reads $EDITOR, as it does for git. The file's name is only ever an argument.
	return exec.Command("sh", append([]string{"-c", editor + ` "$@"`, "sh"}, args...)...)
}
