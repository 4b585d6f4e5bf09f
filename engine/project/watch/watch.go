// Package watch tells when a person has saved some of a project's files.
//
// The system does not say who wrote a file. So while tests are running, only a source file that was
// there before, and now has other contents, counts as saved. While none are, any file does.
package watch

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quiet is how long the files must rest for a burst of writes to be over, and longestBurst
	// how long a burst may hold a run back.
	quiet        = 80 * time.Millisecond
	longestBurst = 2 * time.Second
	// settle is how long after a run its tests' last writes may still be on their way.
	settle = 30 * time.Millisecond
	// A source file that changes at about the same moment of this many runs in a row is the tests' own output.
	mostRestarts = 3
)

// A Watcher watches a folder and all below it. Goroutines may share it.
type Watcher struct {
	root     string
	isSource func(path string) bool
	system   *fsnotify.Watcher
	saves    chan []string
	done     chan struct{}

	mutex sync.Mutex
	// running says that tests are, and since is when that began or ended.
	running bool
	since   time.Time
	// began is when the latest run did.
	began time.Time
	files map[string]*file
}

// A file is what the watcher knows of one.
type file struct {
	// contents is a digest, or empty for a file that is gone or is no source.
	contents string
	// output says that tests write it.
	output bool
	// restarts counts the runs in a row in which it has changed at about the same moment, and moment is the latest.
	restarts int
	moment   time.Duration
}

// New starts to watch root. isSource tells, of a path relative to it and with slashes, whether it is
// code or data that tests depend on. Close the watcher.
func New(root string, isSource func(path string) bool) (*Watcher, error) {
	system, err := fsnotify.NewBufferedWatcher(1024)
	if err != nil {
		return nil, fmt.Errorf("cannot watch %s: %w", root, err)
	}
	w := &Watcher{
		root: root, isSource: isSource, system: system,
		saves: make(chan []string, 1), done: make(chan struct{}), files: map[string]*file{},
	}
	paths, err := w.addFolder(root)
	if err != nil {
		_ = system.Close() // it was never used
		return nil, fmt.Errorf("cannot watch %s: %w", root, err)
	}
	for _, path := range paths {
		w.files[path] = &file{contents: w.digest(path)}
	}
	go w.loop()
	return w, nil
}

// Saves gives the paths, relative to the root, that each burst of writes has changed. Bursts that
// nobody has taken yet are joined. The channel is closed by Close.
func (w *Watcher) Saves() <-chan []string { return w.saves }

// SetRunning says whether tests are running. Call it before each run starts, and after it has finished.
func (w *Watcher) SetRunning(running bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.running, w.since = running, time.Now()
	if running {
		w.began = w.since
	}
}

// Close ends the watch.
func (w *Watcher) Close() {
	_ = w.system.Close() // nothing can be done about a failure
	<-w.done
}

// ignored reports whether a file or folder belongs to an editor, to version control or to a tool.
func ignored(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{"__pycache__", "node_modules", "venv"}, name)
}

// addFolder watches a folder and those below it, and returns the files in them.
func (w *Watcher) addFolder(folder string) (paths []string, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // it has gone again, or cannot be read and so holds no source
		case !entry.IsDir():
			paths = append(paths, w.relative(path))
			return nil
		case path != w.root && ignored(entry.Name()):
			return filepath.SkipDir
		}
		if err := w.system.Add(path); err != nil && !os.IsNotExist(err) {
			return err
		}
		return nil
	})
	return paths, err
}

func (w *Watcher) relative(path string) string {
	rel, _ := filepath.Rel(w.root, path) // every event is below the root
	return filepath.ToSlash(rel)
}

// digest sums up the contents of a source file. Other files may be large, and are not read.
func (w *Watcher) digest(path string) string {
	if !w.isSource(path) || !w.isFile(path) {
		return ""
	}
	f, err := os.Open(filepath.Join(w.root, path))
	if err != nil {
		return ""
	}
	defer f.Close() //nolint:errcheck // it is only read
	hash := sha256.New()
	_, _ = io.Copy(hash, f) // a file that is still being written has another event coming
	return string(hash.Sum(nil))
}

func (w *Watcher) isFile(path string) bool {
	info, err := os.Stat(filepath.Join(w.root, path))
	return err == nil && info.Mode().IsRegular()
}

// loop gathers events into bursts. For each path, a burst notes whether tests were running at every write.
func (w *Watcher) loop() {
	defer close(w.done)
	defer close(w.saves)
	burst := map[string]bool{}
	var began time.Time
	var over <-chan time.Time
	for {
		select {
		case event, open := <-w.system.Events:
			if !open {
				return
			}
			if over == nil {
				began = time.Now()
			}
			mayBeSave := w.note(event, burst)
			if over == nil || mayBeSave && time.Since(began) < longestBurst {
				over = time.After(quiet)
			}
		case <-w.system.Errors: // only an overflow, which comes among many events
		case <-over:
			w.announce(w.saved(burst))
			clear(burst)
			over = nil
		}
	}
}

// note adds an event to a burst, and reports whether it may be a person's doing.
func (w *Watcher) note(event fsnotify.Event, burst map[string]bool) (mayBeSave bool) {
	if event.Op == fsnotify.Chmod || ignored(filepath.Base(event.Name)) {
		return false
	}
	w.mutex.Lock()
	duringRun := w.running || time.Since(w.since) < settle
	w.mutex.Unlock()
	paths := []string{w.relative(event.Name)}
	if event.Has(fsnotify.Create) {
		paths, _ = w.addFolder(event.Name) // a folder that cannot be watched now is missed
	}
	for _, path := range paths {
		allDuringRun, seen := burst[path]
		burst[path] = duringRun && (allDuringRun || !seen)
		mayBeSave = mayBeSave || !duringRun || w.isSource(path)
	}
	return mayBeSave
}

// saved returns the paths of a burst that a person has changed.
func (w *Watcher) saved(burst map[string]bool) (paths []string) {
	for _, path := range slices.Sorted(maps.Keys(burst)) {
		if w.update(path, burst[path]) {
			paths = append(paths, path)
		}
	}
	if len(paths) > 0 {
		for path, f := range w.files {
			if !burst[path] {
				f.restarts = 0
			}
		}
	}
	return paths
}

// update takes in the present state of a file, and reports whether a person has changed it.
func (w *Watcher) update(path string, duringRun bool) (saved bool) {
	f, existed := w.files[path]
	exists := w.isFile(path)
	if !existed && !exists {
		return false // a temporary file, or a folder
	}
	if !existed {
		f = &file{output: duringRun}
		w.files[path] = f
	}
	if !exists && !w.isSource(path) { // an editor may remove a source before it writes the new one
		delete(w.files, path)
	}
	before := f.contents
	f.contents = w.digest(path)
	switch {
	case w.isSource(path) && f.contents == before:
		return false
	case !duringRun:
		f.output = false
		return true
	}
	w.mutex.Lock()
	moment := time.Since(w.began)
	w.mutex.Unlock()
	if (moment - f.moment).Abs() > f.moment/4 {
		f.restarts = 0
	}
	f.restarts++
	f.moment = moment
	f.output = f.output || !w.isSource(path) || f.restarts >= mostRestarts
	return !f.output
}

func (w *Watcher) announce(paths []string) {
	if len(paths) == 0 {
		return
	}
	select {
	case earlier := <-w.saves:
		paths = slices.Compact(slices.Sorted(slices.Values(append(earlier, paths...))))
	default:
	}
	w.saves <- paths
}
