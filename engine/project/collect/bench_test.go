package collect

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"frontload/engine/project/changes"
	"frontload/model"
	"frontload/model/format"
)

func timedCollect(b *testing.B, dir string, fresh bool) (*Result, float64) {
	began := time.Now()
	result, err := Run(b.Context(), dir, Options{Fresh: fresh, Timeout: DefaultTimeout})
	if err != nil || len(result.Problems) > 0 {
		b.Fatal(err, result.Problems)
	}
	return result, time.Since(began).Seconds()
}

// BenchmarkIncremental edits a covered function, chosen at random, of the Go module that FRONTLOAD_PROJECT
// names, and collects again. The edits stay, so give it a scratch copy. At the end it collects everything.
// It reports the times as shares of that one, which has no code to compile, and how many tests it gave
// other coverage. Run it with -benchtime 10x.
func BenchmarkIncremental(b *testing.B) {
	dir := os.Getenv("FRONTLOAD_PROJECT")
	if dir == "" {
		b.Skip("set FRONTLOAD_PROJECT to a scratch copy of a Go module")
	}
	result, _ := timedCollect(b, dir, false)
	random := rand.New(rand.NewPCG(1, 1))
	var times []float64
	for b.Loop() {
		place := editFunction(b, dir, result.Suite, random)
		var seconds float64
		result, seconds = timedCollect(b, dir, false)
		times = append(times, seconds)
		fmt.Printf("%s: measured %d of %d tests in %.2f s\n", place, len(result.Measured), len(result.Suite.Tests), seconds)
	}
	full, fullSeconds := timedCollect(b, dir, true)
	differing := differingTests(result.Suite, full.Suite)
	fmt.Printf("a full collect took %.1f s, and gave other coverage to %q\n", fullSeconds, differing)

	if len(differing) > 0 {
		// Coverage that hangs on the order of a map, or on goroutines, is never quite the same twice.
		again, _ := timedCollect(b, dir, true)
		fmt.Printf("a second one differs from it in %q\n", differingTests(full.Suite, again.Suite))
	}

	b.ReportMetric(stat.Mean(times, nil)/fullSeconds, "mean-share")
	b.ReportMetric(slices.Max(times)/fullSeconds, "worst-share")
	b.ReportMetric(float64(len(differing)), "differing-tests")
}

// editFunction puts a new branch, never taken, at the start of a covered block. It returns the place.
func editFunction(b *testing.B, dir string, s *model.Suite, random *rand.Rand) string {
	for {
		r := s.Requirements[random.IntN(len(s.Requirements))]
		path, positions := filepath.Join(dir, r.File), token.NewFileSet()
		text, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		file, _ := parser.ParseFile(positions, path, text, 0)
		for node := range ast.Preorder(file) {
			body, ok := node.(*ast.BlockStmt)
			if !ok || len(body.List) == 0 || positions.Position(body.Lbrace).Line != int(r.Line) {
				continue
			}
			switch body.List[0].(type) {
			case *ast.CaseClause, *ast.CommClause:
				continue
			}
			at := positions.Position(body.Lbrace).Offset + 1
			branch := fmt.Appendf(nil, "\nif false {\nprintln(%d)\n}\n", rand.Int()) // which no build cache holds
			if err := os.WriteFile(path, slices.Concat(text[:at], branch, text[at:]), 0o600); err != nil {
				b.Fatal(err)
			}
			return fmt.Sprintf("%s:%d", r.File, r.Line)
		}
	}
}

// differingTests names the tests that both suites have, with other coverage.
func differingTests(a, b *model.Suite) (ids []string) {
	index := b.Index()
	for _, test := range a.Tests {
		other, ok := index[test.ID]
		isSame := func(i, j int32) bool { return a.Requirements[i] == b.Requirements[j] }
		if ok && !slices.EqualFunc(test.Covers, b.Tests[other].Covers, isSame) {
			ids = append(ids, test.ID)
		}
	}
	return ids
}

// BenchmarkFind reads the suite file of the collected project that FRONTLOAD_PROJECT names, and finds
// its changes as they stand. That is what comes between the start of run and its planning.
func BenchmarkFind(b *testing.B) {
	dir := os.Getenv("FRONTLOAD_PROJECT")
	suite, _, err := format.Load(b.Context(), filepath.Join(dir, format.SuiteFile), format.Options{})
	if err != nil {
		b.Skip("set FRONTLOAD_PROJECT to a collected project")
	}
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			if _, _, err := format.Load(b.Context(), filepath.Join(dir, format.SuiteFile), format.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("find", func(b *testing.B) {
		var found *changes.Found
		for b.Loop() {
			found, err = changes.Find(b.Context(), dir, suite, changes.Options{})
			if err != nil {
				b.Fatal(err)
			}
		}
		b.Log("changed:", strings.Join(found.Files, " "))
	})
}
