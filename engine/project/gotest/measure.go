package gotest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"frontload/engine/project/runner"
)

const profileFile = "profile"

// A Measurer runs tests in binaries built for coverage.
type Measurer struct {
	*Runner
	covered *builder
	modules []*module
}

// Measurer returns a measurer that counts coverage in all the main modules, or in -coverpkg.
func (r *Runner) Measurer(ctx context.Context) (runner.Measurer, error) {
	modules, err := r.modules(ctx)
	if err != nil {
		return nil, err
	}
	mode, packages := "count", r.flags.values["coverpkg"]
	if r.flags.values["race"] == "true" || strings.Contains(r.env.GOFLAGS, "-race") {
		mode = "atomic"
	}
	if packages == "" {
		packages = strings.Join(r.patterns(modules), ",")
	}
	slices.SortFunc(modules, func(a, b *module) int { return len(b.Path) - len(a.Path) })
	return &Measurer{r, r.newBuilder("-vet=off", "-covermode="+mode, "-coverpkg="+packages), modules}, nil
}

// Prepare implements runner.Runner.
func (m *Measurer) Prepare(ctx context.Context, units []*runner.Unit) { m.covered.start(ctx, units) }

// Open implements runner.Runner.
func (m *Measurer) Open(u *runner.Unit) runner.Session { return m.covered.open(u, "") }

// Check implements runner.Runner. A package without tests has nothing to measure.
func (m *Measurer) Check(context.Context, *runner.Unit) error { return nil }

// Measure implements runner.Measurer. Each test has a process to itself, one at a time,
// since tests of one package may share files and ports.
func (m *Measurer) Measure(ctx context.Context, u *runner.Unit, done func(*runner.Test, runner.Result)) (map[*runner.Test][]runner.Block, error) {
	startup, err := m.count(ctx, u, nil, nil)
	if err != nil {
		return nil, err
	}
	covers, parsed := map[*runner.Test][]runner.Block{}, map[string]runner.Block{}
	for _, test := range u.Tests {
		counts, err := m.count(ctx, u, []*runner.Test{test}, done)
		if err != nil {
			return nil, err
		}
		covers[test] = m.gained(counts, startup, parsed)
	}
	return covers, nil
}

// Remeasure implements runner.Measurer.
func (m *Measurer) Remeasure(ctx context.Context, u *runner.Unit, needs []*runner.Test, test *runner.Test) []runner.Block {
	ignore := func(*runner.Test, runner.Result) {}
	// Without counts, nothing is gained and the first measurement stands.
	before, _ := m.count(ctx, u, needs, ignore)
	after, _ := m.count(ctx, u, append(slices.Clone(needs), test), ignore)
	return m.gained(after, before, map[string]runner.Block{})
}

// count runs tests in one process, and returns how often each block ran.
// A process that dies writes no profile, and so covers nothing.
func (m *Measurer) count(ctx context.Context, u *runner.Unit, tests []*runner.Test, done func(*runner.Test, runner.Result)) (map[string]int, error) {
	dir, err := os.MkdirTemp(m.Scratch, "cover")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // the scratch folder goes in the end
	s := m.covered.open(u, dir)
	if len(tests) == 0 {
		err = s.idle(ctx)
		if _, missing := os.Stat(filepath.Join(dir, profileFile)); missing == nil {
			err = nil // a TestMain may object to a run in which no test ran
		}
	}
	runner.Each(ctx, s, tests, done)
	_ = s.Close(ctx) // tear-down is judged when the tests run together
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	profile, _ := os.ReadFile(filepath.Join(dir, profileFile))
	counts := map[string]int{}
	for line := range strings.Lines(string(profile)) {
		if !strings.HasSuffix(line, " 0\n") && !strings.HasPrefix(line, "mode:") {
			last := strings.LastIndexByte(line, ' ') + 1
			n, _ := strconv.Atoi(strings.TrimSpace(line[last:]))
			counts[line[:last]] += n
		}
	}
	return counts, err
}

// gained returns the blocks that ran more often than in base. Subtracting sets instead
// would lose the blocks that both start-up and the test run. parsed is a cache.
func (m *Measurer) gained(counts, base map[string]int, parsed map[string]runner.Block) (blocks []runner.Block) {
	for text, n := range counts {
		if n <= base[text] {
			continue
		}
		b, ok := parsed[text]
		if !ok {
			b = m.parseBlock(text)
			parsed[strings.Clone(text)] = b
		}
		if b.File != "" {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// parseBlock reads "import/path/file.go:1.2,3.4 5 ". Anything else gives no file.
func (m *Measurer) parseBlock(text string) (b runner.Block) {
	colon := strings.LastIndexByte(text, ':')
	if _, err := fmt.Sscanf(text[colon+1:], "%d.%d,%d.%d", &b.Line, &b.Column, &b.EndLine, &b.EndColumn); err != nil || colon < 0 {
		return b
	}
	b.File = strings.Clone(text[:colon])
	for _, module := range m.modules {
		if rest, ok := strings.CutPrefix(b.File, module.Path+"/"); ok {
			b.File = m.relative(filepath.Join(module.Dir, rest))
			break
		}
	}
	return b
}
