package ui

import (
	"fmt"
	"os"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/exp/golden"
)

// TestGoldenScreens compares every view with testdata. go test ./ui -run Golden -update rewrites the files.
func TestGoldenScreens(t *testing.T) {
	in := sample(t, "go-json")
	in.Run.Generation, in.SavedLoss = 30, new(0.0)
	p := explore(t, in)
	p.until("the best order", func() bool { return p.report != nil && p.report.Done && p.report.Settled })
	p.settles()
	t.Chdir(packageDir)
	for i, last := range []string{"ceiling", "Covers", "ECDF", "Who races", "Values to try"} {
		for _, size := range [][2]int{{80, 24}, {120, 36}} {
			t.Run(fmt.Sprintf("%d-%dx%d", i+1, size[0], size[1]), func(t *testing.T) {
				p.send(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
				p.types(fmt.Sprint(i + 1))
				p.settles()
				p.sees(last)
				tests := p.views[1].(*testsView)
				p.until("the lists", func() bool { return !p.known.busy && !tests.detail.busy })
				golden.RequireEqual(t, []byte(p.View()))
			})
		}
	}
}

var packageDir, _ = os.Getwd()
