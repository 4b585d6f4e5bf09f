package plan_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/format"
	"frontload/model/modeltest"
)

// BenchmarkHistory gives the mean APFDc of the failing CI cycles of the IOF/ROL data set that have six
// tests or more, each ordered from JUnit reports of the earlier cycles alone. Run it once: -benchtime 1x.
func BenchmarkHistory(b *testing.B) {
	cycles := readCycles(b)
	reports, err := format.ReadHistory(b.Context(), writeReports(b, cycles), nil)
	if err != nil || len(reports.Runs) != len(cycles) {
		b.Fatal(err)
	}
	var listed, unlisted, original, failing float64
	for i, cycle := range cycles {
		failed := slices.ContainsFunc(cycle, func(r format.PastResult) bool { return r.Outcome == format.Failed })
		if i == 0 || !failed || len(cycle) < 6 {
			continue
		}
		// The suite says which tests the cycle has, and nothing of their times.
		suite := &model.Suite{Untimed: true}
		for _, result := range cycle {
			suite.Tests = append(suite.Tests, model.Test{ID: result.ID, Seconds: 1})
		}
		evidence := plan.Evidence{}.WithReports(&format.History{Suite: suite, Runs: reports.Runs[:i]})
		p := mustPlan(b, plan.Request{Suite: suite, Evidence: evidence})
		order := mustSolve(b, p).Order
		listed += apfdc(cycle, order)

		// With no list of tests, the reports cannot order the new ones, and the adapters run those first.
		newness := func(t int32) int { return int(p.Reasons()[t] & plan.NewTest) }
		slices.SortStableFunc(order, func(a, b int32) int { return newness(b) - newness(a) })
		unlisted += apfdc(cycle, order)
		original += apfdc(cycle, model.Identity(len(cycle)))
		failing++
	}
	b.ReportMetric(listed/failing, "APFDc")
	b.ReportMetric(unlisted/failing, "APFDc-new-first")
	b.ReportMetric(original/failing, "APFDc-original")
	b.ReportMetric(failing, "cycles")
}

// apfdc counts each failing test as a fault of its own.
func apfdc(cycle []format.PastResult, order model.Order) float64 {
	finds := make([][]int32, len(cycle))
	seconds := make([]float64, len(cycle))
	for t, result := range cycle {
		seconds[t] = result.Seconds
		if result.Outcome == format.Failed {
			finds[t] = []int32{int32(t)}
		}
	}
	return model.NewCE(model.NewCoverage(finds, len(cycle)), seconds).APFDc(order)
}

// readCycles returns each cycle's results. Of a test that ran several times in a cycle, the last run counts.
func readCycles(b *testing.B) (cycles [][]format.PastResult) {
	const name, duration, verdict, cycle = 1, 2, 5, 6
	current := ""
	err := format.ReadTable(modeltest.Data(b, "history/iofrol.csv"), func(line int, cells []string) error {
		if line == 1 {
			return nil
		}
		if cells[cycle] != current {
			current = cells[cycle]
			cycles = append(cycles, nil)
		}
		milliseconds, err := strconv.ParseFloat(cells[duration], 64)
		result := format.PastResult{ID: "t" + cells[name], Outcome: format.Passed, Seconds: milliseconds / 1000}
		if cells[verdict] == "1" {
			result.Outcome = format.Failed
		}
		results := &cycles[len(cycles)-1]
		*results = slices.DeleteFunc(*results, func(r format.PastResult) bool { return r.ID == result.ID })
		*results = append(*results, result)
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return cycles
}

// writeReports writes a JUnit report for each cycle, and returns their folder.
func writeReports(b *testing.B, cycles [][]format.PastResult) string {
	folder := b.TempDir()
	for i, cycle := range cycles {
		var report strings.Builder
		fmt.Fprintf(&report, `<testsuite name="ci" timestamp="%d-01-01T00:00:00">`, 1900+i)
		for _, result := range cycle {
			fmt.Fprintf(&report, `<testcase name=%q time="%.3f">`, result.ID, result.Seconds)
			if result.Outcome == format.Failed {
				report.WriteString("<failure/>")
			}
			report.WriteString("</testcase>\n")
		}
		report.WriteString("</testsuite>\n")
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%03d.xml", i)), []byte(report.String()), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return folder
}
