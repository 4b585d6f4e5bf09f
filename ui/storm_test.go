package ui

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/model"
	"frontload/model/modeltest"
	"frontload/ui/theme"
)

var stormEvents = flag.Int("storm", 800, "how many events each storm sends")

func awkwardSuite() *model.Suite {
	ids := []string{"\x1b[2J\x1b]0;title\a", "日本語のテストの名前はとても長いことがあります日本語", "a,b \"c\"", "=1+1", "-rf", "x[(.*", "tab\there\r", "\u202eright", "👩‍👩‍👧 family", "\x9b31m\xff"}
	seconds, covers := make([]float64, len(ids)), make([][]int, len(ids))
	for i := range ids {
		seconds[i], covers[i] = float64(i%4), []int{i % 7, 7 + i%3}
	}
	s := modeltest.New(seconds, covers...)
	for i, id := range ids {
		s.Tests[i].ID, s.Tests[i].Note, s.Requirements[i].File = id, id, id
	}
	s.Name = ids[0] + ids[1]
	return s
}

// TestStorm sends random keys, clicks and sizes, and checks every frame.
func TestStorm(t *testing.T) {
	untimed := modeltest.New([]float64{1, 1}, []int{1}, nil)
	untimed.Untimed = true
	for name, c := range map[string]struct {
		suite *model.Suite
		look  theme.Theme
	}{
		"awkward names": {awkwardSuite(), theme.Theme{Colour: true}},
		"one test":      {modeltest.New([]float64{0}, []int{1}), theme.Theme{ASCII: true}},
		"no times":      {untimed, theme.Theme{}},
		"real":          {sample(t, "go-json").Suite, theme.Theme{Colour: true, ASCII: true}},
	} {
		t.Run(name, func(t *testing.T) {
			p := explore(t, inputOf(t, c.suite))
			p.look = c.look
			rng := rand.New(rand.NewPCG(1, uint64(len(name))))
			for range *stormEvents {
				p.blow(rng)
				for len(p.inbox) > 0 && rng.IntN(8) > 0 {
					p.send(delivery(<-p.inbox))
				}
				p.checkFrame()
			}
		})
	}
}

func (p *person) blow(rng *rand.Rand) {
	switch n := rng.IntN(20); {
	case n == 0:
		p.send(tea.WindowSizeMsg{Width: 1 + rng.IntN(60), Height: 1 + rng.IntN(16)})
	case n < 3:
		p.send(tea.WindowSizeMsg{Width: leastWidth + rng.IntN(170), Height: leastHeight + rng.IntN(50)})
	case n < 5:
		p.send(tea.MouseMsg{X: rng.IntN(p.width), Y: rng.IntN(p.height), Button: tea.MouseButton(1 + rng.IntN(5))})
	case p.prompt != nil:
		p.types([]string{"t", "1", "0.5", "日", "enter", "enter", "esc", "backspace", "left"}[rng.IntN(9)])
	default:
		bindings := p.bindings()
		keys := strings.Fields(bindings[rng.IntN(len(bindings))].keys)
		if slices.Contains(keys, "1") || rng.IntN(30) == 0 {
			keys = strings.Fields("1 2 3 4 5")
		}
		p.types(keys[rng.IntN(len(keys))])
	}
}

var painting = regexp.MustCompile("\x1b\\[[0-9;]*m")

func (p *person) checkFrame() {
	frame := p.View()
	lines := strings.Split(frame, "\n")
	if len(lines) != p.height || !p.look.Colour && strings.Contains(frame, "\x1b") {
		p.tb.Fatalf("%d lines at %dx%d:\n%q", len(lines), p.width, p.height, frame)
	}
	for _, line := range lines {
		text := painting.ReplaceAllString(line, "")
		foreign := strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && r != '日' })
		if theme.Width(line) > p.width || strings.ContainsFunc(text, unicode.IsControl) || p.look.ASCII && foreign || strings.Contains(text, "NaN") || strings.Contains(text, "%!") {
			p.tb.Fatalf("bad line at %dx%d: %q\n%s", p.width, p.height, line, frame)
		}
	}
}
