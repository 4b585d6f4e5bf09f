package files

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/model"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// The answers to questions about unsaved pins.
type (
	saveAndLeave struct{}
	discard      struct{}
)

// remember keeps unsaved pins where the next start finds them, whatever ends this one.
func (f *Files) remember(pins model.Pins) view.Command {
	f.remembered = pins
	if f.Unsaved(pins) {
		f.keeper.setUnsaved(&pins)
	} else {
		f.keeper.setUnsaved(nil)
	}
	return f.storeMemory()
}

func (f *Files) storeMemory() view.Command {
	keeper := f.keeper
	return view.Work{Awaited: true, Do: func(_ context.Context, send func(tea.Msg)) {
		if err := keeper.store(); err != nil {
			send(view.Tell("Unsaved pins cannot be kept: " + err.Error()))
		}
	}}
}

// Start offers back the pins that an earlier start left unsaved.
func (f *Files) Start(s view.State) view.Command {
	unsaved := f.keeper.memory.Unsaved
	if unsaved == nil || unsaved.Model().Equal(s.Plan.Pins) {
		return view.Fail(f.trouble)
	}
	pins := unsaved.Model()
	count := theme.Plural(pins.Len(), "pin")
	return view.Open{Dialog: &widget.Menu{
		Title: "Recover unsaved pins?",
		Text:  fmt.Sprintf("The explorer last ended on this suite with %s, not saved. Restore them?", count),
		Choices: []widget.Choice{
			{Keys: "y", Label: "yes, restore them", Then: view.Repin{Pins: pins, Note: "recovered " + count}},
			{Keys: "n", Label: "no, discard them", Then: view.Notify{Msg: discard{}}},
		},
	}}
}

func (f *Files) leave(s view.State) view.Command {
	f.leaving = f.writing > 0
	switch {
	case f.leaving:
		return nil
	case !s.Unsaved:
		return view.Quit{}
	}
	return view.Open{Dialog: &widget.Menu{
		Title: "Unsaved pins", Text: "Save the pins to " + f.paths.Pins + " before you quit?",
		Choices: []widget.Choice{
			{Keys: "y w s", Label: "yes, save and quit", Then: view.Notify{Msg: saveAndLeave{}}},
			{Keys: "n d", Label: "no, discard them and quit", Then: view.Batch{view.Notify{Msg: discard{}}, view.Quit{}}},
			{Keys: "q ctrl+c", Label: "quit, and offer them back next time", Then: view.Quit{}},
		},
	}}
}
