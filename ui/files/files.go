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
	paths    Paths
	recovery *recoveryStore
	// abandoned lists the drafts that are still to be offered back, and trouble is why they cannot be read.
	abandoned []abandoned
	trouble   error
	// saved is what the person need not be asked about: the pins at the start, or as last written.
	// latest is the pins at the end of the run.
	saved, latest model.Pins
	// writing counts the writes under way. leaving says to quit if they succeed.
	writing int
	leaving bool
}

// Leave is the message that quits, after any write has ended and after asking about unsaved pins.
type Leave struct{}

// New reads what earlier starts left behind, so it belongs in the background. pins are those at the start.
func New(paths Paths, pins model.Pins) *Files {
	f := &Files{paths: paths, saved: pins, latest: pins, recovery: newRecoveryStore(paths)}
	f.abandoned, f.trouble = f.recovery.abandoned()
	return f
}

// Unsaved reports whether the pins differ from those that were read or last written.
func (f *Files) Unsaved() bool { return !f.latest.Equal(f.saved) }

// Keys returns the keys that write.
func (f *Files) Keys(s view.State) []view.Binding {
	return []view.Binding{
		{Keys: "w", Hint: "write", Help: "write the best order known, and the pins", Do: func(int) view.Command {
			return f.writeOrder(f.paths.Order, wholeOrder, bestKnown)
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
		pins := latestPins(s)
		if !pins.Equal(f.latest) {
			f.latest = pins
			return f.remember()
		}
	case job:
		return f.write(s, msg)
	case refused:
		return confirm(f.ended(msg.job), msg.reasons)
	case edited:
		msg.job = f.ended(msg.job)
		return f.reconcile(s, msg)
	case reconciled:
		return f.takeUp(s, msg)
	case written:
		return f.finishWriting(msg)
	case Leave:
		return f.leave()
	case settled:
		return f.settle(s)
	case discard:
		f.recovery.setDraft(nil)
		return f.store()
	}
	return nil
}
