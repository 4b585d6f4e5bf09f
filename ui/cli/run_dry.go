package cli

import (
	"fmt"
	"slices"
	"strings"

	"frontload/engine/plan"
	"frontload/model"
	"frontload/ui/theme"
)

// showOrder prints a test a line, each with its reason. The chosen tests come first, and a remark says where they end.
func (p *runPrinter) showOrder() error {
	planned := p.planned
	reasons := p.reasons()
	if p.flags.json {
		p.printJSON(newPlanJSON(planned, reasons))
		return nil
	}
	width := 0
	for _, test := range planned.Plan.Suite.Tests {
		width = max(width, min(72, theme.Width(theme.Safe(test.ID))))
	}
	list := func(tests model.Order) error {
		var lines []string
		for _, t := range tests {
			id := theme.Safe(planned.Plan.Suite.Tests[t].ID)
			lines = append(lines, id+strings.Repeat(" ", 2+max(0, width-theme.Width(id)))+theme.Safe(reasons[t]))
		}
		if len(lines) == 0 {
			return nil
		}
		return show(p.cmd, lines...)
	}
	if err := list(planned.Chosen); err != nil {
		return err
	}
	rest := p.notChosen()
	if !planned.FullPass {
		p.remark("%s, with no full pass", p.describeChosen())
		if len(rest) > 0 {
			p.remark("%s left out by %s", theme.Count(len(rest)), p.limitName())
		}
		return nil
	}
	line := fmt.Sprintf("-- the early pass ends here: %s; then %s runs every test", p.describeChosen(), p.project.Kind.Command)
	if err := show(p.cmd, theme.Faint.Paint(line)); err != nil {
		return err
	}
	return list(rest)
}

// notChosen returns the order without the chosen tests.
func (p *runPrinter) notChosen() model.Order {
	chosen := make([]bool, len(p.planned.Order))
	for _, t := range p.planned.Chosen {
		chosen[t] = true
	}
	return slices.DeleteFunc(slices.Clone(p.planned.Order), func(t int32) bool { return chosen[t] })
}

func (p *runPrinter) describeChosen() string {
	made, chosen := p.planned.Plan, p.planned.Chosen
	text := theme.Plural(len(chosen), "test")
	if len(chosen) > 0 {
		text += ", about " + theme.Seconds(made.Duration(chosen))
	}
	unknown := 0
	for _, t := range chosen {
		if isUnmeasured(made, t) {
			unknown++
		}
	}
	if unknown > 0 {
		text += fmt.Sprintf(" with a guess for %s of unknown length", theme.Count(unknown))
	}
	return text
}

func isUnmeasured(p *plan.Plan, t int32) bool {
	return p.Reasons()[t]&plan.NewTest != 0 && p.Evidence.History[p.Suite.Tests[t].ID].Seconds == 0
}

// reasons says, for each test, why it is where it is.
func (p *runPrinter) reasons() []string {
	made, order := p.planned.Plan, p.planned.Order
	suite, neededBy := made.Suite, map[string]string{}
	for _, t := range slices.Backward(order) {
		for _, needed := range suite.Project.Needs[suite.Tests[t].ID] {
			neededBy[needed] = suite.Tests[t].ID
		}
	}
	reasons, gains := make([]string, len(order)), suite.Coverage().Gains(order)
	for position, t := range order {
		id := suite.Tests[t].ID
		var parts []string
		why := made.Why(t)
		switch {
		case why != "":
			parts = append(parts, why)
		case gains[position] > 0:
			parts = append(parts, "adds "+theme.Plural(gains[position], suite.Noun()))
		default:
			parts = append(parts, "adds no coverage")
		}
		if other, needed := neededBy[id]; needed {
			parts = append(parts, "needed by "+other)
		}
		if culprits := suite.Project.BrokenBy[id]; len(culprits) > 0 {
			parts = append(parts, "fails after "+listFew(culprits))
		}
		if why := p.planned.Excluded[t]; why != "" && !made.Pinned.Closes(t) {
			parts = append(parts, "not early: "+why)
		}
		reasons[t] = strings.Join(parts, ", ")
	}
	return reasons
}
