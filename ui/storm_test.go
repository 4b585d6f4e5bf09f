package ui_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/modeltest"
	"frontload/ui/theme"
	"frontload/ui/uitest"
)

var (
	stormEvents = flag.Int("storm", 300, "how many events each storm sends")
	stormSeed   = flag.Uint64("storm.seed", 1, "the seed of the storms")
)

func awkwardSuite() *model.Suite {
	ids := []string{
		"\x1b[2J\x1b]0;title\a", "日本語のテストの名前はとても長いことがあります日本語", "a,b \"c\"", "=1+1", "-rf", "x[(.*",
		"tab\there\r", "\u202eright", "👩‍👩‍👧 family", "\x9b31m\xff",
	}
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

// A storm sends random keys, clicks and sizes to every view, and checks every frame.
type storm struct {
	*uitest.Person
	rng  *rand.Rand
	look theme.Theme
	// A steady storm keeps the search paused and waits for idle after each event, so its seed reproduces it.
	// The other kind finds what only happens between a command and its effect.
	steady bool
	events []string
}

func TestStorm(t *testing.T) {
	untimed := modeltest.New([]float64{1, 1}, []int{1}, nil)
	untimed.Untimed = true
	for i, c := range []struct {
		name   string
		suite  *model.Suite
		look   theme.Theme
		steady bool
	}{
		{"awkward names", awkwardSuite(), theme.Theme{Colour: true}, true},
		{"one test", modeltest.New([]float64{0}, []int{1}), theme.Theme{ASCII: true}, true},
		{"no times", untimed, theme.Theme{}, true},
		{"no coverage", &model.Suite{Tests: []model.Test{{ID: "a", Seconds: 2}, {ID: "b", Seconds: 1}}}, theme.Theme{}, true},
		{"running", uitest.Sample(t, "go-json").Plan.Suite, theme.Theme{Colour: true, ASCII: true}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			request := plan.Request{Suite: c.suite}
			if len(c.suite.Requirements) == 0 {
				request.Evidence.History = plan.History{"a": {FailureRate: 0.3, FailedLast: true}}
			}
			s := storm{
				Person: uitest.OpenWith(t, uitest.Input(t, request), c.look),
				rng:    rand.New(rand.NewPCG(*stormSeed, uint64(i))), look: c.look, steady: c.steady,
			}
			ended := false
			defer func() {
				if !ended {
					t.Logf("seed %d, event %d; the last were %q", *stormSeed, len(s.events), s.events[max(0, len(s.events)-30):])
				}
			}()
			for range *stormEvents {
				s.blow()
				if s.steady && (s.State().Paused || s.State().Snap.Stop != "") {
					s.Idle()
				}
				s.Drain()
				s.checkFrame(t)
			}
			ended = true
		})
	}
}

func (s *storm) blow() {
	n := s.rng.IntN(20)
	switch {
	case n == 0:
		s.resize(1+s.rng.IntN(60), 1+s.rng.IntN(16))
	case n < 3:
		s.resize(40+s.rng.IntN(170), 12+s.rng.IntN(50))
	case n < 5:
		click := tea.MouseMsg{X: s.rng.IntN(s.Width), Y: s.rng.IntN(max(1, s.Height-1)),
			Button: tea.MouseButton(1 + s.rng.IntN(5))}
		s.events = append(s.events, fmt.Sprint(click.X, ",", click.Y, " ", click))
		s.Send(click)
	case s.Keys() == nil:
		s.press([]string{"t", "1", "0.5", "日", "=", "enter", "enter", "esc", "backspace", "left"})
	case n == 5:
		s.press(strings.Fields("1 2 3 4 5 6 7"))
	default:
		bindings := s.Keys()
		keys := strings.Fields(bindings[s.rng.IntN(len(bindings))].Keys)
		if !s.steady || !slices.Contains(keys, "space") {
			s.press(keys)
		}
	}
}

func (s *storm) resize(width, height int) {
	s.events = append(s.events, fmt.Sprint(width, "x", height))
	s.Resize(width, height)
}

func (s *storm) press(oneOf []string) {
	key := oneOf[s.rng.IntN(len(oneOf))]
	s.events = append(s.events, key)
	s.Types(key)
}

var painting = regexp.MustCompile("\x1b\\[[0-9;]*m")

func (s *storm) checkFrame(t *testing.T) {
	frame := s.View()
	lines := strings.Split(frame, "\n")
	if len(lines) != s.Height || !s.look.Colour && strings.Contains(frame, "\x1b") {
		t.Fatalf("%d lines at %dx%d:\n%q", len(lines), s.Width, s.Height, frame)
	}
	for _, line := range lines {
		text := painting.ReplaceAllString(line, "")
		foreign := s.look.ASCII && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && r != '日' })
		garbled := strings.ContainsFunc(text, unicode.IsControl) || strings.Contains(text, "NaN") ||
			strings.Contains(text, "%!")
		if theme.Width(line) > s.Width || foreign || garbled {
			t.Fatalf("bad line at %dx%d: %q\n%s", s.Width, s.Height, line, frame)
		}
	}
}
