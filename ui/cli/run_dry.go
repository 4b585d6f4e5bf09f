package cli

import (
	"fmt"
	"slices"
	"strings"

	"frontload/engine/plan"
	"frontload/model"
	"frontload/ui/theme"
)

// showOrder prints a test a line, each with its reason. Remarks, on standard error, say where the chosen tests end.
func (p *runPrinter) showOrder() {
	planned, reasons := p.planned, p.reasons()
	if p.flags.json {
		p.printJSON(newPlanJSON(planned, reasons))
		return
	}
	if !planned.FullPass {
		p.showTests(planned.Chosen, reasons)
		p.remark("%s, with no full pass", p.describeChosen())
		left := len(planned.Order) - len(planned.Chosen)
		if left > 0 {
			p.remark("%s left out by %s", theme.Count(left), p.limitName())
		}
		return
	}
	end := 0
	for _, t := range planned.Chosen {
		reasons[t] += " [early]"
	}
	if len(planned.Chosen) > 0 {
		end = slices.Index(planned.Order, planned.Chosen[len(planned.Chosen)-1]) + 1
	}
	p.showTests(planned.Order[:end], reasons)
	p.remark("-- the early pass ends here: %s; then %s runs every test", p.describeChosen(), p.project.Kind.Command)
	p.showTests(planned.Order[end:], reasons)
}

func (p *runPrinter) showTests(tests model.Order, reasons []string) {
	const widestColumn = 72
	suite, width := p.planned.Plan.Suite, 0
	for _, test := range suite.Tests {
		width = max(width, min(widestColumn, theme.Width(theme.Safe(test.ID))))
	}
	var lines []string
	for _, t := range tests {
		id := theme.Safe(suite.Tests[t].ID)
		lines = append(lines, id+strings.Repeat(" ", 2+max(0, width-theme.Width(id)))+theme.Safe(reasons[t]))
	}
	if len(lines) > 0 {
		p.print(p.stdout, lines...)
	}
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
	changed := changedFunctions(made.Evidence)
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
		function, _, isCase := strings.Cut(id, "[")
		if isCase && changed[function] && made.Reasons()[t]&plan.NewTest != 0 {
			parts = append(parts, "a case of a changed test")
		}
		if other, needed := neededBy[id]; needed {
			parts = append(parts, "needed by "+other)
		}
		culprits := suite.Project.BrokenBy[id]
		if len(culprits) > 0 {
			parts = append(parts, "fails after "+listFew(culprits))
		}
		if exclusion, excluded := p.planned.Excluded[t]; excluded && !made.Pinned.Closes(t) {
			parts = append(parts, "not early: "+exclusion)
		}
		reasons[t] = strings.Join(parts, ", ")
	}
	return reasons
}

// changedFunctions returns the ids, less their parameters, of the tests that are edited or use what changed.
// An edit to a row of pytest's parametrize gives its case a new id, of which nothing else is known.
func changedFunctions(evidence plan.Evidence) map[string]bool {
	changed := map[string]bool{}
	add := func(ids ...string) {
		for _, id := range ids {
			function, _, _ := strings.Cut(id, "[")
			changed[function] = true
		}
	}
	for _, edited := range evidence.Edited {
		add(edited.ID)
	}
	for _, file := range evidence.Files {
		add(file.Tests...)
	}
	return changed
}
