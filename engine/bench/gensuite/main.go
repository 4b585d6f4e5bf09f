// Command gensuite writes a synthetic suite for measurements at scale. Its modules differ in popularity,
// runs of lines are covered together, and test times are log-normal.
//
//	gensuite TESTS SEED PREFIX
//
// It writes PREFIXCoverage.dat and PREFIXTime.dat. Each test covers about 1,000 lines. There are 10 lines
// for each test, and 2,000 at least.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
)

const (
	linesPerTest    = 10
	linesPerBlock   = 5
	blocksPerModule = 40
	// modulesPerTest is the mean number of further modules that a test calls.
	modulesPerTest = 24
	// nextBlockChance is how likely a block is to be covered, against the one before it in its module.
	nextBlockChance = 0.915
	// timeSpread is the standard deviation of the logarithm of a test's time.
	timeSpread = 1.8
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: gensuite TESTS SEED PREFIX")
	}
	tests, testsErr := strconv.Atoi(os.Args[1])
	seed, seedErr := strconv.ParseUint(os.Args[2], 10, 64)
	if err := errors.Join(testsErr, seedErr); err != nil {
		log.Fatal(err)
	}
	if err := write(os.Args[3], tests, seed); err != nil {
		log.Fatal(err)
	}
}

func write(prefix string, tests int, seed uint64) error {
	coverageFile, err := os.Create(prefix + "Coverage.dat")
	if err != nil {
		return err
	}
	timesFile, err := os.Create(prefix + "Time.dat")
	if err != nil {
		return errors.Join(err, coverageFile.Close())
	}
	// A buffered writer keeps its first error for Flush, so the writes need no checks.
	coverage := bufio.NewWriterSize(coverageFile, 1<<20)
	times := bufio.NewWriter(timesFile)
	fmt.Fprintln(coverage, "NameCD\tRequirements")
	fmt.Fprintln(times, "NameTTD\tTime")

	g := newGenerator(tests, seed)
	for test := 1; test <= tests; test++ {
		lines := g.coveredLines()
		for _, line := range lines {
			fmt.Fprintf(coverage, "%d\t%d\n", test, line)
		}
		fmt.Fprintf(times, "%d\t%.3f\n", test, g.time(len(lines)))
	}
	return errors.Join(coverage.Flush(), times.Flush(), coverageFile.Close(), timesFile.Close())
}

// A generator draws one test after another.
type generator struct {
	random     *rand.Rand
	modules    int
	popularity *rand.Zipf
}

func newGenerator(tests int, seed uint64) generator {
	random := rand.New(rand.NewPCG(seed, 0))
	modules := max(10, tests*linesPerTest/(linesPerBlock*blocksPerModule))
	return generator{random, modules, rand.NewZipf(random, 1.2, 2, uint64(modules-1))}
}

// coveredLines draws the lines of a test: some of any one module, then some of the popular modules that it calls.
func (g generator) coveredLines() []int {
	var lines []int
	called := map[int]bool{}
	module := g.random.IntN(g.modules)
	for range 1 + int(g.random.ExpFloat64()*modulesPerTest) {
		if !called[module] {
			called[module] = true
			lines = g.appendModule(lines, module)
		}
		module = int(g.popularity.Uint64())
	}
	return lines
}

func (g generator) appendModule(lines []int, module int) []int {
	for block := range blocksPerModule {
		if g.random.Float64() >= math.Pow(nextBlockChance, float64(block)) {
			continue
		}
		first := (module*blocksPerModule+block)*linesPerBlock + 1
		for line := range linesPerBlock {
			lines = append(lines, first+line)
		}
	}
	return lines
}

// time draws the time of a test, which grows with the lines that it covers.
func (g generator) time(lines int) float64 {
	return math.Sqrt(float64(lines)) * math.Exp(timeSpread*g.random.NormFloat64())
}
