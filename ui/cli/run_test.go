package cli

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"frontload/engine/project/projecttest"
	"frontload/model/format"
)

const (
	shopCode = `package shop

var stock int

func Restock() {
	stock++
}

func Price() int {
	return 2
}
`
	shopTests = `package shop

import "testing"

func TestRestock(t *testing.T) { Restock() }

func TestPrice(t *testing.T) {
	if Price() != 2 {
		t.Error("wrong \x1b[2Jprice")
	}
}
`
)

func TestCollectThenRun(t *testing.T) {
	projecttest.Isolate(t)
	t.Chdir(t.TempDir())
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// expect matches the output and the error, one after the other.
	expect := func(line string, status int, pattern string) {
		t.Helper()
		out, err := invoke(t, line)
		got := 0
		if err != nil {
			if out, got = out+err.Error(), 2; errors.As(err, &failure{}) {
				got = 1
			}
		}
		if got != status || !regexp.MustCompile("(?s)"+pattern).MatchString(out) {
			t.Errorf("%s: status %d, want %d and %q:\n%s", line, got, status, pattern, out)
		}
	}
	expect("run", 2, "run frontload collect")
	expect("collect --runner ant", 2, "go or pytest")
	write("go.mod", "module shop\n")
	write("shop.go", shopCode)
	expect("collect", 2, "no tests")
	write("shop_test.go", shopTests)
	expect("collect -- -json", 2, "-json cannot be used")
	expect("collect", 0, "^$")
	expect("run", 0, "^PASS: 2 passed in")
	expect("run --budget 0s", 0, "0 passed, 2 left out by --budget")
	expect("run --changed HEAD", 2, `cannot compare with "HEAD"`)
	expect("run --junit "+format.SuiteFile, 2, "is an input")

	// Price comes to depend on stock, and its test is now the first to run.
	write("shop.go", strings.Replace(shopCode, "return 2", "return stock + 1", 1))
	write("shop_test.go", shopTests+"\nfunc TestNew(t *testing.T) {}\n")
	expect("run --dry-run", 0, `^shop.TestNew +new\nshop.TestPrice +covers changed lines\nshop.TestRestock +adds 1 block\n$`)
	expect("run --fail-fast --junit report.xml", 1, `^FAIL shop.TestPrice .*wrong \\x1b\[2Jprice.*order-dependent: shop.TestPrice.*`+
		`"before":\[\["shop.TestRestock","shop.TestPrice"\]\].*1 passed, 1 failed, 1 left out by --fail-fast`)
	if report, _ := os.ReadFile("report.xml"); !strings.Contains(string(report), `tests="3" failures="1" errors="0" skipped="1"`) {
		t.Errorf("the report is:\n%s", report)
	}
	write(format.PinsFile, `{"before":[["shop.TestRestock","shop.TestPrice"]], "last": ["shop.TestNew"], "at": {"9": "shop.TestGone"}}`)
	expect("run --dry-run", 0, `^shop.TestRestock +pinned\nshop.TestPrice +pinned, failed last time\nshop.TestNew +pinned, new\n$`)
	expect("run -v", 0, "^ok +shop.TestRestock.*PASS: 3 passed")

	write("shop.go", "package shop\nbroken")
	expect("run", 1, "FAIL shop .*shop.go:2.*3 could not run")
	expect("run --budget 0s --first shop.TestRestock", 1, "FAIL shop ")
	expect("collect", 1, "no tests that can run")
}
