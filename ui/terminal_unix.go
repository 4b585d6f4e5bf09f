//go:build unix

package ui

import (
	"errors"
	"os"
	"regexp"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// canSuspend reports whether there is a shell with job control to come back from. Under ssh -t or docker run -it
// the explorer is in its session's first process group, which the system does not stop, and it would wait for ever.
func canSuspend() bool {
	session, err := unix.Getsid(0)
	group, groupErr := unix.Getpgid(0)
	return err == nil && groupErr == nil && session != group
}

// keyboard returns the terminal, even if standard input is something else. It is nil if there is none.
var keyboard = sync.OnceValue(func() *os.File {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return os.Stdin
	}
	tty, _ := os.Open("/dev/tty") // if this fails, Bubble Tea tries the same and reports it
	return tty
})

func terminalOptions() []tea.ProgramOption {
	if keyboard() == nil {
		return nil
	}
	return []tea.ProgramOption{tea.WithInput(wholeSequences{keyboard()})}
}

// wholeSequences is a terminal whose reads do not end inside an escape sequence.
// Bubble Tea would take the two halves of a mouse event for keys.
type wholeSequences struct{ *os.File }

// unfinished matches input that ends in a part of an escape sequence, or of a character.
var unfinished = regexp.MustCompile(`\x1b(O|\[[0-?]*|\[M.{0,2})?$|\x{FFFD}$`)

func (w wholeSequences) Read(p []byte) (int, error) {
	const longestSequence = 32
	n, err := w.File.Read(p[:max(len(p)-longestSequence, min(len(p), 1))])
	for err == nil && n < len(p) && unfinished.Match(p[:n]) && w.moreFollows(p[n-1] == '\x1b') {
		var more int
		more, err = w.File.Read(p[n : n+1])
		n += more
	}
	return n, err
}

// moreFollows waits a moment for more input: less after a lone escape, which is probably the key.
func (w wholeSequences) moreFollows(afterEscape bool) bool {
	milliseconds := 200
	if afterEscape {
		milliseconds = 5
	}
	for {
		// select works on terminals everywhere; poll does not on macOS.
		var readable unix.FdSet
		readable.Set(int(w.Fd()))
		ready, err := unix.Select(int(w.Fd())+1, &readable, nil, nil, new(unix.NsecToTimeval(int64(milliseconds)*1e6)))
		if !errors.Is(err, unix.EINTR) {
			return ready > 0
		}
	}
}
