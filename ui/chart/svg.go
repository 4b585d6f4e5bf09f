package chart

import (
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"frontload/ui/theme"
)

// A Figure is a chart that can be drawn for a slide.
type Figure interface {
	// sketch fills in a sheet whose axes both run from 0 to 1.
	sketch(s *sheet)
}

// A Slide is a figure with its words.
type Slide struct {
	Figure
	Title, X, Y string
}

// A sheet is a gonum plot and the size of its page, which a figure may enlarge.
type sheet struct {
	*plot.Plot
	width, height vg.Length
	// rightMargin is kept clear beside the data area, for names.
	rightMargin vg.Length
}

// painter draws in a plot's data area.
type painter func(c draw.Canvas)

func (p painter) Plot(c draw.Canvas, _ *plot.Plot) { p(c) }

// at returns the point that lies at two shares of a canvas, from its bottom left.
func at(c draw.Canvas, x, y float64) vg.Point { return vg.Point{X: c.X(x), Y: c.Y(y)} }

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// ink returns a colour that reads on white paper (Okabe and Ito's, for the most part).
func ink(style theme.Style) color.NRGBA {
	rgb := map[theme.Style]uint32{
		theme.Green: 0x009e73, theme.Blue: 0x0072b2, theme.Yellow: 0xe69f00,
		theme.Magenta: 0xcc79a7, theme.Cyan: 0x56b4e9, theme.Red: 0xd55e00,
	}[theme.Style{Colour: style.Colour}]
	if rgb == 0 && style.Faint {
		rgb = 0x777777
	}
	return color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 0xff}
}

// wash returns a pale ink, for areas under lines.
func wash(style theme.Style) color.NRGBA {
	pale := ink(style)
	pale.A = 0x30
	return pale
}

func pen(style theme.Style, width vg.Length, dashes ...vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: ink(style), Width: width, Dashes: dashes}
}

// WriteSVG draws the slide.
func (slide Slide) WriteSVG(w io.Writer) error {
	const margin = 14
	s := &sheet{Plot: plot.New(), width: 10 * vg.Inch, height: 5.625 * vg.Inch} // 16:9
	s.Title.Text, s.Title.TextStyle.Font, s.Title.Padding = theme.Safe(slide.Title), sans(20), margin
	s.X.Label.Text, s.Y.Label.Text = theme.Safe(slide.X), theme.Safe(slide.Y)
	s.Legend.TextStyle.Font = sans(14)
	for _, axis := range []*plot.Axis{&s.X, &s.Y} {
		axis.Min, axis.Max = 0, 1
		axis.Label.TextStyle.Font, axis.Label.Padding = sans(16), 6
		axis.Tick.Label.Font = sans(14)
	}
	slide.sketch(s)
	svg := vgsvg.New(s.width, s.height)
	page := draw.New(svg)
	page.SetColor(color.White)
	page.Fill(page.Path())
	s.Draw(draw.Crop(page, margin, -margin-s.rightMargin, margin, -margin))
	var picture strings.Builder
	if _, err := svg.WriteTo(&picture); err != nil {
		return err
	}
	_, err := fallbackFonts.WriteString(w, picture.String())
	return err
}

// fallbackFonts names fonts of the same widths, for machines that lack the one that gonum lays text out in.
var fallbackFonts = strings.NewReplacer(
	`"font-family:Liberation Sans;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`)

// fillBox fills the rectangle between two corners, given as for at.
func fillBox(c draw.Canvas, fill color.Color, from, to Point) {
	c.FillPolygon(fill, []vg.Point{at(c, from.X, from.Y), at(c, to.X, from.Y), at(c, to.X, to.Y), at(c, from.X, to.Y)})
}

// nameTicks labels equal lanes of an axis, leaving out names where there are more than most.
func nameTicks(names []string, most int, downwards bool) (ticks plot.ConstantTicks) {
	every := 1 + (len(names)-1)/most
	for i := 0; i < len(names); i += every {
		place := (float64(i) + 0.5) / float64(len(names))
		if downwards {
			place = 1 - place
		}
		ticks = append(ticks, plot.Tick{Value: place, Label: theme.Safe(names[i])})
	}
	return ticks
}

// marker returns the axis's ticks for gonum.
func (a Axis) marker() (marks plot.ConstantTicks) {
	for _, t := range a.ticks(7) {
		marks = append(marks, plot.Tick{Value: t.place, Label: t.label})
	}
	return marks
}
