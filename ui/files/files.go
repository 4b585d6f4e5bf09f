// Package files is what the explorer hands out and keeps: orders, pins and saved runs, the command that gives
// the same order, and unsaved pins. Like a view, it takes state and returns commands.
package files

import (
	tea "github.com/charmbracelet/bubbletea"

	"frontload/model"
	"frontload/ui/view"
)

// Paths says where things came from, and where they go.
type Paths struct {
	// Suite is the SUITE argument, and Flags the names and values with which order would read the same.
	Suite string
	Flags []string
	// Pins is the pins file, and Stored what it holds.
	Pins   string
	Stored model.Pins
	// Order is where w writes.
	Order string
}

// Files writes for one explorer.
type Files struct {
	paths  Paths
	keeper *keeper
	// trouble is why unsaved pins cannot be kept, if they cannot.
	trouble error
	// saved is what the person need not be asked about: the pins at the start, or as last written.
	// remembered is the pins that the keeper last heard of.
	saved, remembered model.Pins
	// writing counts the writes under way. leaving says to quit if they all succeed.
	writing int
	leaving bool
}

// Leave is the message that quits, after any write has ended and after asking about unsaved pins.
type Leave struct{}

// New reads what an earlier start left behind, so it belongs in the background. pins are those at the start.
func New(paths Paths, pins model.Pins) *Files {
	f := &Files{paths: paths, saved: pins, remembered: pins}
	f.keeper, f.trouble = openKeeper(paths.Suite, paths.Pins)
	return f
}

// Unsaved reports whether pins differ from those that were read or last written.
func (f *Files) Unsaved(pins model.Pins) bool { return !pins.Equal(f.saved) }

// Keys returns the keys that write.
func (f *Files) Keys(s view.State) []view.Binding {
	return []view.Binding{
		{Keys: "w", Hint: "write", Help: "write the best order known, and the pins", Do: func(int) view.Command {
			return f.writeOrder(s, f.paths.Order, s.AwaitBest)
		}},
		{Keys: "W", Help: "write something else, or save the run", Do: func(int) view.Command { return f.writeMenu(s) }},
		{Keys: "o", Help: "other orders of near-equal worth", Do: func(int) view.Command { return f.alternatives() }},
		{Keys: ":", Help: "the order command for these settings", Do: func(int) view.Command { return f.showCommand() }},
	}
}

// Update takes the messages of its own work and dialogs, and keeps unsaved pins as they change.
func (f *Files) Update(s view.State, msg tea.Msg) view.Command {
	switch msg := msg.(type) {
	case view.Refresh:
		if !s.Plan.Pins.Equal(f.remembered) {
			return f.remember(s.Plan.Pins)
		}
	case saveRun:
		return f.saveRun(s, msg.path)
	case confirmed:
		f.leaving = msg.leaving
		return f.write(msg.outputs, true)
	case refused:
		return f.confirm(msg)
	case written:
		return f.finishWriting(s, msg)
	case Leave:
		return f.leave(s)
	case saveAndLeave:
		f.leaving = true
		return f.write(f.pinsOutput(s), false)
	case discard:
		f.keeper.setUnsaved(nil)
		return f.storeMemory()
	}
	return nil
}
