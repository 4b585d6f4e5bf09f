package chart

import (
	"encoding/xml"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"frontload/ui/theme"
)

const awkward = `=cmd|"<b>&'`

func exampleSlides() map[string]Slide {
	nan := math.NaN()
	plot := Plot{
		X: Axis{To: 20, Label: CountLabel}, Y: LossAxis(0.01, 0.2),
		Bands: []Band{{Name: "middle half", Style: theme.Mean, Low: []Point{{0, 0.2}, {20, 0.1}}, High: []Point{{0, 0.15}, {20, 0.05}}}},
		Series: []Series{
			{Name: awkward, Value: "0.98", Style: theme.Best, Shaded: true, Points: []Point{{0, 0.1}, {10, 0.03}, {20, 0.02}}},
			{Name: "gaps", Style: theme.Pin, Sign: '•', Points: []Point{{5, 0.04}, {6, nan}}},
		},
		Levels: []Mark{{Name: "ceiling", At: 0.01}},
		Marks:  []Mark{{Name: "PMX", At: 10}},
	}
	bars := Bars{X: Axis{To: 1, Label: PercentLabel}, Bars: []Bar{
		{Name: awkward, Note: "3 of 4", Style: theme.Best, Value: 0.75},
		{Name: "unused", Value: nan},
	}}
	grid := Grid{Rows: []string{awkward}, Cells: [][]Cell{{{Text: "A", Style: theme.Blue, Shade: 1}, {Text: "B"}}}}
	return map[string]Slide{
		"plot":      {plot, "Score", "generation", "CE"},
		"bars":      {bars, "Improved", "share", "operator"},
		"grid":      {grid, "Genes", "position", "order"},
		"histogram": {Histogram{X: LossAxis(0.1, 0.5), Values: []float64{0.1, 0.25}, Style: theme.Mean}, awkward, "CE", "orders"},
	}
}

func TestSlidesListTheirDataAsScoresAndKeepNamesAsText(t *testing.T) {
	const name = `"'=cmd|""<b>&'"`
	want := map[string]string{
		"plot": "series,generation,CE\n" + name + ",0,0.9\n" + name + ",10,0.97\n" + name + ",20,0.98\ngaps,5,0.96\ngaps,6,\n" +
			"middle half: one edge,0,0.8\nmiddle half: one edge,20,0.9\n" +
			"middle half: other edge,0,0.85\nmiddle half: other edge,20,0.95\nceiling,,0.99\nPMX,10,\n",
		"bars":      "operator,share,note\n" + name + ",0.75,3 of 4\nunused,,\n",
		"grid":      "order,position,text,shade\n" + name + ",1,A,1\n" + name + ",2,B,0\n",
		"histogram": "CE\n0.9\n0.75\n",
	}
	for kind, slide := range exampleSlides() {
		var got strings.Builder
		if err := slide.WriteCSV(&got); err != nil || got.String() != want[kind] {
			t.Errorf("%s: error %v, got\n%s", kind, err, &got)
		}
	}
}

// With SLIDES set to a folder, the test leaves its figures there to be looked at.
func TestSlidesAreWellFormedAndKeepNamesAsText(t *testing.T) {
	for kind, slide := range exampleSlides() {
		var svg strings.Builder
		if err := slide.WriteSVG(&svg); err != nil {
			t.Fatal(err)
		}
		var parsed struct {
			Texts []string `xml:"g>text"`
		}
		if err := xml.Unmarshal([]byte(svg.String()), &parsed); err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		if !strings.Contains(strings.Join(parsed.Texts, "\n"), awkward) || strings.Contains(svg.String(), "NaN") {
			t.Errorf("%s has the texts %q, or a coordinate that is not a number", kind, parsed.Texts)
		}
		if folder := os.Getenv("SLIDES"); folder != "" {
			if err := os.WriteFile(filepath.Join(folder, kind+".svg"), []byte(svg.String()), 0o666); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestEmptyFiguresDraw(t *testing.T) {
	for _, figure := range []Figure{Plot{Series: []Series{{Name: "none", Shaded: true}}, Bands: []Band{{}}}, Bars{}, Grid{}, Histogram{}} {
		var svg strings.Builder
		if err := (Slide{Figure: figure}).WriteSVG(&svg); err != nil || strings.Contains(svg.String(), "NaN") {
			t.Errorf("%T: error %v in\n%s", figure, err, &svg)
		}
	}
}
