package code_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine"
	"frontload/engine/plan"
	"frontload/engine/project/changes"
	"frontload/model"
	"frontload/model/format"
	"frontload/ui"
	"frontload/ui/uitest"
)

const paySource = `package billing

func Pay(n int) int {
	if n < 0 {
		return 0
	}
	return n // ` + "\x1b[2J" + `
}
`

// shop's best order under CE is Cart, Pay, Refund: they end after 1, 3 and 7 seconds.
func shop() *model.Suite {
	s := &model.Suite{Name: "shop", Unit: "block", Requirements: []model.Requirement{
		{File: "billing/pay.go", Line: 3, EndLine: 4},
		{File: "billing/pay.go", Line: 4, EndLine: 6},
		{File: "billing/pay.go", Line: 7, EndLine: 7},
	}}
	for line := range int32(3) {
		s.Requirements = append(s.Requirements, model.Requirement{File: "web/cart/cart.go", Line: line + 1})
	}
	s.Tests = []model.Test{
		{ID: "shop/billing.TestRefund", Seconds: 4, Covers: []int32{0, 1}},
		{ID: "shop/billing.TestPay", Seconds: 2, Covers: []int32{0, 2}},
		{ID: "shop/web/cart.TestCart", Seconds: 1, Covers: []int32{3, 4, 5}},
	}
	return s
}

func open(t *testing.T, in *ui.Input) *uitest.Person {
	p := uitest.Open(t, in)
	p.Idle()
	does(p, "6")
	return p
}

// does presses each key once the screen has caught up with the last.
func does(p *uitest.Person, keys ...string) {
	for _, key := range keys {
		p.Types(key)
		p.Idle()
	}
}

// shows checks that a line of the screen matches each regular expression.
func shows(t *testing.T, p *uitest.Person, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(p.Screen()) {
			t.Fatalf("no line matches %s:\n%s", pattern, p.Screen())
		}
	}
}

func hides(t *testing.T, p *uitest.Person, text string) {
	t.Helper()
	if strings.Contains(p.Screen(), text) {
		t.Fatalf("the screen shows %q:\n%s", text, p.Screen())
	}
}

func writeSource(t *testing.T, text string) {
	t.Helper()
	if err := os.MkdirAll("billing", 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join("billing", "pay.go"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAWeightShowsItsGainAndCostAndIsUndoneAndWritten(t *testing.T) {
	in := uitest.Suite(t, shop())
	p := open(t, in)
	shows(t, p, `billing +3 .* 4\.3s`, `web/cart +3 .* 1s`)

	// Pay and Refund now end after 2 and 6 seconds, and Cart after 7.
	does(p, "down", "+", "+", "+")
	shows(t, p, `Weight ×1 → ×30: billing 23% sooner; the rest 7× later`, `billing +3 .* 3\.3s +◂ 23% +×30`)
	does(p, "u", "u", "u")
	hides(t, p, "Weight ×")
	if len(p.State().Plan.Pins.Weights) > 0 {
		t.Errorf("undo left %v", p.State().Plan.Pins.Weights)
	}

	does(p, "=", "50", "enter", "w")
	pins, err := format.ReadPins(in.Files.Pins)
	if err != nil || len(pins.Weights) != 1 || pins.Weights[model.Place{Path: "billing"}] != 50 {
		t.Errorf("wrote %+v, %v", pins, err)
	}
	does(p, "=", "lots", "enter")
	shows(t, p, "a weight must be a number")
	does(p, "x")
	shows(t, p, `billing +3 .* off`)
	does(p, "x")
	if len(p.State().Plan.Pins.Weights) > 0 {
		t.Errorf("a weight of 1 was written down: %v", p.State().Plan.Pins.Weights)
	}
}

func TestSourceShowsWhenAndByWhomEachLineIsReached(t *testing.T) {
	in := uitest.Suite(t, shop())
	in.Dir = "."
	writeSource(t, paySource)
	p := open(t, in)
	does(p, "down", "down", "enter")
	shows(t, p, `3 +3s ┃ func Pay\(n int\) int \{ +TestPay \+1`, `5 +7s ┃ +return 0 +TestRefund`, `1 +│ package billing`)
	hides(t, p, "\x1b")

	does(p, "down", "down", "v", "down", "+", "esc", "+")
	got := p.State().Plan.Pins.Weights
	if len(got) != 1 || got[model.Place{Path: "billing/pay.go", Line: 5, EndLine: 6}] != 10 {
		t.Errorf("weights: %v", got)
	}
	does(p, "home", "+")
	shows(t, p, "No test covers billing/pay.go:1")
}

func TestLinesAreFollowedAcrossEdits(t *testing.T) {
	suite := shop()
	suite.Project = &model.Project{Runner: "go"}
	evidence := plan.Evidence{Lines: []plan.ChangedLines{{File: "billing/pay.go", Line: 5}}}
	in := uitest.Input(t, plan.Request{Suite: suite, Evidence: evidence})
	in.Dir = "."
	writeSource(t, paySource)
	files := []string{"billing/pay.go"}
	suite.Project.Files = changes.Read(t.Context(), ".", "go").Hashes(files)
	suite.Project.Files["billing/unused.go"] = []byte{}
	writeSource(t, "// One.\n// Two.\n"+strings.Replace(paySource, "return 0", "return 1", 1))

	p := open(t, in)
	shows(t, p, `pay.go ●`, `unused.go +never`)
	does(p, "J", "enter")
	shows(t, p, `7 ● +4s ┃ +return 1 +TestRefund`, `9 +\S+ ┃ +return n`)
}

func TestAChangedFileThatNoTestCoversListsItsUsers(t *testing.T) {
	evidence := plan.Evidence{Files: []plan.ChangedFile{{File: "rates.txt", Tests: []string{"shop/billing.TestRefund"}}}}
	p := open(t, uitest.Input(t, plan.Request{Suite: shop(), Evidence: evidence}))
	does(p, "J")
	shows(t, p, `rates.txt ●`, "Tests that use the change in rates.txt", `1 +billing.TestRefund +4s`)
}

func TestKeysTypedAtOnceFindTheTreeAndTheFile(t *testing.T) {
	p := uitest.Open(t, uitest.Suite(t, shop()))
	p.Types("6", "down", "down", "enter", "end", "+")
	p.Sees("billing/pay.go:7")
	if got := p.State().Plan.Pins.Weights; got[model.Place{Path: "billing/pay.go", Line: 7, EndLine: 7}] != 3 {
		t.Errorf("weights: %v", got)
	}
}

func TestJumpsBetweenLinesAndTests(t *testing.T) {
	p := open(t, uitest.Suite(t, shop()))
	does(p, "down", "down", "enter", "down")
	shows(t, p, `7s ┃ lines 4–6 +TestRefund`, "no source")
	does(p, "down", "enter")
	shows(t, p, "that cover billing/pay.go:7", "TestPay")
	hides(t, p, "TestRefund")

	does(p, "6", "tab", "enter")
	shows(t, p, `Code that .*TestPay covers`, `pay.go +2 `)
	hides(t, p, "web/cart")
	does(p, "esc")
	shows(t, p, "web/cart")
}

func TestFindFoldAndClick(t *testing.T) {
	p := open(t, uitest.Suite(t, shop()))
	does(p, "/", "CART.go", "enter")
	shows(t, p, `web/cart/cart.go +reached after 1s`)
	hides(t, p, "billing ")
	does(p, "esc", "left", "left")
	shows(t, p, `▸ web/cart`)
	p.Clicks("▾ billing", tea.MouseButtonLeft)
	p.Clicks("▾ billing", tea.MouseButtonLeft)
	p.Idle()
	shows(t, p, `▸ billing`, "Reached last in billing")
	does(p, "tab", "enter")
	shows(t, p, `▌ +7s ┃ lines 4–6`)
}

func TestABudgetShowsWhatIsLost(t *testing.T) {
	p := open(t, uitest.Suite(t, shop()))
	does(p, "B", "50%", "enter")
	shows(t, p, `The cut keeps 2 of 3 tests, in 3s · 1 block lost \(17%\)`, `billing +3 .* 33%`, `lost ┃ billing/pay.go:4-6`)
}

func TestSuitesWithoutFilesOrCoverage(t *testing.T) {
	t.Run("names", func(t *testing.T) {
		p := open(t, uitest.Sample(t, "paper"))
		does(p, "down", "+", "enter")
		shows(t, p, `Weight ×1 → ×3`)
	})
	t.Run("history alone", func(t *testing.T) {
		suite := &model.Suite{Tests: []model.Test{{ID: "a", Seconds: 1}, {ID: "b", Seconds: 2}}}
		p := open(t, uitest.Input(t, plan.Request{Suite: suite, Settings: engine.Settings{"metric": plan.Risk}}))
		shows(t, p, "no coverage")
	})
}

func TestGolden(t *testing.T) {
	in := uitest.Suite(t, shop())
	in.Dir = "."
	writeSource(t, paySource)
	p := open(t, in)
	does(p, "down", "=", "30", "enter")
	p.Golden("tree")
	does(p, "down", "enter")
	p.Golden("source")
}
