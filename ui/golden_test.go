package ui_test

import (
	"strings"
	"testing"

	"frontload/ui/uitest"
)

// TestGoldenScreens holds views 1 and 2 and the help still. The other views have theirs in their own packages.
func TestGoldenScreens(t *testing.T) {
	p := uitest.Open(t, uitest.Sample(t, "go-json"))
	p.Types(strings.Repeat("n", 20), "s", strings.Repeat("n", 10))
	p.Golden("search")
	p.Types("2", "down", "t", "]")
	p.Golden("tests")
	p.Types("?")
	p.Golden("help")
}

func TestGoldenGrid(t *testing.T) {
	p := uitest.Open(t, uitest.Sample(t, "paper"))
	p.Types("nn")
	p.Golden("grid")
}
