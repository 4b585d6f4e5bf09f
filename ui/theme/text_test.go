package theme

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

var pieces = rapid.SliceOf(rapid.OneOf(
	rapid.SampledFrom([]string{"test", "日本", "👩‍👩‍👧", "e\u0301", "…", "µ", "·", "▸", Key.Paint("key"), Faint.Paint("⣿─")}),
	rapid.StringMatching(`[ -~─-▟⠀-⣿]`),
))

func TestWidthAgreesWithTheLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "pieces"), "")
		got, want := Width(text), ansi.StringWidth(text)
		if got != want {
			t.Fatalf("%q is %d cells, want %d", text, got, want)
		}
	})
}

func TestNameKeepsBothEndsAndFits(t *testing.T) {
	if got := Name("encoding/gob.TestDecoderIgnoreStructField", 26); got != "encoding/g…noreStructField" {
		t.Errorf("got %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		name, width := rapid.String().Draw(t, "name"), rapid.IntRange(1, 20).Draw(t, "width")
		got := Name(name, width)
		if Width(got) > width {
			t.Fatalf("%q is wider than %d", got, width)
		}
	})
}

func BenchmarkWidth(b *testing.B) {
	line := Faint.Paint("│ 0.99┤") + Best.Paint(strings.Repeat("⣿", 60)) + "  encoding/json.TestEncoder    52µs   86"
	for name, width := range map[string]func(string) int{"ours": Width, "library": ansi.StringWidth} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				width(line)
			}
		})
	}
}
