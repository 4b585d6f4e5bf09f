package ui

import (
	"frontload/engine/project"
	"frontload/model"
	"frontload/ui/theme"
)

// arranger returns a function, for the background, that gives an order as frontload run would:
// after the pins come the tests that failed last time or that changes touch.
func (a *app) arranger() func(model.Order) model.Order {
	suite, reasons, pins := a.Suite, a.Reasons, a.setup.Pins
	return func(order model.Order) model.Order {
		if reasons != nil {
			if arranged, err := project.Arrange(suite, order, reasons, pins); err == nil { // only pins that clash fail
				return arranged
			}
		}
		return order
	}
}

// urgency says why a test goes early whatever it covers, if it does.
func (a *app) urgency(t int32) string {
	if a.Reasons == nil || a.Reasons[t] == 0 {
		return ""
	}
	return "Goes early: " + a.Reasons[t].String() + "."
}

func (a *app) urgencyMark(t int32) string {
	if a.urgency(t) == "" {
		return " "
	}
	return theme.Alert.Paint("!")
}
