//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// A terminal is the binary in a pseudo-terminal that shows everything and never answers.
type terminal struct {
	t      testing.TB
	cmd    *exec.Cmd
	pty    *os.File
	closed chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
	raw    bytes.Buffer
}

func launch(t testing.TB, dir string, args ...string) *terminal {
	t.Helper()
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = dir, []string{"TERM=xterm-256color", "HOME=" + dir, "PATH=" + os.Getenv("PATH")}
	return launchCommand(t, cmd)
}

func launchCommand(t testing.TB, cmd *exec.Cmd) *terminal {
	t.Helper()
	term := &terminal{t: t, cmd: cmd, screen: vt.NewEmulator(160, 40), closed: make(chan struct{})}
	var err error
	if term.pty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Cols: 160, Rows: 40}); err != nil {
		t.Skip("no pseudo-terminal: ", err)
	}
	go func() { _, _ = io.Copy(io.Discard, term.screen) }()
	go func() {
		defer close(term.closed)
		_, _ = io.Copy(term, term.pty) // it ends with an error when the program does
	}()
	t.Cleanup(func() { _, _ = term.cmd.Process.Kill(), term.pty.Close() })
	return term
}

func (term *terminal) Write(p []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.raw.Write(p)
	return term.screen.Write(p)
}

func (term *terminal) types(keys string) {
	if _, err := term.pty.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

func (term *terminal) text() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.String()
}

// waits waits until a condition holds.
func (term *terminal) waits(what string, holds func() bool) {
	term.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			term.t.Fatalf("waited in vain for %s:\n%s", what, term.text())
		}
	}
}

// sees waits for a pattern on the screen, and returns its groups.
func (term *terminal) sees(pattern string) []string {
	term.t.Helper()
	re := regexp.MustCompile(pattern)
	var match []string
	term.waits(strconv.Quote(pattern), func() bool {
		match = re.FindStringSubmatch(term.text())
		return match != nil
	})
	return match[1:]
}

// ends waits for the exit, and returns the status.
func (term *terminal) ends() int {
	term.t.Helper()
	select {
	case <-term.closed:
	case <-time.After(time.Minute):
		term.t.Fatal("the program did not end")
	}
	_ = term.cmd.Wait() // the status says
	return term.cmd.ProcessState.ExitCode()
}

func (term *terminal) isRestored() {
	term.t.Helper()
	raw := term.raw.String()
	for mode, sequences := range map[string][2]string{"screen": {"?1049h", "?1049l"}, "cursor": {"?25l", "?25h"},
		"mouse": {"?1002h", "?1002l"}} {
		if strings.LastIndex(raw, sequences[0]) >= strings.LastIndex(raw, sequences[1]) {
			term.t.Errorf("the %s was not restored", mode)
		}
	}
}

func (term *terminal) signal(s os.Signal) {
	if err := term.cmd.Process.Signal(s); err != nil {
		term.t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestPauseStepChangePinWriteAndQuit(t *testing.T) {
	dir := t.TempDir()
	term := launch(t, dir, "--stagnancy", "0")
	term.sees(`running · gen \d\d`)
	term.types(" ")
	generation, _ := strconv.Atoi(term.sees(`paused · gen (\d+) `)[0])
	term.types("nn")
	term.sees(fmt.Sprintf("paused · gen %d ", generation+2))
	term.types("c")
	term.sees("crossover +PMX")
	term.types("/TestIndentErrors\rt")
	term.sees(`◆ +1 TestIndentErrors`)
	term.types("w")
	term.sees("Wrote frontload-pins.json and frontload-order.txt")
	term.types("q")
	status := term.ends()
	if status != 0 {
		t.Errorf("exit status %d", status)
	}
	term.isRestored()
	written := strings.Fields(read(t, dir, "frontload-order.txt"))
	if len(written) != 104 || written[0] != "TestIndentErrors" {
		t.Errorf("wrote %v", written)
	}
}

func TestAPinMadeWhileTheListReordersReachesOrder(t *testing.T) {
	dir := t.TempDir()
	term := launch(t, dir, "--stagnancy", "0", "--selection", "ROU")
	term.sees("running")
	term.types("/TestEscape\r")
	term.sees(`▸ +\d+ TestEscape `)
	term.types("/\r")
	first := term.sees(`Best order of this run(?s:.*)▸ +(\d+) TestEscape `)[0]
	term.types("r")
	term.waits("the test to move", func() bool { return term.sees(`▸ +(\d+) TestEscape `)[0] != first })
	term.types("p")
	position, _ := strconv.Atoi(term.sees(`pinned TestEscape at (\d+)\s`)[0])
	term.types("wq")
	term.ends()
	order := strings.Fields(string(output(t, dir, "order", "sample:go-json", "--algorithm", "ratio")))
	got := slices.Index(order, "TestEscape") + 1
	if got != position {
		t.Errorf("order has the test at %d, want %d", got, position)
	}
}

func TestPinsSurviveAnyEnd(t *testing.T) {
	for _, s := range []syscall.Signal{syscall.SIGKILL, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT} {
		dir := t.TempDir()
		term := launch(t, dir, "sample:paper")
		term.sees("gen")
		term.types("/t1\rt")
		term.sees("pinned t1 to the top")
		if s == syscall.SIGKILL {
			term.waits("a recovery file", func() bool { return hasRecoveryFile(dir) })
		}
		term.signal(s)
		term.ends()
		if s != syscall.SIGKILL {
			term.isRestored()
		}
		term = launch(t, dir, "sample:paper")
		term.sees("Recover unsaved pins")
		term.types("y")
		term.sees(`◆ 1 t1`)
		term.types("qy")
		term.ends()
		if !strings.Contains(read(t, dir, "frontload-pins.json"), `"t1"`) {
			t.Errorf("after %v the pin was lost", s)
		}
	}
}

func hasRecoveryFile(home string) bool {
	linux, _ := filepath.Glob(filepath.Join(home, ".cache/frontload/explorer-*.json"))
	mac, _ := filepath.Glob(filepath.Join(home, "Library/Caches/frontload/explorer-*.json"))
	return len(linux)+len(mac) > 0
}

func TestAFailedWriteShowsTheErrorAndKeepsTheOldFile(t *testing.T) {
	dir, built := t.TempDir(), binary
	if err := os.WriteFile(filepath.Join(dir, "frontload-order.txt"), []byte("old\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	binary = "sh" // under its limit on the size of files, the write fails partway
	defer func() { binary = built }()
	term := launch(t, dir, "-c", `trap '' XFSZ; ulimit -f 1; exec "$0"`, built)
	term.sees("running")
	term.types("w")
	term.sees("Replace")
	term.types("y")
	term.sees("write failed: .*frontload-order.txt.*too large")
	if got := read(t, dir, "frontload-order.txt"); got != "old\n" {
		t.Errorf("the file holds %q", got)
	}
}

func TestMouseEventsAreNeverTakenForKeys(t *testing.T) {
	term := launch(t, t.TempDir(), "--paused")
	term.sees("paused · gen 0 ")
	term.types(strings.Repeat("\x1b[<65;120;10M", 60)) // more than one read takes
	term.types("\x1b[<64;120;1")
	time.Sleep(20 * time.Millisecond)
	term.types("0ML")
	term.sees("Changes, newest first(?s:.*)No changes yet")
}

// The pseudo-terminal's program leads its session, as it does under ssh -t.
func TestSuspendingWithNoShellIsRefused(t *testing.T) {
	term := launch(t, t.TempDir(), "--paused")
	term.sees("paused")
	term.types("\x1a")
	term.sees("no shell to suspend to")
	term.types("q")
	status := term.ends()
	if status != 0 {
		t.Errorf("exit status %d", status)
	}
}

// A query would stall for five seconds in this terminal.
func TestNoCommandQueriesTheTerminal(t *testing.T) {
	for _, line := range []string{"--version", "--help", "samples", "score sample:paper", "order sample:paper",
		"compare sample:paper --trials 2"} {
		term := launch(t, t.TempDir(), strings.Fields(line)...)
		status := term.ends()
		if status != 0 || regexp.MustCompile("\x1b(]1[01];\\?|\\[6n)").Match(term.raw.Bytes()) {
			t.Errorf("%s: status %d, output %q", line, status, term.raw.String())
		}
	}
}

func TestBadInputEndsTheExplorerWithItsLine(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "bad.csv"), []byte("test,time,r1\na,1,x\nb,-2,x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	term := launch(t, dir, "bad.csv")
	status := term.ends()
	if status != 2 {
		t.Errorf("exit status %d", status)
	}
	term.sees("frontload: bad.csv:3: ")
}

func TestAnInterruptedSearchGivesItsBestOrder(t *testing.T) {
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		dir := t.TempDir()
		term := launch(t, dir, "order", "sample:go-json", "--algorithm", "ga", "--stagnancy", "0", "--json", "-o", "order.txt")
		term.sees(`gen \d`)
		term.signal(s)
		status, raw := term.ends(), term.raw.Bytes()
		var result struct {
			Stop  string
			Order []string
		}
		err := json.NewDecoder(bytes.NewReader(raw[max(0, bytes.IndexByte(raw, '{')):])).Decode(&result)
		if status != 0 || err != nil || result.Stop != "interrupted" ||
			!slices.Equal(result.Order, strings.Fields(read(t, dir, "order.txt"))) {
			t.Errorf("%v: status %d, result %v, error %v", s, status, result, err)
		}
	}
}

// BenchmarkScreen reports the explorer's rate at unlimited speed as a share of order's.
func BenchmarkScreen(b *testing.B) {
	for sample, generations := range map[string]string{"go-json": "100000", "go-stdlib": "4000"} {
		b.Run(sample, func(b *testing.B) {
			args := []string{"sample:" + sample, "--algorithm", "ga", "--stagnancy", "0", "--generations", generations}
			var headless, attached float64
			for b.Loop() {
				var result struct{ Seconds float64 }
				if err := json.Unmarshal(output(b, "", slices.Concat([]string{"order", "--json"}, args)...), &result); err != nil {
					b.Fatal(err)
				}
				term := launch(b, b.TempDir(), args...)
				term.sees("running")
				term.types(" +++++")
				term.types("2")
				term.sees("Best known: .*(optimal|at most)")
				term.types("1")
				began := time.Now()
				term.types(" ")
				time.Sleep(time.Duration(result.Seconds * float64(time.Second))) // looking at the screen takes a core's time
				term.sees("done")
				headless, attached = headless+result.Seconds, attached+time.Since(began).Seconds()
				term.types("q")
			}
			b.ReportMetric(headless/attached, "of-headless")
		})
	}
}
