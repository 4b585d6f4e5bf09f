package ui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/ui/theme"
)

// unsaved reports whether the person has changed the pins since they were read or written.
func (a *app) unsaved() bool { return !a.setup.Pins.Equal(a.savedPins) }

// remember keeps unsaved pins where the next start finds them, whatever ends this one.
func (a *app) remember() {
	if a.unsaved() {
		a.keeper.setUnsaved(&a.setup.Pins)
	} else {
		a.keeper.setUnsaved(nil)
	}
	a.storeMemory()
}

func (a *app) storeMemory() {
	keeper := a.keeper
	a.durably(func() func() {
		err := keeper.store()
		return func() {
			if err != nil {
				a.tell("Unsaved pins cannot be kept: " + err.Error())
			}
		}
	})
}

// durably is background, for work that must end before the process does.
func (a *app) durably(work func() (then func())) {
	a.saving.Add(1)
	a.background(func() func() {
		defer a.saving.Done()
		return work()
	})
}

// offerRecovery offers back the pins that an earlier start left unsaved.
func (a *app) offerRecovery() {
	if a.recovered == nil || a.recovered.Equal(a.setup.Pins) {
		return
	}
	pins := *a.recovered
	a.dialog = &menu{
		app: a, title: "Recover unsaved pins?",
		text: fmt.Sprintf("The explorer last ended on this suite with %s, not saved. Restore them?", theme.Plural(pins.Len(), "pin")),
		choices: []choice{
			{"y", "yes, restore them", func() { a.repin(pins, "recovered "+theme.Plural(pins.Len(), "pin")) }},
			{"n", "no, discard them", a.remember},
		},
	}
}

func (a *app) quit() {
	exit := func() { a.next = tea.Quit }
	switch {
	case a.writing > 0:
		a.afterWriting = a.quit
	case a.unsaved():
		a.dialog = &menu{app: a, title: "Unsaved pins", text: "Save the pins to " + theme.Safe(a.PinsPath) + " before you quit?", choices: []choice{
			{"y w s", "yes, save and quit", func() { a.afterWriting = a.quit; a.write(a.pinsOutput()...) }},
			{"n d", "no, discard them and quit", func() { a.keeper.setUnsaved(nil); a.storeMemory(); exit() }},
			{"q ctrl+c", "quit, and offer them back next time", exit},
		}}
	default:
		exit()
	}
}
