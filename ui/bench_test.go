package ui_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/model/format"
	"frontload/ui/theme"
	"frontload/ui/uitest"
)

// BenchmarkKeys times a key and the frame that answers it, at 200×60 and while the search runs.
// FRONTLOAD_SUITE names the suite; the default is a sample.
func BenchmarkKeys(b *testing.B) {
	suite := uitest.Sample(b, "go-stdlib").Plan.Suite
	if path := os.Getenv("FRONTLOAD_SUITE"); path != "" {
		var err error
		suite, _, err = format.Load(b.Context(), path, format.Options{})
		if err != nil {
			b.Fatal(err)
		}
	}
	in := uitest.Input(b, plan.Request{Suite: suite, Settings: engine.Settings{"stagnancy": "0"}})
	in.Paused = false
	p := uitest.OpenWith(b, in, theme.Theme{Colour: true})
	p.Resize(200, 60)
	for _, c := range []struct{ name, view, keys string }{
		{"search/cursor", "1", "down pgdown up"}, {"search/setting", "1", "s S"}, {"search/pin", "1", "t p"},
		{"tests/cursor", "2", "down pgdown end home"}, {"tests/sort", "2", "right"}, {"tests/find", "2", "/ 1 2 esc"},
		{"tests/move", "2", "J K x"}, {"tests/pin-matches", "2", "/ 7 enter * e x esc"},
		{"inside", "3", "3"}, {"compare", "4", "down up"}, {"tune", "5", "down right"},
		{"code/cursor", "6", "down up"}, {"code/weight", "6", "down + up x"}, {"search/metric", "1", "O"},
	} {
		b.Run(c.name, func(b *testing.B) {
			p.Types(c.view)
			keys := strings.Fields(c.keys)
			var times []float64
			for b.Loop() {
				b.StopTimer()
				time.Sleep(20 * time.Millisecond)
				p.Drain()
				b.StartTimer()
				began := time.Now()
				p.Types(keys[len(times)%len(keys)])
				times = append(times, time.Since(began).Seconds()*1e3)
			}
			for i := len(times); i%len(keys) != 0; i++ {
				p.Types(keys[i%len(keys)])
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2], "median-ms")
			b.ReportMetric(times[len(times)-1], "slowest-ms")
		})
	}
}
