package files

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"frontload/model"
	"frontload/model/format"
)

const memoryVersion = 1

// A memory is what the explorer keeps about one suite between starts, in the user's cache folder.
type memory struct {
	Version int `json:"version"`
	// Unsaved holds the pins for as long as they differ from the pins file.
	Unsaved *format.Pins `json:"unsaved,omitempty"`
	// Written holds the digest of each file that the explorer has written, by absolute path.
	Written map[string]string `json:"written,omitempty"`
}

// A keeper holds a memory and stores it. Any goroutine may use it.
type keeper struct {
	path string
	// mu guards memory, and storing is held for as long as the disk takes.
	mu, storing sync.Mutex
	memory      memory
}

func digest(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// openKeeper reads the memory of a suite and its pins file. After an error the keeper works, but stores nothing.
func openKeeper(suitePath, pinsPath string) (*keeper, error) {
	k := &keeper{memory: memory{Version: memoryVersion}}
	cache, err := format.CacheDir()
	if err != nil {
		return k, fmt.Errorf("unsaved pins cannot be kept: %w", err)
	}
	path := filepath.Join(cache, "explorer-"+digest([]byte(absolute(suitePath) + "\x00" + absolute(pinsPath)))[:24]+".json")
	if err := format.ReadJSON(path, "recovery file", memoryVersion, &k.memory); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return k, err
	}
	k.path = path
	return k, nil
}

// setUnsaved notes the pins to offer back, or none if pins is nil.
func (k *keeper) setUnsaved(pins *model.Pins) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.memory.Unsaved = nil; pins != nil {
		k.memory.Unsaved = new(format.NewPins(*pins))
	}
}

// wrote notes that the file at path is the explorer's own.
func (k *keeper) wrote(path string) {
	if text, ok := contents(path); ok {
		k.mu.Lock()
		defer k.mu.Unlock()
		written := map[string]string{}
		maps.Copy(written, k.memory.Written)
		written[absolute(path)] = digest(text)
		k.memory.Written = written
	}
}

// foreign reports whether there is a file at path that is not as the explorer wrote it.
func (k *keeper) foreign(path string) bool {
	text, exists := contents(path)
	k.mu.Lock()
	defer k.mu.Unlock()
	return exists && k.memory.Written[absolute(path)] != digest(text)
}

// contents returns what can be read of a regular file.
func contents(path string) (text []byte, exists bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	text, _ = os.ReadFile(path) // an unreadable file is nobody's that we know
	return text, true
}

// store writes the memory as it is now.
func (k *keeper) store() error {
	if k.path == "" {
		return nil
	}
	k.storing.Lock()
	defer k.storing.Unlock()
	k.mu.Lock()
	m := k.memory
	k.mu.Unlock()
	if err := os.MkdirAll(filepath.Dir(k.path), 0o700); err != nil {
		return err
	}
	return format.WriteJSON(k.path, m)
}
