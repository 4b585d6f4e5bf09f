package files

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/model"
	"frontload/model/format"
	"frontload/ui/theme"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// The answers to questions about unsaved pins.
type (
	// settled says that the newest abandoned draft has been restored or discarded.
	settled struct{}
	// discard gives up this explorer's own.
	discard struct{}
)

// latestPins returns the pins at the end of the run. Stepping back past a pin does not give it up.
func latestPins(s view.State) model.Pins {
	if s.Snap.Run.Generation > s.Snap.Generation {
		return s.Snap.Run.Setup().Pins
	}
	return s.Plan.Pins
}

// remember keeps unsaved pins where the next start finds them, whatever ends this one.
func (f *Files) remember() view.Command {
	if f.Unsaved() {
		f.recovery.setDraft(&draft{Pins: format.NewPins(f.latest), Base: new(format.NewPins(f.paths.Stored))})
	} else {
		f.recovery.setDraft(nil)
	}
	return f.store()
}

func (f *Files) store() view.Command {
	recovery := f.recovery
	return view.Work{Awaited: true, Do: func(_ context.Context, send func(tea.Msg)) {
		if err := recovery.store(); err != nil {
			send(view.Tell("Unsaved pins cannot be kept: " + err.Error()))
		}
	}}
}

// Start offers back the pins that earlier starts left unsaved.
func (f *Files) Start(s view.State) view.Command {
	recovery := f.recovery
	closing := view.Work{Awaited: true, OpenEnded: true, Do: func(ctx context.Context, _ func(tea.Msg)) {
		<-ctx.Done()
		recovery.close()
	}}
	return view.Batch{closing, view.Fail(f.trouble), f.offer(s)}
}

// offer asks about the newest abandoned draft. It is merged with the pins as they are now, which may be newer.
func (f *Files) offer(s view.State) view.Command {
	if len(f.abandoned) == 0 {
		return nil
	}
	d := f.abandoned[len(f.abandoned)-1]
	unsaved, base := d.Pins.Model(), s.Plan.Pins
	if d.Base != nil {
		base = d.Base.Model()
	}
	pins, _ := mergePins(base, unsaved, s.Plan.Pins)
	next := view.Notify{Msg: settled{}}
	if pins.Equal(s.Plan.Pins) && pins.Equal(f.paths.Stored) {
		return next
	}
	count := theme.Plural(unsaved.Len(), "pin")
	restore := view.Command(view.Batch{view.Repin{Pins: pins, Note: "recovered " + count}, next})
	if _, _, err := pins.Resolve(s.Suite); err != nil {
		restore = view.Warn("they are kept, but cannot be restored now: " + err.Error())
	}
	return view.Open{Dialog: &widget.Menu{
		Title: "Recover unsaved pins?",
		Text:  fmt.Sprintf("An explorer ended on this suite with %s, not saved. Restore them?", count),
		Choices: []widget.Choice{
			{Keys: "y", Label: "yes, restore them", Then: restore},
			{Keys: "n", Label: "no, discard them", Then: next},
		},
	}}
}

// settle drops the newest abandoned draft, in the same write that keeps what was restored from it.
func (f *Files) settle(s view.State) view.Command {
	newest := len(f.abandoned) - 1
	f.latest = s.Plan.Pins
	remember := f.remember()
	f.recovery.drop(f.abandoned[newest].id)
	f.abandoned = f.abandoned[:newest]
	return view.Batch{remember, f.offer(s)}
}

func (f *Files) leave() view.Command {
	f.leaving = f.writing > 0
	switch {
	case f.leaving:
		return nil
	case !f.Unsaved():
		return view.Quit{}
	}
	save := job{usesPins: true, leave: true, outputs: func(s view.State) []output { return f.pinsOutput(latestPins(s)) }}
	return view.Open{Dialog: &widget.Menu{
		Title: "Unsaved pins", Text: "Save the pins to " + f.paths.Pins + " before you quit?",
		Choices: []widget.Choice{
			{Keys: "y w s", Label: "yes, save and quit", Then: view.Notify{Msg: save}},
			{Keys: "n d", Label: "no, discard them and quit", Then: view.Batch{view.Notify{Msg: discard{}}, view.Quit{}}},
			{Keys: "q ctrl+c", Label: "quit, and offer them back next time", Then: view.Quit{}},
		},
	}}
}
