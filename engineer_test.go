//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"frontload/engine/project/projecttest"
)

// A shop is a small project with a folder called billing, in which one line can be broken.
type shop struct {
	files string
	// file holds the line, which is sound in one form and broken in the other.
	file, sound, broken string
	// failing is the test that finds it, and place the line that its failure names.
	failing, place string
	// probe succeeds if the project's runner is installed.
	probe []string
}

var shops = map[string]shop{
	"go": {
		file: "billing/billing.go", sound: "price * 120", broken: "price * 102",
		failing: "TestTax", place: "billing/billing_test.go:7", probe: []string{"go", "version"},
		files: `
-- go.mod --
module example.com/shop

go 1.26
-- billing/billing.go --
package billing

func Tax(price int) int {
	return price * 120 / 100
}
-- billing/billing_test.go --
package billing

import "testing"

func TestTax(t *testing.T) {
	if got := Tax(100); got != 120 {
		t.Fatalf("taxed 100 is %d", got)
	}
}
-- cart/cart.go --
package cart

func Total(prices ...int) (total int) {
	for _, price := range prices {
		total += price
	}
	return total
}
-- cart/cart_test.go --
package cart

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestTotal(t *testing.T) {
	if Total(1, 2) != 3 {
		t.Fatal("wrong total")
	}
	_ = os.WriteFile("receipt.txt", []byte(time.Now().String()), 0o600)
}

func TestTrouble(t *testing.T) {
	if file := os.Getenv("SHOP_HANG"); file != "" {
		_ = os.WriteFile(file, []byte(strconv.Itoa(os.Getpid())), 0o600)
		time.Sleep(time.Hour)
	}
	if os.Getenv("SHOP_FLOOD") != "" {
		for range 1000 {
			os.Stdout.WriteString(strings.Repeat(strings.Repeat("x", 99)+"\n", 1000))
		}
		t.Fail()
	}
}
`},
	"pytest": {
		file: "billing/tax.py", sound: "price * 120", broken: "price * 102 + 0",
		failing: "test_tax", place: "tests/test_billing.py:5", probe: []string{"python", "-c", "import pytest, coverage"},
		files: `
-- pytest.ini --
[pytest]
pythonpath = .
-- billing/tax.py --
def tax(price):
    return (price * 120) // 100
-- cart/total.py --
def total(*prices):
    return sum(prices)
-- tests/test_billing.py --
from billing.tax import tax


def test_tax():
    assert tax(100) == 120, f"taxed 100 is {tax(100)}"
-- tests/test_cart.py --
import pathlib
import time

from cart.total import total


def test_total():
    assert total(1, 2) == 3
    pathlib.Path("receipt.txt").write_text(str(time.time()))
`},
}

// create writes the project into a new folder, and keeps frontload away from the user's cache.
func (s shop) create(tb testing.TB) (dir string) {
	tb.Helper()
	if testing.Short() || exec.Command(s.probe[0], s.probe[1:]...).Run() != nil {
		tb.Skip("runs a real project's tests with", s.probe[0])
	}
	projecttest.Isolate(tb)
	files, err := txtar.FS(txtar.Parse([]byte(s.files)))
	if err != nil {
		tb.Fatal(err)
	}
	dir = tb.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		tb.Fatal(err)
	}
	return dir
}

// edit replaces some text in the project's file, as an editor does: by writing a new file and renaming it.
func (s shop) edit(tb testing.TB, dir, old, replacement string) {
	tb.Helper()
	path := filepath.Join(dir, s.file)
	text, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path+".tmp", []byte(strings.Replace(string(text), old, replacement, 1)), 0o600)
	}
	if err == nil {
		err = os.Rename(path+".tmp", path)
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// launchInProject starts frontload with the test's own environment, which a runner needs, and some more.
func launchInProject(tb testing.TB, dir string, env []string, args ...string) *terminal {
	tb.Helper()
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = dir, slices.Concat(os.Environ(), []string{"TERM=xterm-256color"}, env)
	return launchCommand(tb, cmd)
}

func TestAnEngineerCollectsWeighsRunsBreaksMendsAndWrites(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("$EDITOR needs a shell")
	}
	for name, s := range shops {
		t.Run(name, func(t *testing.T) {
			dir, edited := s.create(t), filepath.Join(t.TempDir(), "edited")
			term := launchInProject(t, dir, []string{`EDITOR=echo >"$EDITED"`, "EDITED=" + edited})
			term.sees("T measures your own tests")
			term.types("T")
			term.sees(`frontload  \S+ · \d tests · `)

			term.types("6")
			term.sees(`billing/`)
			term.types("/billing\r=10\r")
			term.sees(`billing.*×10`)

			term.types("7")
			term.sees("Not run yet")
			term.types("\r")
			term.sees(`Run 1(?s:.*) PASS  \d passed`)

			term.types("v")
			term.sees("watching")
			s.edit(t, dir, s.sound, s.broken)
			term.sees(`Run 2: \S+ was saved(?s:.*) FAIL  1 failed`)
			term.sees(`✗ \S*` + s.failing + `(?s:.*)` + s.place)
			term.sees("taxed 100 is 102")

			term.types("E")
			file, line, _ := strings.Cut(s.place, ":")
			term.waits("the editor", func() bool {
				text, _ := os.ReadFile(edited)
				return strings.HasPrefix(string(text), "+"+line+" ") && strings.HasSuffix(string(text), file+"\n")
			})

			// The file that a test writes has started no run, so this is the third.
			s.edit(t, dir, s.broken, s.sound)
			term.sees(`Run 3: \S+ was saved(?s:.*) PASS  \d passed`)

			term.types("w")
			term.sees("Wrote frontload-pins.json and frontload-order.txt")
			term.types("q")
			if status := term.ends(); status != 0 {
				t.Errorf("exit status %d", status)
			}
			term.isRestored()
			if pins := read(t, dir, "frontload-pins.json"); !strings.Contains(pins, `"billing": 10`) {
				t.Errorf("the pins file holds %s", pins)
			}
			if first, _, _ := strings.Cut(read(t, dir, "frontload-order.txt"), "\n"); !strings.HasSuffix(first, s.failing) {
				t.Errorf("the order starts with %s", first)
			}
		})
	}
}

func TestNoTestOutlivesTheExplorer(t *testing.T) {
	dir := shops["go"].create(t)
	output(t, dir, "collect", "./cart")
	for name, end := range map[string]func(*terminal){
		"quit":   func(term *terminal) { term.types("qy") },
		"hangup": func(term *terminal) { term.signal(syscall.SIGHUP) },
		"kill":   func(term *terminal) { term.signal(syscall.SIGKILL) },
	} {
		t.Run(name, func(t *testing.T) {
			pidFile := filepath.Join(t.TempDir(), "pid")
			term := launchInProject(t, dir, []string{"SHOP_HANG=" + pidFile})
			term.sees("tests")
			term.types("7\r")
			var pid int
			term.waits("the test to start", func() bool {
				text, _ := os.ReadFile(pidFile)
				pid, _ = strconv.Atoi(string(text))
				return pid > 0
			})
			end(term)
			term.ends()
			term.waits("the test to end", func() bool {
				// Where nothing reaps orphans, a dead one stays listed as a zombie.
				stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
				return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
			})
		})
	}
}

// BenchmarkSaveToFailure reports the seconds from a save to its failure on screen: in the Run view as it
// watches, and under frontload run --fail-fast started at the moment of the save.
func BenchmarkSaveToFailure(b *testing.B) {
	for name, s := range shops {
		b.Run(name, func(b *testing.B) {
			dir := s.create(b)
			output(b, dir, "collect")
			var inView, inCommand time.Duration
			edits := 0
			// Each fault is new, so that no build comes from a cache.
			timeFault := func(await func()) time.Duration {
				edits++
				broken := s.broken + strings.Repeat(" + 0", edits)
				s.edit(b, dir, s.sound, broken)
				began := time.Now()
				await()
				defer s.edit(b, dir, broken, s.sound)
				return time.Since(began)
			}
			for b.Loop() {
				var command *terminal
				inCommand += timeFault(func() {
					command = launchInProject(b, dir, nil, "run", "--fail-fast")
					command.sees(`taxed 100 is \d`)
				})
				command.ends()

				term := launchInProject(b, dir, nil)
				term.sees("tests")
				term.types("7v")
				term.sees(" PASS ")
				inView += timeFault(func() { term.sees(`taxed 100 is \d`) })
				term.types("q")
				term.ends()
			}
			b.ReportMetric(inView.Seconds()/float64(b.N), "view-s")
			b.ReportMetric(inCommand.Seconds()/float64(b.N), "command-s")
		})
	}
}

// BenchmarkKeysDuringAFlood reports how long a key takes to show, before and while a test prints 100 MB.
// The figures include the terminal's own frame, and this test's polling.
func BenchmarkKeysDuringAFlood(b *testing.B) {
	dir := shops["go"].create(b)
	output(b, dir, "collect", "./cart")
	var idle, flooded []time.Duration
	for b.Loop() {
		term := launchInProject(b, dir, []string{"SHOP_FLOOD=1"})
		term.sees("tests")
		term.types("7")
		term.sees("fail fast off")
		press := func() (waits []time.Duration) {
			for _, state := range []string{"on", "off"} {
				began := time.Now()
				term.types("X")
				term.sees("fail fast " + state)
				waits = append(waits, time.Since(began))
			}
			return waits
		}
		for range 10 {
			idle = append(idle, press()...)
		}
		term.types("\r")
		for !strings.Contains(term.text(), " FAIL ") {
			flooded = append(flooded, press()...)
		}
		term.types("q")
		term.ends()
	}
	for name, waits := range map[string][]time.Duration{"idle": idle, "flood": flooded} {
		slices.Sort(waits)
		b.ReportMetric(waits[len(waits)/2].Seconds()*1000, name+"-median-ms")
		b.ReportMetric(waits[len(waits)*95/100].Seconds()*1000, name+"-p95-ms")
	}
}
