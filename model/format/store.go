package format

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// CacheDir returns frontload's folder in the user's cache. It may not exist yet.
func CacheDir() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "frontload"), err
}

// A Store keeps one value in the user's cache, as a JSON file with a version.
// Goroutines and processes may use the same store at once.
//
// T is a struct with no version field of its own. Keys of an older version that T lacks are ignored,
// so to migrate one, keep its field and empty it in Update.
type Store[T any] struct {
	// Prefix starts the file's name, and tells one kind of store from another.
	Prefix string
	// Key says what the value is about, such as a project's absolute path.
	Key []string
	// Version is the version that is written, and the newest that is read.
	Version int
}

// Path returns the store's file.
func (s Store[T]) Path() (string, error) {
	dir, err := CacheDir()
	digest := sha256.Sum256([]byte(strings.Join(s.Key, "\x00")))
	return filepath.Join(dir, fmt.Sprintf("%s%x.json", s.Prefix, digest[:12])), err
}

// Load returns the stored value, or the zero value if there is none.
func (s Store[T]) Load() (T, error) {
	var value, none T
	path, err := s.Path()
	if err != nil {
		return none, nil // without a cache folder, nothing was ever stored
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return none, nil
	}
	if err != nil {
		return none, err
	}
	version := versionOf(text)
	if version > float64(s.Version) {
		return none, fmt.Errorf("%s: this cache file is version %v, from a newer frontload", path, version)
	}
	if err := json.Unmarshal(text, &value); err != nil {
		return none, fmt.Errorf("%s: this cache file is damaged (%w); it is safe to delete", path, err)
	}
	return value, nil
}

// Update loads the value, lets change alter it, and stores it. It holds a lock meanwhile, so that
// no other update is lost. A file that cannot be loaded is left as it is.
func (s Store[T]) Update(change func(*T)) error {
	path, err := s.Path()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	unlock, err := lockedfile.MutexAt(path + ".lock").Lock()
	if err != nil {
		return err
	}
	defer unlock()

	value, err := s.Load()
	if err != nil {
		return err
	}
	change(&value)
	object, err := json.Marshal(value)
	if err != nil {
		return err
	}
	// The version goes first, where it is found without decoding the rest.
	fields := object[1:]
	if len(fields) > len("}") {
		object[0] = ','
		fields = object
	}
	return WriteFile(path, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "{\"version\":%d%s\n", s.Version, fields)
		return err
	})
}
