package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"frontload/engine/plan"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui"
	"frontload/ui/uitest"
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func wantPinsFile(t *testing.T, want model.Pins) {
	t.Helper()
	if got, err := format.ReadPins("pins.json"); err != nil || !got.Equal(want) {
		t.Errorf("the pins file holds %+v, error %v", got, err)
	}
}

func pin(p *uitest.Person, test, key string) { p.Types("/", "ctrl+u", test, "enter", key, "esc") }

func TestALoadedPinsFileIsWrittenWithoutAQuestion(t *testing.T) {
	stored := model.Pins{Last: []string{"t1"}}
	in := uitest.Input(t, plan.Request{Suite: uitest.Sample(t, "greedy-fooling").Plan.Suite, Pins: stored})
	in.Files.Stored = stored
	writeFile(t, "pins.json", `{"version": 1, "last": ["t1"]}`)
	p := uitest.Open(t, in)
	pin(p, "t4", "t")
	p.Types("w")
	p.Sees("Wrote pins.json and order.txt")
	wantPinsFile(t, model.Pins{First: []string{"t4"}, Last: []string{"t1"}})
}

func TestHandEditsAreMergedAndObeyed(t *testing.T) {
	p := uitest.Open(t, uitest.Sample(t, "greedy-fooling"))
	pin(p, "t4", "t")
	writeFile(t, "pins.json", `{"version": 2, "last": [{"match": "1", "why": "slow"}]}`)
	p.Types("w")
	p.Sees("Wrote pins.json and order.txt", "with the edits")
	wantPinsFile(t, model.Pins{First: []string{"t4"}, Patterns: []model.Pattern{{Match: "1", Why: "slow", Last: true}}})
	if order := written(t); order[0] != "t4" || order[3] != "t1" || p.State().Unsaved {
		t.Errorf("wrote %v; unsaved: %v", order, p.State().Unsaved)
	}
}

func TestAClashIsAskedAbout(t *testing.T) {
	p := uitest.Open(t, uitest.Sample(t, "greedy-fooling"))
	pin(p, "t4", "t")
	pin(p, "t2", "t")
	writeFile(t, "pins.json", `{"version": 1, "last": ["t4"]}`)
	p.Types("w")
	p.Sees("The pins clash", "t4")
	p.Types("enter")
	p.Idle()
	wantPinsFile(t, model.Pins{Last: []string{"t4"}})
	p.Types("q", "y")
	p.Sees("The pins clash")
	p.Types("f")
	p.Until("the exit", func() bool { return p.Left })
	wantPinsFile(t, model.Pins{First: []string{"t2"}, Last: []string{"t4"}})
}

func TestAHalfEditedPinsFileIsNotReplacedUnasked(t *testing.T) {
	p := uitest.Open(t, uitest.Sample(t, "paper"))
	pin(p, "t1", "t")
	writeFile(t, "pins.json", `{"version": 1, "last": [`)
	p.Types("w")
	p.Sees("Replace?", "cannot be read")
}

func wantNoOffer(t *testing.T, in *ui.Input) *uitest.Person {
	t.Helper()
	p := uitest.Open(t, in)
	if strings.Contains(p.Screen(), "Recover") {
		t.Fatalf("pins were offered:\n%s", p.Screen())
	}
	return p
}

func TestTwoExplorersKeepTheirOwnUnsavedPins(t *testing.T) {
	in := uitest.Sample(t, "greedy-fooling")
	one := uitest.Open(t, in)
	pin(one, "t4", "t")
	one.Idle()
	other := wantNoOffer(t, in)
	pin(other, "t1", "e")
	other.Idle()
	third := wantNoOffer(t, in)
	pin(third, "t2", "t")
	third.Types("q", "n")
	for _, p := range []*uitest.Person{one, other, third} {
		p.Close()
	}

	p := uitest.Open(t, in)
	for range 2 {
		p.Sees("Recover unsaved pins?")
		p.Types("y")
	}
	p.Types("w")
	p.Sees("Wrote pins.json")
	wantPinsFile(t, model.Pins{First: []string{"t4"}, Last: []string{"t1"}})
	p.Close()
	wantNoOffer(t, in)
}

func TestAVersion1RecoveryFileIsOfferedBack(t *testing.T) {
	in := uitest.Sample(t, "paper")
	suite, _ := filepath.Abs(in.Files.Suite)
	pins, _ := filepath.Abs(in.Files.Pins)
	path, err := format.Store[struct{}]{Prefix: "explorer-", Key: []string{suite, pins}}.Path()
	if err != nil || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		t.Fatal("no cache folder", err)
	}
	writeFile(t, path, `{"version": 1, "unsaved": {"last": ["t1"]}}`)
	p := uitest.Open(t, in)
	p.Sees("Recover unsaved pins?")
	p.Types("y", "w")
	p.Sees("Wrote pins.json")
	wantPinsFile(t, model.Pins{Last: []string{"t1"}})
	p.Close()
	wantNoOffer(t, in)
}
