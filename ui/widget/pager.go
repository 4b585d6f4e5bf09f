package widget

import (
	"strings"

	"github.com/charmbracelet/bubbles/viewport"

	"frontload/ui/view"
)

// A Pager is text to scroll through, on bubbles' viewport. The zero value is ready for use.
// SetContent measures every line, so call it when the text changes and not for each frame.
type Pager struct{ viewport.Model }

// Resize suits a pane's Resize.
func (p *Pager) Resize(width, height int) {
	p.Width, p.Height = width, height
	p.SetYOffset(p.YOffset)
}

func (p *Pager) scroll(rows int) view.Command {
	p.SetYOffset(p.YOffset + rows)
	return nil
}

// Keys returns the keys that scroll.
func (p *Pager) Keys() []view.Binding { return MoveKeys(p.Height, p.scroll) }

// Draw suits a pane's Draw.
func (p *Pager) Draw(a view.Area) []string {
	a.ScrollBar(p.YOffset, p.TotalLineCount())
	a.OnWheel(func(step int) view.Command { return p.scroll(wheelRows * step) })
	return strings.Split(p.View(), "\n")
}
