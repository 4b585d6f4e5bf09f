package view

import tea "github.com/charmbracelet/bubbletea"

// A Rect is a part of the screen. Its width and height may be zero.
type Rect struct{ X, Y, W, H int }

// SplitX cuts r into a left part of the given width and the rest.
func (r Rect) SplitX(width int) (left, right Rect) {
	width = min(max(width, 0), r.W)
	return Rect{r.X, r.Y, width, r.H}, Rect{r.X + width, r.Y, r.W - width, r.H}
}

// SplitY cuts r into a top part of the given height and the rest.
func (r Rect) SplitY(height int) (top, bottom Rect) {
	height = min(max(height, 0), r.H)
	return Rect{r.X, r.Y, r.W, height}, Rect{r.X, r.Y + height, r.W, r.H - height}
}

// Centred returns a part of at most the given size in the middle of r.
func (r Rect) Centred(width, height int) Rect {
	width, height = min(width, r.W), min(height, r.H)
	return Rect{r.X + (r.W-width)/2, r.Y + (r.H-height)/2, width, height}
}

// Inner returns the room inside the border of a pane on r.
func (r Rect) Inner() Rect { return Rect{r.X + 2, r.Y + 1, max(0, r.W-4), max(0, r.H-2)} }

// Contains reports whether a cell lies in r.
func (r Rect) Contains(x, y int) bool { return x >= r.X && y >= r.Y && x < r.X+r.W && y < r.Y+r.H }

// A Pane is a part of a view. The explorer draws its border, moves the focus and maximises it,
// so its size is only known to Resize and Draw.
type Pane struct {
	// Name tells the pane from the view's others, whatever the size of the window.
	Name string
	// A pane with an empty Rect does not fit now. The focus can still reach it, and it is then shown alone.
	Rect Rect
	// Title and Note go at the left and the right of the top border. Users' text in them must be made safe.
	Title, Note string
	// About, if set, is a line that says what the pane shows. It is at the foot of the screen while the pane has the focus.
	About string
	// Bare panes have no border and never take the focus.
	Bare bool
	// Keys are in force while the pane has the focus, before the view's.
	Keys []Binding
	// Resize, if set, is told the room inside the border before each Draw.
	Resize func(width, height int)
	// Draw returns the lines for an area. They are cut or padded to fit.
	Draw func(a Area) []string
}

// Chart returns a Draw for anything that renders at a size, such as a chart.Plot's Render.
func Chart(render func(width, height int) []string) func(Area) []string {
	return func(a Area) []string { return render(a.W, a.H) }
}

// An Area is the room that a pane draws in, at X and Y on the screen.
type Area struct {
	Rect
	Focused bool
	// Extras collects what the drawing adds to its lines.
	Extras *Extras
}

// Extras is what a drawing has besides its text.
type Extras struct {
	// Later regions lie on top.
	Regions []Region
	// Top, Shown and Total are the rows of a scroll bar. There is none if all are shown.
	Top, Shown, Total int
}

// A Region is a part of the screen that answers the mouse until the next frame.
type Region struct {
	Rect
	// Click gets coordinates within the region, and Wheel -1 for up or 1 for down. Either may be nil.
	Click func(x, y int, button tea.MouseButton) Command
	Wheel func(step int) Command
}

// Part returns the part of the area at x and y within it, cut to fit.
func (a Area) Part(x, y, width, height int) Area {
	_, a.Rect = a.SplitX(x)
	_, a.Rect = a.SplitY(y)
	a.W, a.H = max(0, min(width, a.W)), max(0, min(height, a.H))
	return a
}

// OnClick makes the area answer clicks.
func (a Area) OnClick(do func(x, y int, button tea.MouseButton) Command) {
	a.Extras.Regions = append(a.Extras.Regions, Region{Rect: a.Rect, Click: do})
}

// OnWheel makes the area answer the wheel.
func (a Area) OnWheel(do func(step int) Command) {
	a.Extras.Regions = append(a.Extras.Regions, Region{Rect: a.Rect, Wheel: do})
}

// ScrollBar says that the area shows rows from top on, of a total.
func (a Area) ScrollBar(top, total int) {
	a.Extras.Top, a.Extras.Shown, a.Extras.Total = top, a.H, total
}
