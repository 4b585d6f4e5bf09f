package tune

import (
	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/study/tune"
	"frontload/ui/report"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// A cursor points at one bin among some domains, which may change under it.
type cursor struct {
	// setting is nil at first, which stands for the one after the algorithm.
	setting *engine.Setting
	column  int
}

// at returns the cursor's row and column among some domains, of which there is at least one.
func (c *cursor) at(domains []tune.Domain) (row, column int) {
	row = min(1, len(domains)-1)
	for i, d := range domains {
		if d.Setting == c.setting {
			row = i
		}
	}
	return row, min(c.column, len(domains[row].Bins)-1)
}

func (c *cursor) keys(domains []tune.Domain) []view.Binding {
	row, column := c.at(domains)
	return []view.Binding{
		{Keys: "up down k j", Label: "↑/↓", Help: "choose a setting", Do: func(key int) view.Command {
			c.setting = domains[view.Cycle(row+view.Sign(key), len(domains))].Setting
			return nil
		}},
		{Keys: "left right h l", Label: "←/→", Help: "choose a value", Do: func(key int) view.Command {
			c.column = min(max(column+view.Sign(key), 0), len(domains[row].Bins)-1)
			return nil
		}},
	}
}

// draw shows the values of some domains, with a line under them that says what the one at the cursor means.
// A click moves the cursor, and then calls click.
func (c *cursor) draw(a view.Area, domains []tune.Domain, values report.Values, click func() view.Command) []string {
	values.Row, values.Column = c.at(domains)
	lines, spots := values.Layout(a.W, a.H-1)
	for _, spot := range spots {
		a.Part(spot.X, spot.Y, spot.Width, spot.Height).OnClick(func(int, int, tea.MouseButton) view.Command {
			c.setting, c.column = domains[spot.Row].Setting, spot.Column
			return click()
		})
	}
	d := domains[values.Row]
	bin := d.Bins[values.Column]
	about := bin.String()
	if values.Bars {
		about += ", " + theme.Percent(values.Rows[values.Row].Values[values.Column].Share) + " of the latest runs"
	}
	return append(lines, about+theme.Faint.Paint(" · "+widget.Meaning(d.Setting, bin.Low)))
}

// ask returns the prompt for a setting's values.
func ask(setting *engine.Setting, ranges bool, done func(text string) view.Command) view.Command {
	choices := setting.Choices
	example := choices[len(choices)-1]
	switch {
	case single(setting):
	case ranges && setting.Numeric:
		example = choices[1] + ".." + example
	default:
		example = choices[0] + "," + example
	}
	return view.Ask{Label: setting.Name + ", such as " + example, Done: done}
}
