package files

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/model"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// An output is a file to write in the background.
type output struct {
	path string
	kind kind
	// write says in words what it wrote.
	write func(ctx context.Context) (what string, err error)
	// pins is set for the pins file.
	pins *model.Pins
}

// A job is a request to write files. As a message, it starts the write.
type job struct {
	// outputs is asked again after a question or a merge, which may have changed the state.
	outputs func(s view.State) []output
	// usesPins says that the outputs must agree with the pins file.
	usesPins bool
	// replace is the person's leave to write over any file, and leave says to quit afterwards.
	replace, leave bool
	// merged says that edits of the pins file were taken up first.
	merged bool
}

// The messages that end a write, besides edited.
type (
	// refused says that nothing was written, and why each file must not be replaced unasked.
	refused struct {
		job     job
		reasons []string
	}
	written struct {
		job            job
		what, failures []string
		pins           *model.Pins
	}
)

// oneWrite makes writes take turns.
var oneWrite sync.Mutex

func (f *Files) write(s view.State, j job) view.Command {
	outputs, paths, recovery := j.outputs(s), f.paths, f.recovery
	f.writing++
	work := view.Go(func(ctx context.Context) tea.Msg {
		oneWrite.Lock()
		defer oneWrite.Unlock()
		var reasons []string
		if j.usesPins {
			pins, changed, err := editedPins(paths.Pins, paths.Stored)
			if changed {
				return edited{j, pins}
			}
			if err != nil && slices.ContainsFunc(outputs, func(o output) bool { return o.pins != nil }) {
				reasons = append(reasons, "The pins file cannot be read, so it cannot be merged: "+err.Error()+".")
			}
		}
		for _, o := range outputs {
			reason := recovery.objection(o)
			if reason != "" {
				reasons = append(reasons, reason)
			}
		}
		if len(reasons) > 0 && !j.replace {
			return refused{j, reasons}
		}
		return writeAll(ctx, j, outputs, recovery)
	})
	work.Awaited = true
	return view.Batch{view.Tell("Writing…"), work}
}

func writeAll(ctx context.Context, j job, outputs []output, recovery *recoveryStore) written {
	done := written{job: j}
	for _, o := range outputs {
		what, err := o.write(ctx)
		if err != nil {
			done.failures = append(done.failures, err.Error())
			continue
		}
		recovery.wrote(o)
		done.what = append(done.what, what)
		if o.pins != nil {
			done.pins = o.pins
		}
	}
	return done
}

// ended notes that a write is over, and returns its job with any wish to quit that came meanwhile.
func (f *Files) ended(j job) job {
	f.writing--
	j.leave = j.leave || f.leaving
	f.leaving = false
	return j
}

// ask puts a question in place of the word that a write is under way.
func ask(question *widget.Menu) view.Command {
	return view.Batch{view.Tell(""), view.Open{Dialog: question}}
}

func confirm(j job, reasons []string) view.Command {
	j.replace = true
	return ask(&widget.Menu{
		Title: "Replace?", Selected: 1, Text: strings.Join(reasons, " "),
		Choices: []widget.Choice{
			{Keys: "y", Label: "yes, replace it", Then: view.Notify{Msg: j}},
			{Keys: "n", Label: "no, write nothing (W takes another name)"},
		},
	})
}

func (f *Files) finishWriting(w written) view.Command {
	j := f.ended(w.job)
	if w.pins != nil {
		f.paths.Stored, f.saved = *w.pins, *w.pins
	}
	done := view.Batch{f.remember()}
	if len(w.failures) > 0 {
		return append(done, view.Warn("write failed: "+strings.Join(w.failures, "; ")))
	}
	news := "Wrote " + cmp.Or(strings.Join(w.what, " and "), "nothing")
	if j.merged {
		news += ", with the edits made to the pins file meanwhile"
	}
	done = append(done, view.Tell(news))
	if j.leave {
		done = append(done, view.Notify{Msg: Leave{}})
	}
	return done
}
