package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"frontload/ui/theme"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// terminalWidth returns the width of the terminal at f, or 100 if there is none.
func terminalWidth(f *os.File) int {
	width, _, err := term.GetSize(int(f.Fd()))
	if err == nil && width > 0 {
		return width
	}
	return 100
}

func themeOf(cmd *cobra.Command) theme.Theme {
	ascii, _ := cmd.Flags().GetBool("ascii") // the root declares it
	return theme.Detect(ascii)
}

// show prints drawn lines as a result. Users' text in them must be theme.Safe already.
func show(cmd *cobra.Command, lines ...string) error {
	_, err := fmt.Fprintln(cmd.OutOrStdout(), themeOf(cmd).Finish(lines))
	return failed(err)
}

// say prints one plain line to standard error.
func say(cmd *cobra.Command, layout string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), themeOf(cmd).Finish([]string{theme.Safe(fmt.Sprintf(layout, args...))}))
}

// checkOutput refuses to write over a file that the command reads. what names the thing to be written.
func checkOutput(what, output string, inputs []string) error {
	written, err := os.Stat(output)
	if err != nil || !written.Mode().IsRegular() {
		return nil
	}
	for _, input := range inputs {
		read, err := os.Stat(input)
		if err == nil && (os.SameFile(written, read) || read.IsDir() && isReportIn(input, output)) {
			return fmt.Errorf("%s is an input, and the %s would replace it", output, what)
		}
	}
	return nil
}

// isReportIn reports whether a file is in or below a folder, and is named as reports are.
func isReportIn(folder, file string) bool {
	folder, folderErr := filepath.Abs(folder)
	file, fileErr := filepath.Abs(file)
	inside := folderErr == nil && fileErr == nil && strings.HasPrefix(file, folder+string(filepath.Separator))
	return inside && slices.Contains([]string{".xml", ".info", ".lcov"}, strings.ToLower(filepath.Ext(file)))
}

func printJSON(cmd *cobra.Command, v any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return failed(encoder.Encode(v))
}

// A progress is one line on standard error that rewrites itself. It shows only on
// a terminal, and only once the job has taken a moment. Any goroutine may use it.
type progress struct {
	mu      sync.Mutex
	theme   theme.Theme
	enabled bool
	shown   bool
	next    time.Time
}

func newProgress(cmd *cobra.Command) *progress {
	return &progress{theme: themeOf(cmd), enabled: isTerminal(os.Stderr), next: time.Now().Add(300 * time.Millisecond)}
}

// update calls line only when it is time to draw. Users' text in it must be theme.Safe already.
func (p *progress) update(line func() string) {
	if !p.enabled {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.Before(p.next) {
		return
	}
	p.next = now.Add(100 * time.Millisecond)
	p.shown = true
	text := theme.Fit(line(), terminalWidth(os.Stderr)-3) // with room for a typed ^C
	fmt.Fprint(os.Stderr, "\r", strings.TrimRight(p.theme.Finish([]string{text}), " "), "\x1b[K")
}

// clear wipes the line, as must be done before printing anything else.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		p.shown = false
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
