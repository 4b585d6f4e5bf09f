package format

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The generated suite has about a thousand pairs a test, in stretches of neighbouring lines.
const (
	benchTests = 2000
	benchFiles = 100
	benchLines = 200 // in each file
)

func benchCovers(test int) (covered []bool) {
	rng := rand.New(rand.NewPCG(uint64(test), 0))
	covered = make([]bool, benchFiles*benchLines)
	for range 200 {
		at := rng.IntN(len(covered)/5) * 5
		copy(covered[at:], []bool{true, true, true, true, true})
	}
	return covered
}

func benchPairs(w io.Writer, row string, shuffle bool) {
	var pairs [][2]int
	for test := range benchTests {
		for r, covered := range benchCovers(test) {
			if covered {
				pairs = append(pairs, [2]int{test, r})
			}
		}
	}
	if shuffle {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	}
	for _, p := range pairs {
		fmt.Fprintf(w, row, p[0], p[1])
	}
}

// benchReport writes a report of one test, given the text before and after each file and for each line.
func benchReport(w io.Writer, test int, open, line, shut string) {
	for r, covered := range benchCovers(test) {
		if r%benchLines == 0 {
			fmt.Fprintf(w, open, r/benchLines)
		}
		fmt.Fprintf(w, line, r%benchLines+1, map[bool]int{true: 1}[covered])
		if (r+1)%benchLines == 0 {
			fmt.Fprint(w, shut)
		}
	}
}

var benchInputs = []struct {
	name  string
	files int
	write func(w io.Writer, file int)
}{
	{"numbers.dat", 1, func(w io.Writer, _ int) { benchPairs(w, "%d\t%d\n", false) }},
	{"names.csv", 1, func(w io.Writer, _ int) { benchPairs(w, "pkg.TestNumber%d;src/pkg/file.go:%d\r\n", false) }},
	{"quoted.csv", 1, func(w io.Writer, _ int) { benchPairs(w, "\"t%d\",\"r%d\"\n", false) }},
	{"shuffled.dat", 1, func(w io.Writer, _ int) { benchPairs(w, "%d\t%d\n", true) }},
	{"lines.txt", 1, func(w io.Writer, _ int) {
		for test := range benchTests {
			for r, covered := range benchCovers(test) {
				if covered {
					fmt.Fprint(w, r, " ")
				}
			}
			fmt.Fprintln(w)
		}
	}},
	{"matrix.csv", 1, func(w io.Writer, _ int) {
		fmt.Fprint(w, "test,time")
		for r := range benchFiles * benchLines {
			fmt.Fprint(w, ",r", r)
		}
		for test := range benchTests / 2 {
			fmt.Fprintf(w, "\nt%d,1", test)
			for _, covered := range benchCovers(test) {
				fmt.Fprint(w, map[bool]string{false: ",0", true: ",1"}[covered])
			}
		}
	}},
	{"lcov.info", 200, func(w io.Writer, test int) { benchReport(w, test, "SF:f%d.c\n", "DA:%d,%d\n", "end_of_record\n") }},
	{"jacoco.xml", 100, func(w io.Writer, test int) {
		fmt.Fprint(w, "<report>")
		benchReport(w, test, `<sourcefile name="F%d.java">`, `<line nr="%d" mi="0" ci="%d" mb="0" cb="0"/>`, "</sourcefile>")
		fmt.Fprint(w, "</report>")
	}},
	{"cobertura.xml", 100, func(w io.Writer, test int) {
		fmt.Fprint(w, "<coverage>")
		benchReport(w, test, `<class filename="f%d.py">`, "\t\t\t<line number=\"%d\" hits=\"%d\"/>\n", "</class>")
		fmt.Fprint(w, "</coverage>")
	}},
}

func BenchmarkLoad(b *testing.B) {
	for _, input := range benchInputs {
		b.Run(input.name, func(b *testing.B) {
			folder, size := b.TempDir(), 0
			var path string
			for i := range input.files {
				var text strings.Builder
				input.write(&text, i)
				path, size = writeAt(b, filepath.Join(folder, fmt.Sprint(i), input.name), text.String()), size+text.Len()
			}
			if input.files > 1 {
				path = folder
			}
			b.SetBytes(int64(size))
			benchLoad(b, path)
		})
	}
}

// BenchmarkLoadFile times the suite that FRONTLOAD_BENCH names, and then the same as a suite file.
func BenchmarkLoadFile(b *testing.B) {
	path, saved := os.Getenv("FRONTLOAD_BENCH"), filepath.Join(b.TempDir(), SuiteFile)
	if path == "" {
		b.Skip("FRONTLOAD_BENCH is not set")
	}
	b.Run("given", func(b *testing.B) { benchLoad(b, path) })
	b.Run("saved", func(b *testing.B) {
		s, _ := load(b, path)
		if err := WriteSuite(saved, s); err != nil {
			b.Fatal(err)
		}
		benchLoad(b, saved)
	})
}

func benchLoad(b *testing.B, path string) {
	b.ReportAllocs()
	for b.Loop() {
		load(b, path)
	}
}
