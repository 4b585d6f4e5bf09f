package collect

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"frontload/engine/project/changes"
	"frontload/model"
	"frontload/model/format"
)

// benchProject returns a copy of the project that FRONTLOAD_PROJECT names.
func benchProject(b *testing.B) string {
	source := os.Getenv("FRONTLOAD_PROJECT")
	if source == "" {
		b.Skip("set FRONTLOAD_PROJECT to a Go module")
	}
	dir := b.TempDir()
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		b.Fatal(err)
	}
	return dir
}

func timedCollect(b *testing.B, dir string, fresh bool) (*Result, float64) {
	began := time.Now()
	result, err := Run(b.Context(), dir, Options{Fresh: fresh, Timeout: DefaultTimeout})
	if err != nil || len(result.Problems) > 0 {
		b.Fatal(err, result.Problems)
	}
	return result, time.Since(began).Seconds()
}

// BenchmarkIncremental edits a covered function of a Go module, chosen at random, and collects again.
// Then it alters that edit, so that the compiler has the same work to do, and collects everything.
// It reports the first time as a share of the second, and how many tests had other coverage.
// Run it with -benchtime 10x.
func BenchmarkIncremental(b *testing.B) {
	dir := benchProject(b)
	first, _ := timedCollect(b, dir, true)
	full, _ := timedCollect(b, dir, true)
	unsteady := differingTests(first.Suite, full.Suite)
	fmt.Printf("these tests differ between two full collects: %q\n", unsteady)

	random := rand.New(rand.NewPCG(1, 1))
	var shares []float64
	var differing []string
	for b.Loop() {
		name, edit := chooseEdit(b, dir, full.Suite, random)
		edit(rand.Int())
		incremental, seconds := timedCollect(b, dir, false)
		edit(rand.Int())
		var fullSeconds float64
		full, fullSeconds = timedCollect(b, dir, true)
		shares = append(shares, seconds/fullSeconds)
		others := differingTests(incremental.Suite, full.Suite)
		differing = append(differing, others...)
		fmt.Printf("%s: measured %d of %d tests in %.2f s, against %.1f s; these differ: %q\n",
			name, len(incremental.Measured), len(full.Suite.Tests), seconds, fullSeconds, others)
	}

	logs := 0.0
	for _, share := range shares {
		logs += math.Log(share)
	}
	b.ReportMetric(math.Exp(logs/float64(len(shares))), "mean-share")
	b.ReportMetric(slices.Max(shares), "worst-share")
	b.ReportMetric(float64(len(unsteady)), "unsteady-tests")
	b.ReportMetric(float64(len(slices.Compact(slices.Sorted(slices.Values(differing))))), "differing-tests")
}

// chooseEdit picks a covered function. edit gives it a new branch, never taken, that prints a number.
func chooseEdit(b *testing.B, dir string, s *model.Suite, random *rand.Rand) (name string, edit func(int)) {
	for {
		r := s.Requirements[random.IntN(len(s.Requirements))]
		path, positions := filepath.Join(dir, r.File), token.NewFileSet()
		text, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		file, _ := parser.ParseFile(positions, path, text, 0)
		for _, declaration := range file.Decls {
			f, ok := declaration.(*ast.FuncDecl)
			if !ok || f.Body == nil || int(r.Line) > positions.Position(f.End()).Line {
				continue
			}
			if int(r.Line) < positions.Position(f.Pos()).Line {
				break
			}
			at := positions.Position(f.Body.Lbrace).Offset + 1
			return r.File + " " + f.Name.Name, func(number int) {
				branch := fmt.Appendf(nil, "\n\tif false {\n\t\tprintln(%d)\n\t}\n", number)
				if err := os.WriteFile(path, slices.Concat(text[:at], branch, text[at:]), 0o600); err != nil {
					b.Fatal(err)
				}
			}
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
