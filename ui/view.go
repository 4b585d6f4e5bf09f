package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/theme"
)

// A view is one numbered screen. It holds the app, and reads what it needs from there.
type view interface {
	title() string
	// keys lists the view's own keys. They take precedence over the app's.
	keys() []binding
	// render returns the lines that fill r. It is called after every event, so it must be quick.
	render(r rect) []string
}

// A rect is a part of the screen. Its width and height may be zero.
type rect struct{ x, y, w, h int }

// splitX cuts r into a left part of the given width and the rest.
func (r rect) splitX(width int) (left, right rect) {
	width = min(max(width, 0), r.w)
	return rect{r.x, r.y, width, r.h}, rect{r.x + width, r.y, r.w - width, r.h}
}

// splitY cuts r into a top part of the given height and the rest.
func (r rect) splitY(height int) (top, bottom rect) {
	height = min(max(height, 0), r.h)
	return rect{r.x, r.y, r.w, height}, rect{r.x, r.y + height, r.w, r.h - height}
}

// inner returns the room inside a box drawn on r.
func (r rect) inner() rect {
	w, h := theme.Inner(r.w, r.h)
	return rect{r.x + 2, r.y + 1, w, h}
}

// box draws a titled box on r, round lines that fill r.inner().
func (r rect) box(title string, lines []string) []string { return theme.Box(title, lines, r.w, r.h) }

// A region is a part of the last frame that answers the mouse.
type region struct {
	rect
	// click gets coordinates within the region, and wheel -1 for up or 1 for down. Either may be nil.
	click func(x, y int, button tea.MouseButton)
	wheel func(step int)
}

// mouse makes a region answer until the next frame. Later regions lie on top.
func (a *app) mouse(r region) { a.regions = append(a.regions, r) }

func (a *app) point(m tea.MouseMsg) {
	for i := len(a.regions) - 1; i >= 0 && m.Action == tea.MouseActionPress; i-- {
		r := a.regions[i]
		x, y := m.X-r.x, m.Y-r.y
		switch {
		case x < 0 || y < 0 || x >= r.w || y >= r.h:
			continue
		case m.Button == tea.MouseButtonWheelUp && r.wheel != nil:
			r.wheel(-1)
		case m.Button == tea.MouseButtonWheelDown && r.wheel != nil:
			r.wheel(1)
		case !tea.MouseEvent(m).IsWheel() && r.click != nil:
			r.click(x, y, m.Button)
		default:
			continue
		}
		return
	}
}

// A memo is a value that is too slow to work out between frames.
type memo[K comparable, V any] struct {
	key        K
	value      V
	done, busy bool
}

// get returns the latest value, and whether it is the one for key. If not, it has compute
// run in the background, one at a time, and a frame follows when that ends.
func (m *memo[K, V]) get(a *app, key K, compute func() V) (value V, fresh bool) {
	if fresh = m.done && m.key == key; !fresh && !m.busy {
		m.busy = true
		a.background(func() func() {
			value := compute()
			return func() { *m = memo[K, V]{key: key, value: value, done: true} }
		})
	}
	return m.value, fresh
}
