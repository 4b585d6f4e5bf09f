package ui

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/model/format"
)

// BenchmarkKeys times a key and the frame that answers it, at 200×60 and while the search runs.
// FRONTLOAD_SUITE names the suite; the default is a sample.
func BenchmarkKeys(b *testing.B) {
	in := sample(b, "go-stdlib")
	if path := os.Getenv("FRONTLOAD_SUITE"); path != "" {
		var err error
		if in.Suite, _, err = format.Load(b.Context(), path, format.Options{}); err != nil {
			b.Fatal(err)
		}
	}
	in.Run.Start.Settings["stagnancy"] = "0"
	p := explore(b, in)
	p.look.Colour = true
	p.send(tea.WindowSizeMsg{Width: 200, Height: 60})
	for _, c := range []struct{ name, view, keys string }{
		{"search/cursor", "1", "down pgdown up"}, {"search/setting", "1", "s S"}, {"search/pin", "1", "t p"},
		{"tests/cursor", "2", "down pgdown end home"}, {"tests/sort", "2", "right"}, {"tests/find", "2", "/ 1 2 esc"},
		{"tests/move", "2", "J K x"}, {"tests/pin-matches", "2", "/ 7 enter * e x esc"},
		{"population", "3", "3"}, {"compare", "4", "down up"}, {"tune", "5", "down right"},
	} {
		b.Run(c.name, func(b *testing.B) {
			p.types(c.view)
			keys, i := strings.Fields(c.keys), 0
			var times []float64
			for b.Loop() {
				b.StopTimer()
				time.Sleep(20 * time.Millisecond)
				for len(p.inbox) > 0 {
					p.send(delivery(<-p.inbox))
				}
				b.StartTimer()
				began := time.Now()
				p.types(keys[i%len(keys)])
				times, i = append(times, time.Since(began).Seconds()*1e3), i+1
			}
			for ; i%len(keys) != 0; i++ {
				p.types(keys[i%len(keys)])
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2], "median-ms")
			b.ReportMetric(times[len(times)-1], "slowest-ms")
		})
	}
}
