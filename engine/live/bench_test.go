package live

import (
	"fmt"
	"testing"
	"time"

	"frontload/engine"
	"frontload/model"
	"frontload/model/modeltest"
)

// BenchmarkGoTo goes to generations all over a long run, and reports the slowest and the checkpoints' memory.
func BenchmarkGoTo(b *testing.B) {
	for _, c := range []struct {
		sample, algorithm string
		generations       int
	}{
		{"go-json", "ga", 10_000}, {"go-json", "anneal", 200}, {"go-json", "rgrasp", 10_000}, {"go-json", "exact", 1000},
		{"go-stdlib", "ga", 10_000}, {"go-stdlib", "anneal", 200}, {"go-stdlib", "auto", 1000},
	} {
		b.Run(c.sample+"/"+c.algorithm, func(b *testing.B) {
			branch := newBranch(b, c.sample, "algorithm", c.algorithm)
			end, rng := reach(b, branch, c.generations).Generation, engine.NewRand(1)
			var slowest time.Duration
			for b.Loop() {
				began := time.Now()
				reach(b, branch, rng.IntN(end+1))
				slowest = max(slowest, time.Since(began))
			}
			b.ReportMetric(slowest.Seconds()*1000, "ms-slowest")
			b.ReportMetric(float64(branch.checkpoints.bytes())/(1<<20), "MiB")
			b.ReportMetric(float64(end), "generations")
		})
	}
}

// BenchmarkSteer times a pin and then a pause, from the call to the snapshot that shows it, while
// the genetic algorithm runs on 100,000 tests.
func BenchmarkSteer(b *testing.B) {
	const tests, requirements, coversEach = 100_000, 200_000, 30
	rng, seconds, covers := engine.NewRand(1), make([]float64, tests), make([][]int, tests)
	for t := range tests {
		seconds[t] = rng.Float64()
		first := rng.IntN(requirements)
		for r := range coversEach {
			covers[t] = append(covers[t], first+r)
		}
	}
	s := Open(b.Context(), planFor(b, modeltest.New(seconds, covers...), "stagnancy", "0"), Options{})
	await(b, s, func(snap *Snapshot) bool { return snap.Generation > 0 })
	var pinning, pausing time.Duration
	timed := func(slowest *time.Duration, command func()) {
		time.Sleep(30 * time.Millisecond) // the search is at work again by now
		began := time.Now()
		command()
		await(b, s, func(*Snapshot) bool { return true })
		*slowest = max(*slowest, time.Since(began))
	}
	for b.Loop() {
		s.Pause(false)
		timed(&pinning, func() { repin(b, s, model.Pins{First: []string{fmt.Sprint("t", 1+rng.IntN(tests))}}) })
		timed(&pausing, func() { s.Pause(true) })
	}
	b.ReportMetric(pinning.Seconds()*1000, "ms-slowest-pin")
	b.ReportMetric(pausing.Seconds()*1000, "ms-slowest-pause")
}

// BenchmarkWatched times 1,000 generations in a live session at full speed, and with no session.
func BenchmarkWatched(b *testing.B) {
	for _, name := range []string{"go-json", "go-stdlib"} {
		p := planFor(b, sample(b, name), "generations", "1000", "stagnancy", "0")
		b.Run(name+"/live", func(b *testing.B) {
			for b.Loop() {
				await(b, Open(b.Context(), p, Options{}), stopped)
			}
		})
		b.Run(name+"/bare", func(b *testing.B) {
			for b.Loop() {
				_, err := p.Solve(b.Context())
				must(b, err)
			}
		})
	}
}
