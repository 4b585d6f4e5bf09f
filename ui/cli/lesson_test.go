package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"frontload/ui/lesson"
	"frontload/ui/uitest"
)

func openLesson(t *testing.T, l lesson.Lesson) *uitest.Person {
	t.Helper()
	uitest.Sample(t, "paper") // for its empty folder and home
	in, err := lessonInput(l)
	if err != nil {
		t.Fatal(err)
	}
	p := uitest.Open(t, in)
	p.Resize(80, 24)
	p.Idle()
	if s := p.State(); !s.Paused || s.Snap.Generation != 0 {
		t.Fatalf("the lesson starts at generation %d, paused: %v", s.Snap.Generation, s.Paused)
	}
	p.Types(slices.Repeat([]string{"+"}, 12)...)
	return p
}

// splitScreen parts the lesson's strip from what the explorer shows.
func splitScreen(screen string) (strip []string, rest string) {
	for line := range strings.Lines(screen) {
		if text, ok := strings.CutPrefix(line, "▌ "); ok {
			strip = append(strip, text)
		} else {
			rest += line
		}
	}
	return strip, strings.Join(strings.Fields(rest), " ")
}

// A lesson is played by a student who waits for every step, and by one who types all the keys at once.
func TestLessonsShowWhatTheySay(t *testing.T) {
	if testing.Short() {
		t.Skip("plays whole searches")
	}
	lessons := lesson.All()
	if len(lessons) < 8 {
		t.Fatalf("found %d lessons", len(lessons))
	}
	for _, l := range lessons {
		t.Run(fmt.Sprint(l.Number), func(t *testing.T) {
			patient, last := openLesson(t, l), len(l.Steps)-1
			for i, step := range l.Steps {
				patient.Sees(fmt.Sprintf("  %d of %d", i+1, last+1))
				checkStep(t, step, patient.Screen())
				if i < last {
					for _, key := range step.Keys() {
						patient.Send(key)
						patient.Idle()
					}
				}
			}

			// Repeating a comparison over many seeds takes seconds, and once is enough.
			if slices.ContainsFunc(l.Steps, func(s lesson.Step) bool { return slices.Contains(s.Spans(lesson.Key), "Y") }) {
				return
			}
			hasty := openLesson(t, l)
			for _, step := range l.Steps[:last] {
				for _, key := range step.Keys() {
					hasty.Send(key)
				}
			}
			hasty.Sees(fmt.Sprintf("  %d of %d", last+1, last+1))
			hasty.Idle()
			checkStep(t, l.Steps[last], hasty.Screen())
			a, b := patient.State().Snap, hasty.State().Snap
			if a.Generation != b.Generation || a.Evaluations != b.Evaluations || !slices.Equal(a.Best.Order, b.Best.Order) {
				t.Errorf("typing fast ends at generation %d, and not %d, or with another order", b.Generation, a.Generation)
			}
		})
	}
}

func checkStep(t *testing.T, step lesson.Step, screen string) {
	t.Helper()
	t.Log("\n" + screen)
	strip, rest := splitScreen(screen)
	if len(strip) != 4 {
		t.Errorf("the strip has %d lines, and a heading and three fit", len(strip))
	}
	for _, reading := range step.Spans(lesson.Reading) {
		if !strings.Contains(rest, reading) {
			t.Errorf("the screen does not show %q", reading)
		}
	}
}

func TestALessonWaitsForItsKeyUntilItIsLeft(t *testing.T) {
	p := openLesson(t, lesson.All()[1])
	p.Types("n")
	p.Sees("The lesson waits for", "  1 of")
	p.Types("X", "n")
	p.Idle()
	if strip, _ := splitScreen(p.Screen()); len(strip) > 0 || p.State().Snap.Generation != 1 {
		t.Errorf("after one step outside the lesson:\n%s", p.Screen())
	}
}
