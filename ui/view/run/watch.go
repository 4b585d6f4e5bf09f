package run

import (
	"context"
	"path"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/engine/project/watch"
	"frontload/model/format"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// A watcher is the view's side of a watch on the project's files.
type watcher struct {
	cancel context.CancelFunc
	// files is nil until the watch has begun.
	files *watch.Watcher
}

// watchNews says that a watch has begun, has failed, or has seen a burst of saves.
type watchNews struct {
	watcher *watcher
	began   *watch.Watcher
	err     error
	saved   []string
}

// setRunning tells the watch when files may be the tests' own work. The watcher may be nil.
func (w *watcher) setRunning(running bool) {
	if w != nil && w.files != nil {
		w.files.SetRunning(running)
	}
}

func (v *View) toggleWatch(s view.State) view.Command {
	if v.watch != nil {
		v.watch.cancel()
		v.watch = nil
		return view.Tell("No longer watching.")
	}
	p, err := openProject(s, s.Suite)
	if err != nil {
		return view.Fail(err)
	}
	stopped, stop := context.WithCancel(context.Background())
	w := &watcher{cancel: stop}
	v.watch = w
	return view.Work{OpenEnded: true, Do: func(ctx context.Context, send func(tea.Msg)) {
		files, err := p.Watch()
		send(watchNews{watcher: w, began: files, err: err})
		if err != nil {
			return
		}
		defer files.Close()
		for {
			select {
			case saved := <-files.Saves():
				send(watchNews{watcher: w, saved: saved})
			case <-stopped.Done():
				return
			case <-ctx.Done():
				return
			}
		}
	}}
}

func (v *View) hearWatcher(s view.State, n watchNews) view.Command {
	switch {
	case n.watcher != v.watch:
		return nil
	case n.err != nil:
		v.watch = nil
		return view.Fail(n.err)
	case n.began != nil:
		v.watch.files = n.began
		v.watch.setRunning(v.running())
		if v.session == nil {
			return v.start(s, request{cause: "all tests"})
		}
		return nil
	}
	saved := slices.DeleteFunc(n.saved, isOwnFile)
	if len(saved) == 0 {
		return nil
	}
	cause := path.Base(saved[0]) + " was saved"
	if len(saved) > 1 {
		cause = theme.Plural(len(saved), "file") + " were saved"
	}
	return v.start(s, request{cause: cause, changed: true})
}

// isOwnFile reports whether a path is one that the explorer writes: the pins, the order, a saved run or figures.
func isOwnFile(file string) bool {
	return strings.HasPrefix(file, "frontload-") && file != format.SuiteFile
}
