package steps_test

import (
	"bytes"
	"strings"
	"testing"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/plan"
	"frontload/model"
	"frontload/samples"
	"frontload/ui/uitest"
	"frontload/ui/view"
	"frontload/ui/widget/steps"
)

// inside opens view 3 on the classroom sample, after some steps.
func inside(t *testing.T, settings engine.Settings, pins model.Pins, generations int) *uitest.Person {
	suite, err := samples.Load("classroom")
	if err != nil {
		t.Fatal(err)
	}
	p := uitest.Open(t, uitest.Input(t, plan.Request{Suite: suite, Settings: settings, Pins: pins}))
	p.Types("3")
	for range generations {
		p.Types("n")
	}
	p.Idle()
	return p
}

func TestEachAlgorithmsScreen(t *testing.T) {
	lengths := map[string]int{"ratio": 3, "rgrasp": 30, "anneal": 30, "climb": 1, "random": 20, "exact": 1}
	for name, generations := range lengths {
		t.Run(name, func(t *testing.T) {
			inside(t, engine.Settings{"algorithm": name, "alphas": "0,0.1,0.3,1"}, model.Pins{}, generations).Golden(name)
		})
	}
}

func TestArrowsGoThroughThePicksOfGRASP(t *testing.T) {
	p := inside(t, engine.Settings{"algorithm": "grasp", "alpha": "0"}, model.Pins{First: []string{"I"}}, 1)
	p.Sees("pick 1", "[I]", "A pin fixes this place.", "◂ pinned")
	p.Types("right")
	p.Sees("pick 2", "I [G]", "1.33 = 1.33 − 0 × (1.33 − ", "1 on the list")
	p.Types("left")
	p.Sees("pick 1")
}

func TestEveryAlgorithmHasFiguresUnderEveryMetricFromGenerationZero(t *testing.T) {
	for _, m := range catalog.Methods {
		for _, metric := range []string{"risk", "apbc"} {
			if m.Name == "ga" {
				continue
			}
			t.Run(m.Name+"/"+metric, func(t *testing.T) {
				p := inside(t, engine.Settings{"algorithm": m.Name, "metric": metric}, model.Pins{Last: []string{"C"}}, 0)
				for range 2 {
					checkFigures(t, p.State())
					screen := p.Screen()
					if strings.Contains(screen, "NaN") || strings.Contains(screen, "Looking inside") {
						t.Errorf("the screen is not ready:\n%s", screen)
					}
					p.Types("n")
					p.Idle()
				}
			})
		}
	}
}

func checkFigures(t *testing.T, s view.State) {
	panels := steps.New()
	panels.Update(s, view.Refresh{Visible: true})
	slides := panels.Figures(s).Slides
	if len(slides) == 0 {
		t.Error("no figures")
	}
	for name, slide := range slides {
		var svg bytes.Buffer
		if err := slide.WriteSVG(&svg); err != nil || bytes.Contains(svg.Bytes(), []byte("NaN")) {
			t.Errorf("%s: %v, or NaN in the picture", name, err)
		}
	}
}
