package runner

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
)

// A Scratch is a temporary folder. Should frontload crash or be killed while it is open, a small
// shell process, its guardian, ends all the process groups that Start made and removes the folder.
type Scratch struct {
	Dir string
	// guardian is the pipe to that process, and release ends it. Both are nil if it could not start.
	guardian io.Writer
	release  func()
}

// NewScratch makes a temporary folder. Close it.
func NewScratch() (*Scratch, error) {
	dir, err := os.MkdirTemp("", "frontload")
	if err != nil {
		return nil, err
	}
	s := &Scratch{Dir: dir}
	s.guardian, s.release = startGuardian(dir)
	if s.guardian != nil {
		guard.update(func() { guard.scratches[s] = true })
	}
	return s, nil
}

// Close removes the folder.
func (s *Scratch) Close() {
	_ = os.RemoveAll(s.Dir) // the system clears what a test has locked
	if s.guardian != nil {
		guard.update(func() { delete(guard.scratches, s) })
		s.release()
	}
}

// A registry keeps every guardian told of the process groups that are alive.
type registry struct {
	mutex     sync.Mutex
	groups    map[int]bool
	scratches map[*Scratch]bool
}

var guard = &registry{groups: map[int]bool{}, scratches: map[*Scratch]bool{}}

func (r *registry) addGroup(id int)    { r.update(func() { r.groups[id] = true }) }
func (r *registry) removeGroup(id int) { r.update(func() { delete(r.groups, id) }) }

// update makes a change, and sends each guardian one line with all the groups, as kill takes them.
func (r *registry) update(change func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	change()
	var line strings.Builder
	for id := range r.groups {
		fmt.Fprint(&line, " -", id)
	}
	for s := range r.scratches {
		fmt.Fprintln(s.guardian, line.String())
	}
}
