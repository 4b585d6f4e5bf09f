package tune_test

import (
	"path/filepath"
	"testing"

	"frontload/engine/study"
	"frontload/ui/uitest"
)

// setUp opens the view on a short tuning.
func setUp(t *testing.T, runs string) *uitest.Person {
	t.Helper()
	p := uitest.Open(t, uitest.Sample(t, "go-json"))
	p.Types("5", "up", "up", "v", runs, "enter", "up", "v", "200", "enter")
	p.Sees("runs of 200 evaluations")
	return p
}

func savedRuns(t *testing.T, p *uitest.Person) study.Results {
	t.Helper()
	p.Types("f")
	p.Sees("Saved in frontload-tune")
	results, err := study.Read(filepath.Join("frontload-tune", "runs.csv"))
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestGoldenScreens(t *testing.T) {
	if testing.Short() {
		t.Skip("does many runs")
	}
	p := setUp(t, "40")
	p.Golden("setup")
	p.Types("enter")
	p.Sees("100 runs done")
	p.Golden("tuned")
	p.Types("t")
	p.Golden("grid")
}

func TestAPersonSteersATuningAndUsesItsWinner(t *testing.T) {
	p := setUp(t, "40")
	p.Types("enter")
	p.Sees("100 runs done", "The leader beats the defaults on fresh seeds")

	p.Types("down", "right", "right", "right", "X") // crossover OX2
	p.Sees("108 runs done")
	p.Types("I", "ga:population=33", "enter")
	p.Sees("114 runs done", "yours")
	p.Types("enter")
	p.Sees("154 runs done")
	results := savedRuns(t, p)
	for _, run := range results.Runs[40:] {
		config := results.Configs[run.Config]
		if config["crossover"] != "OX2" {
			t.Errorf("after the crossover was fixed, it ran %v", config)
		}
	}

	p.Types("x")
	p.Sees("crossover needs one value at least.")
	p.Types("b")
	p.Sees("The live search has the leader's settings")
	settings := p.State().Plan.Settings
	if settings["crossover"] != "OX2" || settings["evaluations"] != "200" {
		t.Errorf("the live search has %v", settings)
	}
	for _, title := range []string{"Leaderboard", "CE of each run", "predicted CE", "Pareto front", "Runs that reach"} {
		p.Types("tab")
		p.Sees(title)
	}
}

func TestQuittingAsksWhileATuningRuns(t *testing.T) {
	p := setUp(t, "100000")
	p.Types("enter")
	p.Sees(" left", "candidates")
	p.Types("q")
	p.Sees("A tuning is running")
	p.Types("esc", "enter")
	p.Sees("paused at")
}

func TestAGridStudy(t *testing.T) {
	if testing.Short() {
		t.Skip("does many runs")
	}
	p := uitest.Open(t, uitest.Sample(t, "go-json"))
	p.Types("5", "P")
	p.Sees("300 of 34,020 combinations × 1 trial")
	p.Types("up", "up", "up", "v", "40", "enter", "up", "up", "up", "v", "300", "enter", "enter")
	p.Sees("80 runs done", "Regression tree", "Leading: ", "on fresh seeds")
	results := savedRuns(t, p)
	if len(results.Runs) != 40 || results.Runs[0].Evaluations != 300 {
		t.Errorf("it saved %d runs, such as %+v", len(results.Runs), results.Runs[0])
	}
	p.Types("b")
	p.Sees("The live search has")
	settings := p.State().Plan.Settings
	for _, config := range results.Configs {
		same := true
		for name, value := range config {
			same = same && settings[name] == value
		}
		if same {
			return
		}
	}
	t.Errorf("the live search has %v, which was never run", settings)
}
