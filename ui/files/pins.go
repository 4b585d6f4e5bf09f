package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"frontload/model"
	"frontload/model/format"
	"frontload/ui/view"
	"frontload/ui/widget"
)

// The messages about a pins file that has changed since the explorer read or wrote it.
type (
	// edited says that nothing was written, because the file now holds other pins.
	edited struct {
		job  job
		pins model.Pins
	}
	// reconciled says to take up merged in place of the explorer's pins, and then to write.
	reconciled struct {
		edited
		merged model.Pins
	}
)

// pinsOutput returns the pins file, if it is out of date.
func (f *Files) pinsOutput(pins model.Pins) []output {
	path := f.paths.Pins
	if pins.Equal(f.paths.Stored) && pins.Equal(f.saved) {
		return nil
	}
	return []output{{path: path, pins: &pins, write: func(context.Context) (string, error) {
		return filepath.Base(path), format.WritePins(path, pins)
	}}}
}

// editedPins returns what the pins file holds, and whether that is no longer what is stored.
// A file that is gone has no edits to keep.
func editedPins(path string, stored model.Pins) (pins model.Pins, changed bool, err error) {
	pins, err = format.ReadPins(path)
	if errors.Is(err, fs.ErrNotExist) {
		return pins, false, nil
	}
	return pins, err == nil && !pins.Equal(stored), err
}

// reconcile merges edits of the pins file with the explorer's own, and asks only if they clash.
func (f *Files) reconcile(s view.State, e edited) view.Command {
	own := s.Plan.Pins
	choice := func(preferred, other model.Pins) (view.Command, []string) {
		merged, clashes := mergePins(f.paths.Stored, preferred, other)
		if _, _, err := merged.Resolve(s.Suite); err != nil {
			merged, clashes = preferred, append(clashes, err.Error())
		}
		return view.Notify{Msg: reconciled{e, merged}}, clashes
	}
	mine, clashes := choice(own, e.pins)
	if len(clashes) == 0 {
		return mine
	}
	theirs, _ := choice(e.pins, own)
	const most = 5
	if len(clashes) > most {
		clashes = append(clashes[:most], "and more")
	}
	return ask(&widget.Menu{
		Title: "The pins clash", Selected: 2,
		Text: fmt.Sprintf("%s was edited meanwhile, and differs from your changes here: %s.",
			f.paths.Pins, strings.Join(clashes, "; ")),
		Choices: []widget.Choice{
			{Keys: "m", Label: "mine win", Then: mine},
			{Keys: "f", Label: "the file's win", Then: theirs},
			{Keys: "n", Label: "write nothing"},
		},
	})
}

// takeUp makes merged pins the explorer's, and writes again, so that the order written obeys them.
func (f *Files) takeUp(s view.State, r reconciled) view.Command {
	if _, _, err := r.merged.Resolve(s.Suite); err != nil {
		return view.Warn(fmt.Sprintf("nothing was written: in %s, %v", f.paths.Pins, err))
	}
	f.paths.Stored, f.saved = r.pins, r.pins
	r.job.merged = true
	note := "merged the edits of " + filepath.Base(f.paths.Pins)
	return view.Batch{view.Repin{Pins: r.merged, Note: note}, view.Notify{Msg: r.job}}
}
