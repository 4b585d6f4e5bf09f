package cli

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"frontload/engine/project"
	"frontload/engine/project/projecttest"
	"frontload/model"
	"frontload/model/format"
)

// A subject is a collected copy of a real project, and the built program to try on it.
type subject struct {
	*testing.B
	program, report string
	suite           *model.Suite
}

// eachSubject runs a benchmark on a copy of each project that FRONTLOAD_PROJECTS lists.
func eachSubject(b *testing.B, measure func(*subject)) {
	dirs := filepath.SplitList(os.Getenv("FRONTLOAD_PROJECTS"))
	if len(dirs) == 0 {
		b.Skip("FRONTLOAD_PROJECTS is not set")
	}
	program := filepath.Join(b.TempDir(), "frontload.exe")
	if out, err := exec.Command("go", "build", "-o", program, "frontload").CombinedOutput(); err != nil {
		b.Fatalf("%s", out)
	}
	for _, dir := range dirs {
		b.Run(filepath.Base(dir), func(b *testing.B) {
			s := &subject{B: b, program: program, report: filepath.Join(b.TempDir(), "junit.xml")}
			projecttest.Isolate(b)
			b.Chdir(b.TempDir())
			s.must(os.CopyFS(".", os.DirFS(dir)))
			s.timed(program, "collect")
			var err error
			s.suite, _, err = format.Load(b.Context(), format.SuiteFile, format.Options{})
			s.must(err)
			measure(s)
			b.ReportMetric(0, "ns/op")
		})
	}
}

func (s *subject) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

type cost struct{ wall, cpu float64 }

// timed runs a command whose tests may fail.
func (s *subject) timed(name string, args ...string) (cost, []byte) {
	cmd, began := exec.Command(name, args...), time.Now()
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != 1 {
		s.must(err)
	}
	return cost{time.Since(began).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()}, out
}

func (s *subject) best(name string, args ...string) cost {
	best, _ := s.timed(name, args...)
	for range 2 {
		c, _ := s.timed(name, args...)
		best = cost{min(best.wall, c.wall), min(best.cpu, c.cpu)}
	}
	return best
}

// startUp returns the seconds until run has the result of its first test.
func (s *subject) startUp() float64 {
	cmd, began := exec.Command(s.program, "run", "-v"), time.Now()
	out, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	_, err = out.Read(make([]byte, 1))
	seconds := time.Since(began).Seconds()
	s.must(err)
	_, _ = io.Copy(io.Discard, out)
	_ = cmd.Wait() // its tests may fail
	return seconds
}

type reportedCase struct {
	Class   string  `xml:"classname,attr"`
	Name    string  `xml:"name,attr"`
	Seconds float64 `xml:"time,attr"`
	Failure *struct {
		Message string `xml:"message,attr"`
	} `xml:"failure"`
	Error   *struct{} `xml:"error"`
	Skipped *struct{} `xml:"skipped"`
}

func (s *subject) cases() []reportedCase {
	var report struct {
		Cases []reportedCase `xml:"testsuite>testcase"`
	}
	text, err := os.ReadFile(s.report)
	s.must(err)
	s.must(xml.Unmarshal(text, &report))
	return report.Cases
}

// verdicts spells the report's outcomes as go test -json does.
func (s *subject) verdicts() map[string]string {
	verdicts := map[string]string{}
	for _, c := range s.cases() {
		switch id := c.Class + "." + c.Name; {
		case c.Failure != nil || c.Error != nil:
			verdicts[id] = "fail"
		case c.Skipped != nil:
			verdicts[id] = "skip"
		default:
			verdicts[id] = "pass"
		}
	}
	return verdicts
}

func (s *subject) stockVerdicts() map[string]string {
	if s.suite.Project.Runner == project.Pytest {
		s.timed("pytest", "--junitxml", s.report)
		return s.verdicts()
	}
	verdicts := map[string]string{}
	_, out := s.timed("go", "test", "-json", "./...")
	for line := range bytes.Lines(out) {
		var event struct{ Action, Package, Test string }
		if json.Unmarshal(line, &event) == nil && event.Test != "" && !strings.Contains(event.Test, "/") && slices.Contains([]string{"pass", "fail", "skip"}, event.Action) {
			verdicts[event.Package+"."+event.Test] = event.Action
		}
	}
	return verdicts
}

// BenchmarkProjectCost sets run against the stock runner, and collect against go test -cover
// once for each test. Caches are warm. Run it with -benchtime 1x.
func BenchmarkProjectCost(b *testing.B) {
	eachSubject(b, func(s *subject) {
		ratio := func(name string, a, b cost) {
			s.ReportMetric(a.wall/b.wall, name+"-wall")
			s.ReportMetric(a.cpu/b.cpu, name+"-cpu")
		}
		want, serial := s.stockVerdicts(), []string{"pytest", "-q"}
		if s.suite.Project.Runner == project.Go {
			serial = strings.Fields("go test -count=1 -p=1 -parallel=1 ./...")
		}
		run, stock := s.best(s.program, "run", "--junit", s.report), s.best(serial[0], serial[1:]...)
		if got := s.verdicts(); !maps.Equal(got, want) {
			s.Errorf("run gives %v, and the stock runner %v", got, want)
		}
		collect, _ := s.timed(s.program, "collect")
		s.ReportMetric(float64(len(want)), "tests")
		s.ReportMetric(run.wall, "run-s")
		s.ReportMetric(s.startUp(), "start-up-s")
		s.ReportMetric(stock.wall, "stock-s")
		s.ReportMetric(collect.wall, "collect-s")
		if ratio("run/stock", run, stock); s.suite.Project.Runner != project.Go {
			return
		}
		// What a call costs beyond its test is taken from a sample.
		const sample = 12
		tests, naive := s.suite.Tests, cost{s.suite.Seconds(), s.suite.Seconds()}
		for i := range sample {
			test := tests[i*len(tests)/sample]
			dot := strings.LastIndexByte(test.ID, '.')
			c := s.best("go", "test", "-count=1", "-coverpkg=./...", "-coverprofile="+s.report, "-run=^"+test.ID[dot+1:]+"$", test.ID[:dot])
			naive.wall += (c.wall - test.Seconds) * float64(len(tests)) / sample
			naive.cpu += (c.cpu - test.Seconds) * float64(len(tests)) / sample
		}
		ratio("per-test/collect", naive, collect)
	})
}

// mutations are swaps that make a one-line fault in Go or Python.
var mutations = [][2]string{
	{" == ", " != "}, {" < ", " >= "}, {" > ", " <= "}, {" + ", " - "}, {" += ", " -= "}, {" && ", " || "}, {"true", "false"},
	{" and ", " or "}, {"True", "False"}, {" is None", " is not None"}, {"if not ", "if "},
}

type mutant struct {
	file, from, to string
	line           int32
}

// mutants returns every mutation of a covered line, in a seeded random order.
func (s *subject) mutants() (mutants []mutant) {
	files, seen := map[string][]string{}, map[mutant]bool{}
	for _, r := range s.suite.Requirements {
		if files[r.File] == nil {
			text, _ := os.ReadFile(r.File) // generated code may name a file that is not there
			files[r.File] = strings.Split(string(text), "\n")
		}
		for line := r.Line; line <= min(r.EndLine, int32(len(files[r.File]))); line++ {
			for _, swap := range mutations {
				if swap[0] == "if not " && s.suite.Project.Runner == project.Go {
					continue
				}
				i := slices.IndexFunc(swap[:], func(from string) bool { return strings.Contains(files[r.File][line-1], from) })
				if m := (mutant{r.File, swap[max(i, 0)], swap[1-max(i, 0)], line}); i >= 0 && !seen[m] {
					mutants, seen[m] = append(mutants, m), true
				}
			}
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(mutants), func(i, j int) { mutants[i], mutants[j] = mutants[j], mutants[i] })
	return mutants
}

// firstFailure returns the test time up to the end of the first test that fails.
// It is zero if none does, or if the fault shows as a hang or a failed build.
func (s *subject) firstFailure(flags ...string) (seconds, wall float64) {
	projecttest.Isolate(s) // forget the last failure
	c, _ := s.timed(s.program, append([]string{"run", "--fail-fast", "--timeout=5s", "--junit", s.report}, flags...)...)
	for _, test := range s.cases() {
		if seconds += test.Seconds; test.Failure != nil && !strings.HasPrefix(test.Failure.Message, "timed out") {
			return seconds, c.wall
		}
	}
	return 0, 0
}

// BenchmarkSeededFaults makes one-line faults, and runs the tests until each is found: in
// the stock order, in the order from coverage alone, and with changed lines first.
// Run it with -benchtime 1x -timeout 0.
func BenchmarkSeededFaults(b *testing.B) {
	const faults = 50
	eachSubject(b, func(s *subject) {
		pinned := func(order []string) []string {
			path := filepath.Join(s.TempDir(), format.PinsFile)
			s.must(format.WritePins(path, model.Pins{First: order}))
			return []string{"--algorithm=ratio", "--pins", path}
		}
		if seconds, _ := s.firstFailure(); seconds > 0 {
			s.Fatal("a test fails without any fault")
		}
		_, order := s.timed(s.program, "order")
		ways := [][]string{nil, pinned(strings.Split(strings.TrimSpace(string(order)), "\n")), pinned(s.suite.IDs(model.Identity(len(s.suite.Tests))))}
		var seconds, wall [3]float64
		found, tried := 0, 0
		for _, m := range s.mutants() {
			if found == faults {
				break
			}
			text, err := os.ReadFile(m.file)
			s.must(err)
			lines := strings.Split(string(text), "\n")
			lines[m.line-1] = strings.Replace(lines[m.line-1], m.from, m.to, 1)
			s.must(os.WriteFile(m.file, []byte(strings.Join(lines, "\n")), 0o600))
			var t, w [3]float64
			for i := 0; i == 0 || i < len(ways) && t[i-1] > 0; i++ {
				t[i], w[i] = s.firstFailure(ways[i]...)
			}
			s.must(os.WriteFile(m.file, text, 0o600))
			s.Logf("%s:%d %q: %.4f", m.file, m.line, m.to, t)
			if tried++; t[2] > 0 {
				for i := range ways {
					seconds[i], wall[i] = seconds[i]+t[i], wall[i]+w[i]
				}
				found++
			}
		}
		for i, name := range []string{"changed", "coverage", "stock"} {
			s.ReportMetric(1000*seconds[i]/float64(found), name+"-ms")
			s.ReportMetric(wall[i]/float64(found), name+"-exit-s")
		}
		s.ReportMetric(seconds[2]/seconds[0], "changed-sooner")
		s.ReportMetric(seconds[2]/seconds[1], "coverage-sooner")
		s.ReportMetric(float64(found), "faults")
		s.ReportMetric(float64(tried), "mutants")
	})
}
