package files

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"frontload/model/format"
)

// recoveryVersion is 2 since each explorer has a draft of its own, which may hold weights and patterns.
const recoveryVersion = 2

// A recoveryFile is what all explorers on one suite keep between starts, in the user's cache folder.
type recoveryFile struct {
	// Drafts holds unsaved pins by the id of their explorer. Those of version 1 go by "version-1".
	Drafts map[string]draft `json:"drafts,omitempty"`
	// Unsaved is where version 1 kept its one draft.
	Unsaved *format.Pins `json:"unsaved,omitempty"`
	// Written holds the fingerprint of each order that an explorer has written, by absolute path.
	Written map[string]string `json:"written,omitempty"`
}

// A draft is pins that were not saved.
type draft struct {
	Pins format.Pins `json:"pins"`
	// Base is what the pins file held then. It is nil if that is not known.
	Base *format.Pins `json:"base,omitempty"`
}

func (r *recoveryFile) migrate() {
	if r.Drafts == nil {
		r.Drafts = map[string]draft{}
	}
	if r.Written == nil {
		r.Written = map[string]string{}
	}
	if r.Unsaved != nil {
		r.Drafts["version-1"] = draft{Pins: *r.Unsaved}
		r.Unsaved = nil
	}
}

// A recoveryStore is one explorer's access to the recovery file. Any goroutine may use it.
type recoveryStore struct {
	file format.Store[recoveryFile]
	// id sorts by the time at which the explorer started.
	id string

	// mu guards what is waiting to be stored.
	mu      sync.Mutex
	draft   *draft
	dropped []string
	written map[string]string

	// storing is held for as long as the disk takes, and guards the rest.
	storing sync.Mutex
	// alive is held while there is a draft. The system lets go of it however the explorer ends,
	// which tells others that the draft is abandoned.
	alive  *flock.Flock
	closed bool
}

func newRecoveryStore(paths Paths) *recoveryStore {
	r := &recoveryStore{
		file: format.Store[recoveryFile]{
			Prefix: "explorer-", Key: []string{absolute(paths.Suite), absolute(paths.Pins)}, Version: recoveryVersion,
		},
		id:      fmt.Sprint(time.Now().UnixNano(), "-", rand.Text()[:8]),
		written: map[string]string{},
	}
	r.alive = lockOf(r.id)
	return r
}

func lockOf(id string) *flock.Flock {
	cache, _ := format.CacheDir() // without one, the store reports the error
	return flock.New(filepath.Join(cache, "explorer-"+filepath.Base(id)+".lock"))
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// An abandoned draft is one whose explorer has ended.
type abandoned struct {
	id string
	draft
}

// abandoned lists the drafts to offer back, oldest first.
func (r *recoveryStore) abandoned() ([]abandoned, error) {
	stored, err := r.file.Load()
	stored.migrate()
	var found []abandoned
	for _, id := range slices.Sorted(maps.Keys(stored.Drafts)) {
		lock := lockOf(id)
		free, err := lock.TryLock()
		// Where locks do not work, it is safer to offer a draft that is in use than to hide one that is not.
		if free || err != nil {
			found = append(found, abandoned{id, stored.Drafts[id]})
			release(lock)
		}
	}
	return found, err
}

// release lets go of a lock and removes its file. If that fails, an empty file stays in the cache.
func release(lock *flock.Flock) {
	if lock.Locked() {
		_ = lock.Unlock()
		_ = os.Remove(lock.Path())
	}
}

// setDraft notes the pins to offer back, or none if d is nil.
func (r *recoveryStore) setDraft(d *draft) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.draft = d
}

// drop notes that an abandoned draft is no longer to be offered.
func (r *recoveryStore) drop(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dropped = append(r.dropped, id)
}

// store writes what has been noted, and leaves other explorers' drafts as they are.
func (r *recoveryStore) store() error {
	r.storing.Lock()
	defer r.storing.Unlock()
	r.mu.Lock()
	own, dropped, written := r.draft, slices.Clone(r.dropped), maps.Clone(r.written)
	r.mu.Unlock()

	var lockErr error
	err := r.file.Update(func(stored *recoveryFile) {
		stored.migrate()
		maps.Copy(stored.Written, written)
		for _, id := range append(dropped, r.id) {
			delete(stored.Drafts, id)
		}
		if own == nil {
			return
		}
		stored.Drafts[r.id] = *own
		if !r.closed {
			_, lockErr = r.alive.TryLock()
		}
	})
	return errors.Join(err, lockErr)
}

// close marks the draft, if there is one, as abandoned.
func (r *recoveryStore) close() {
	r.storing.Lock()
	defer r.storing.Unlock()
	r.closed = true
	release(r.alive)
}

// A kind is what an order file or a saved run holds. It starts a fingerprint.
type kind string

const (
	wholeOrder  kind = ""
	partOfOrder kind = "part:"
	savedRun    kind = "run:"
)

// digestOf returns the digest of a regular file, and whether there is one.
func digestOf(path string) (digest string, exists bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	text, _ := os.ReadFile(path) // an unreadable file matches no fingerprint
	return fmt.Sprintf("%x", sha256.Sum256(text)), true
}

// wrote notes that an output is the explorer's own.
func (r *recoveryStore) wrote(o output) {
	if digest, ok := digestOf(o.path); ok {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.written[absolute(o.path)] = string(o.kind) + digest
	}
}

// objection says why an output must not replace the file at its path unasked, or returns "".
// Only an order that an explorer wrote may go, and only for one of its kind: the next write gives it again.
func (r *recoveryStore) objection(o output) string {
	digest, exists := digestOf(o.path)
	if !exists || o.pins != nil {
		return ""
	}
	stored, _ := r.file.Load() // with no record, the person is asked
	r.mu.Lock()
	fingerprints := []string{r.written[absolute(o.path)], stored.Written[absolute(o.path)]}
	r.mu.Unlock()
	holds := func(k kind) bool { return slices.Contains(fingerprints, string(k)+digest) }
	switch {
	case holds(savedRun):
		return o.path + " holds a run that was saved earlier."
	case holds(o.kind):
		return ""
	case holds(wholeOrder):
		return o.path + " holds a whole order, and this is not one."
	}
	return o.path + " already exists, and holds something else."
}
