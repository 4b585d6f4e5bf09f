package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"frontload/ui/theme"
)

const (
	// functionSamples is how many points stand for a function in a figure.
	functionSamples = 1000
	// leading is the distance between two names at the right edge.
	leading = 17
)

// sketch draws the plot, with its names in a margin at the right.
func (p Plot) sketch(s *sheet) {
	s.X.Tick.Marker, s.Y.Tick.Marker = p.X.marker(), p.Y.marker()
	if p.X.Log && !strings.Contains(s.X.Label.Text, "log") {
		s.X.Label.Text += " (log scale)"
	}
	if p.Y.Log && !strings.Contains(s.Y.Label.Text, "log") {
		s.Y.Label.Text += " (log scale)"
	}
	words, names := s.Legend.TextStyle, p.edgeNames()
	var margin vg.Length
	for _, name := range names {
		margin = max(margin, words.Width(name.Name)+10)
	}
	s.width = max(s.width, 3*margin)
	s.rightMargin = margin
	s.Add(painter(func(c draw.Canvas) {
		for _, t := range p.Y.marker() {
			grid := draw.LineStyle{Color: color.Gray{Y: 0xe8}, Width: 0.75}
			c.StrokeLine2(grid, c.X(0), c.Y(t.Value), c.X(1), c.Y(t.Value))
		}
		p.paintAreas(c)
		p.paintLines(c)
		p.paintNotes(c, words)
		paintNames(c, words, names)
	}))
}

// path returns where points lie on the page. Those that are not numbers part it into pieces.
func (p Plot) path(c draw.Canvas, points []Point) [][]vg.Point {
	var pieces [][]vg.Point
	joined := false
	for _, place := range p.placed(points) {
		if place.missing() {
			joined = false
			continue
		}
		if !joined {
			pieces = append(pieces, nil)
		}
		last := len(pieces) - 1
		pieces[last] = append(pieces[last], at(c, clamp(place.X), clamp(place.Y)))
		joined = true
	}
	return pieces
}

func (p Plot) paintAreas(c draw.Canvas) {
	for _, s := range p.Series {
		if !s.Shaded {
			continue
		}
		for _, line := range p.path(c, p.sampled(s, functionSamples)) {
			floor := []vg.Point{{X: line[len(line)-1].X, Y: c.Min.Y}, {X: line[0].X, Y: c.Min.Y}}
			c.FillPolygon(wash(s.Style), slices.Concat(line, floor))
		}
	}
	for _, b := range p.Bands {
		back := slices.Concat(p.path(c, b.High)...)
		slices.Reverse(back)
		c.FillPolygon(wash(b.Style), append(slices.Concat(p.path(c, b.Low)...), back...))
	}
}

func (p Plot) paintLines(c draw.Canvas) {
	for _, l := range p.Levels {
		y := p.Y.Place(l.At)
		if within(y) {
			c.StrokeLine2(pen(l.Style, 1.25, 6, 4), c.X(0), c.Y(y), c.X(1), c.Y(y))
		}
	}
	for _, s := range p.Series {
		pieces := p.path(c, p.sampled(s, functionSamples))
		switch {
		case s.Sign != 0:
			for _, point := range slices.Concat(pieces...) {
				c.DrawGlyphNoClip(draw.GlyphStyle{Color: ink(s.Style), Radius: 3.5, Shape: draw.CircleGlyph{}}, point)
			}
		case s.Style.Faint:
			c.StrokeLines(pen(s.Style, 1), pieces...)
		default:
			c.StrokeLines(pen(s.Style, 2.5), pieces...)
		}
	}
}

// paintNotes draws rules and marks as dotted lines. Their names run up them, so that neighbours do not collide.
func (p Plot) paintNotes(c draw.Canvas, words text.Style) {
	words.Font, words.Rotation = sans(12), math.Pi/2
	words.XAlign, words.YAlign = text.XLeft, text.YBottom
	notes := slices.Concat(p.Rules, p.Marks)
	slices.SortStableFunc(notes, func(a, b Mark) int { return cmp.Compare(p.X.Place(a.At), p.X.Place(b.At)) })
	free := c.Min.X - leading
	for _, note := range notes {
		place := p.X.Place(note.At)
		if !within(place) {
			continue
		}
		x := c.X(place)
		c.StrokeLine2(pen(note.Style, 1, 2, 3), x, c.Y(0), x, c.Y(1))
		if x >= free {
			words.Color = ink(note.Style)
			c.FillText(words, vg.Point{X: max(x-3, c.Min.X+leading), Y: c.Min.Y + 4}, theme.Safe(note.Name))
			free = x + leading
		}
	}
}

// within reports whether a place is on its axis, give or take rounding.
func within(place float64) bool { return math.Abs(place-0.5) < 0.501 }

// edgeNames returns the names for the right margin, from the top down. At is the place where each line ends.
func (p Plot) edgeNames() []Mark {
	var names []Mark
	add := func(name, value string, style theme.Style, points []Point) {
		for _, place := range slices.Backward(p.placed(points)) {
			if name != "" && !place.missing() {
				label := strings.TrimSpace(theme.Safe(name) + "  " + value)
				names = append(names, Mark{Name: label, Style: style, At: clamp(place.Y)})
				return
			}
		}
	}
	for _, l := range p.Levels {
		if within(p.Y.Place(l.At)) {
			add(l.Name, l.Value, l.Style, []Point{{p.X.To, l.At}})
		}
	}
	for _, s := range slices.Backward(p.Series) {
		add(s.Name, s.Value, s.Style, p.sampled(s, 2))
	}
	for _, b := range p.Bands {
		add(b.Name, "", b.Style, b.Low)
	}
	slices.SortStableFunc(names, func(a, b Mark) int { return cmp.Compare(b.At, a.At) })
	return names
}

// paintNames writes each name as near to its place as the others allow.
func paintNames(c draw.Canvas, words text.Style, names []Mark) {
	words.XAlign, words.YAlign = text.XLeft, text.YCenter
	y := c.Max.Y + leading
	for i, name := range names {
		lowest := c.Min.Y + vg.Length(leading*(len(names)-i-1))
		y = min(y-leading, max(c.Y(name.At), lowest))
		words.Color = ink(name.Style)
		c.FillText(words, vg.Point{X: c.Max.X + 8, Y: y}, name.Name)
	}
}
