package live

import (
	"frontload/engine"
	"frontload/model"
)

// A Setup is everything that a person controls. Treat it as immutable.
type Setup struct {
	Settings engine.Settings
	Pins     model.Pins
}

// A Change is something that a person did to a search.
type Change struct {
	// Generation is filled in when the change takes effect: it is the number of steps before it.
	Generation int
	// Note says what happened, and Mark says it in a word for the chart.
	Note, Mark string
	// Setup is what holds from now on. Its pins must not clash.
	Setup
	// Adopt, if set, is an order to continue from.
	Adopt model.Order
}

// A Run is all that it takes to repeat a live search.
type Run struct {
	Start      Setup
	Changes    []Change
	Generation int
}

// Setup returns what holds after the last change.
func (r Run) Setup() Setup {
	if len(r.Changes) == 0 {
		return r.Start
	}
	return r.Changes[len(r.Changes)-1].Setup
}
