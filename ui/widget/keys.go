package widget

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"frontload/ui/theme"
	"frontload/ui/view"
)

var keyHelp = help.Model{
	ShortSeparator: "  ",
	Styles:         help.Styles{ShortKey: theme.Key.Lipgloss(), FullKey: theme.Key.Lipgloss().Width(8)},
}

// Footer lists the keys that have a hint and work now, and makes each clickable. Where they do not all fit,
// the view's own give way from the end, and the general ones from the start.
func Footer(a view.Area, own, general []view.Binding) string {
	silent := func(b view.Binding) bool { return b.Hint == "" || b.Refusal != "" }
	own, general = slices.DeleteFunc(own, silent), slices.DeleteFunc(general, silent)
	size := func(b view.Binding) int { return theme.Width(b.Bubble("").Help().Key+b.Hint) + 3 }
	width := -1
	for _, b := range slices.Concat(own, general) {
		width += size(b)
	}
	for width > a.W && len(own)+len(general) > 2 {
		if len(general) > 2 && len(own) <= len(general)+3 || len(own) == 0 {
			width -= size(general[0])
			general = general[1:]
		} else {
			width -= size(own[len(own)-1])
			own = own[:len(own)-1]
		}
	}
	var shown []key.Binding
	x := 1
	for _, b := range slices.Concat(own, general) {
		shown = append(shown, b.Bubble(b.Hint))
		a.Part(x, 0, size(b)-2, 1).OnClick(func(_, _ int, button tea.MouseButton) view.Command {
			return b.Press(clickedKey(b, button))
		})
		x += size(b)
	}
	return " " + keyHelp.ShortHelpView(shown)
}

// clickedKey returns the key that a click stands for. Where the label shows two, the right button gives the first.
func clickedKey(b view.Binding, button tea.MouseButton) int {
	if strings.Contains(b.Label, "/") && len(strings.Fields(b.Keys)) > 1 && button != tea.MouseButtonRight {
		return 1
	}
	return 0
}

// A KeySection is some keys under a heading.
type KeySection struct {
	Title string
	Keys  []view.Binding
}

// KeyHelp returns a dialog that explains keys, in as many columns as fit.
func KeyHelp(sections []KeySection) *Reader {
	const columnWidth = 56
	var lines []string
	for _, section := range sections {
		var keys []key.Binding
		for _, b := range section.Keys {
			if b.Help != "" {
				keys = append(keys, b.Bubble(b.Help))
			}
		}
		if len(keys) > 0 {
			rows := strings.Split(keyHelp.FullHelpView([][]key.Binding{keys}), "\n")
			lines = slices.Concat(lines, []string{"", theme.Bold.Paint(section.Title)}, rows)
		}
	}
	lines = lines[1:]
	return &Reader{Title: "Keys", Text: func(_ view.State, width int) []string {
		count := min(max(width/columnWidth, 1), 3)
		var columns []string
		for column := range slices.Chunk(lines, (len(lines)+count-1)/count) {
			columns = append(columns, lipgloss.NewStyle().PaddingRight(2).Render(strings.Join(column, "\n")))
		}
		return strings.Split(lipgloss.JoinHorizontal(lipgloss.Top, columns...), "\n")
	}}
}
