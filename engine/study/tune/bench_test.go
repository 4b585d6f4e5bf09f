package tune

import (
	"runtime"
	"testing"
	"time"

	"frontload/engine/catalog"
	"frontload/engine/study"
	"frontload/model/format"
	"frontload/model/modeltest"
)

// BenchmarkTuning is the default tuning of the genetic algorithm, with its check.
// busy is the share of the cores' time that was spent inside searches.
func BenchmarkTuning(b *testing.B) {
	s, _, err := format.Load(b.Context(), modeltest.Data(b, "go/JsonCoverage.dat"), format.Options{})
	if err != nil {
		b.Fatal(err)
	}
	subject := study.Subject{Name: s.Name, Metric: "ce", Problem: s.CE()}
	space := Space{}.With(Listed(catalog.Algorithm, "ga")).Widened()
	var searching, available float64
	for b.Loop() {
		began := time.Now()
		tuner := must(New([]study.Subject{subject}, space, Options{Runs: DefaultRuns, CheckRuns: study.CheckRuns}))
		if err := tuner.Run(b.Context()); err != nil {
			b.Fatal(err)
		}
		available += time.Since(began).Seconds() * float64(runtime.GOMAXPROCS(0))
		snapshot := tuner.Snapshot()
		for _, run := range snapshot.Results.Runs {
			searching += run.Seconds
		}
		searching += study.CheckRuns * (snapshot.Outcome.Winner.Seconds + snapshot.Outcome.Defaults.Seconds)
	}
	b.ReportMetric(searching/available, "busy")
}
