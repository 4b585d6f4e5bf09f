package project

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"frontload/model"
	"frontload/model/format"
)

const memoryVersion = 1

// A memory is what one machine keeps of a project between runs. It lives in the user's
// cache, and not in the project.
type memory struct {
	Version int `json:"version"`
	// Failed lists the tests that failed when they last ran.
	Failed []string `json:"failed,omitempty"`
	// Order is the result of the last search, and Search a hash of all that went into it.
	Search []byte      `json:"search,omitempty"`
	Order  model.Order `json:"order,omitempty"`
}

func memoryPath(dir string) (string, error) {
	dir, err := resolve(dir)
	if err != nil {
		return "", err
	}
	cache, err := format.CacheDir()
	return filepath.Join(cache, fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(dir)))), err
}

func recall(dir string) (m memory, err error) {
	path, err := memoryPath(dir)
	if _, absent := os.Stat(path); err != nil || absent != nil {
		return m, nil // nothing can have been saved there
	}
	if err := format.ReadJSON(path, "record of past runs", memoryVersion, &m); err != nil {
		return m, fmt.Errorf("%w; it is safe to delete", err)
	}
	return m, nil
}

func (m memory) save(dir string) error {
	path, err := memoryPath(dir)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if m.Version = memoryVersion; err == nil {
		err = format.WriteJSON(path, m)
	}
	return err
}

// remember records whether tests failed. Those that did not run keep their record.
func remember(dir string, outcomes map[string]bool) error {
	m, err := recall(dir)
	if err != nil {
		return err
	}
	failed := map[string]bool{}
	for _, id := range m.Failed {
		failed[id] = true
	}
	maps.Copy(failed, outcomes)
	maps.DeleteFunc(failed, func(_ string, failed bool) bool { return !failed })
	if ids := slices.Sorted(maps.Keys(failed)); !slices.Equal(ids, m.Failed) {
		m.Failed = ids
		return m.save(dir)
	}
	return nil
}

// Cached returns the order that search gives. It calls search only if the suite's tests, or
// the other inputs, differ from last time.
func Cached(dir string, s *model.Suite, inputs []any, search func() (model.Order, error)) (model.Order, error) {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(append(inputs, s.Tests)); err != nil {
		return nil, err
	}
	m, err := recall(dir)
	if err != nil {
		return nil, err
	}
	if slices.Equal(m.Search, hash.Sum(nil)) && m.Order.Whole(len(s.Tests)) {
		return m.Order, nil
	}
	if m.Order, err = search(); err == nil {
		m.Search = hash.Sum(nil)
		_ = m.save(dir) // it only costs the next run a search
	}
	return m.Order, err
}
