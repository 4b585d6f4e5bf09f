package table

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

func TestBlocksEndBetweenRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := scanner{separator: rapid.SampledFrom([]byte(", \t")).Draw(t, "separator"), lineEnd: '\n'}
		text := rapid.StringOfN(rapid.SampledFrom([]rune("a,\"\" \t\n\n\r")), 0, 30, -1).Draw(t, "text") + "\n"
		read := func(blocks ...string) (rows string) {
			line := 1
			for _, text := range blocks {
				at, err := d.scan(block{slices.Grow([]byte(text), padding), line}, func(line int, cells [][]byte) error {
					rows += fmt.Sprintf("%d%q ", line, cells)
					return nil
				})
				if line += strings.Count(text, "\n"); err != nil {
					return fmt.Sprint(rows, at, err)
				}
			}
			return rows
		}
		cut := d.wholeRows([]byte(text[:rapid.IntRange(0, len(text)).Draw(t, "read")]))
		if parts, whole := read(text[:cut], text[cut:]), read(text); parts != whole {
			t.Fatalf("cut at %d gives %s, not %s", cut, parts, whole)
		}
	})
}

func TestScannerReadsWhatEncodingCSVWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`[a,"é]([a,"\n é]{0,4}[a,"é])?`)
		want := rapid.SliceOfN(rapid.SliceOfN(cell, 1, 4), 0, 5).Draw(t, "rows")
		var text bytes.Buffer
		if err := csv.NewWriter(&text).WriteAll(want); err != nil {
			t.Fatal(err)
		}
		rows := scanner{separator: ',', lineEnd: '\n'}.firstRows(block{slices.Grow(text.Bytes(), padding), 1})
		if !slices.EqualFunc(rows, want, func(r row, cells []string) bool { return slices.Equal(r.cells, cells) }) {
			t.Fatalf("read %v", rows)
		}
	})
}

func TestInternerAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names, want := newInterner(), map[string]int32{}
		for _, name := range rapid.SliceOfN(rapid.StringMatching(`(a long prefix)?[0-2a:]{0,3}`), 0, 200).Draw(t, "names") {
			if _, ok := want[name]; !ok {
				want[name] = int32(len(want))
			}
			if got := names.number([]byte(name)); got != want[name] {
				t.Fatalf("%q is number %d, want %d", name, got, want[name])
			}
		}
	})
}

// benchmarkPairs returns rows in which each test covers stretches of five neighbouring requirements.
func benchmarkPairs(rowFormat string) []byte {
	rng := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for test := range 2000 {
		for range 200 {
			start := rng.IntN(20_000) * 5
			for r := start; r < start+5; r++ {
				text = fmt.Appendf(text, rowFormat, test, r)
			}
		}
	}
	return slices.Grow(text, padding)
}

var benchmarkRows = [][2]string{{"numbers", "%d,%d\n"}, {"names", "pkg.TestNumber%d,src/pkg/file.go:%d\n"}}

// BenchmarkScanner holds the scanner against encoding/csv. It must be twice as fast to be worth its code.
func BenchmarkScanner(b *testing.B) {
	for _, rows := range benchmarkRows {
		text := benchmarkPairs(rows[1])
		b.Run(rows[0]+"/scanner", func(b *testing.B) {
			for b.Loop() {
				_, err := scanner{separator: ',', lineEnd: '\n'}.scan(block{text, 1}, func(int, [][]byte) error { return nil })
				if err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(rows[0]+"/csv", func(b *testing.B) {
			for b.Loop() {
				r := csv.NewReader(bytes.NewReader(text))
				r.ReuseRecord = true
				var err error
				for err == nil {
					_, err = r.Read()
				}
				if err != io.EOF {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkInterner holds the interner's short cuts against a map alone.
func BenchmarkInterner(b *testing.B) {
	for _, rows := range benchmarkRows {
		var names [][]byte
		_, _ = scanner{separator: ',', lineEnd: '\n'}.scan(block{benchmarkPairs(rows[1]), 1}, func(_ int, cells [][]byte) error {
			names = append(names, cells[1])
			return nil
		})
		b.Run(rows[0]+"/interner", func(b *testing.B) {
			for b.Loop() {
				numbers := newInterner()
				for _, name := range names {
					numbers.number(name)
				}
			}
		})
		b.Run(rows[0]+"/map", func(b *testing.B) {
			for b.Loop() {
				numbers := map[string]int32{}
				for _, name := range names {
					if _, ok := numbers[string(name)]; !ok {
						numbers[string(name)] = int32(len(numbers))
					}
				}
			}
		})
	}
}
