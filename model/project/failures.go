package project

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"frontload/model/format"
)

const failuresVersion = 1

// The failures file lists the tests that failed when they last ran. It is one
// machine's memory, so it lives in the user's cache and not in the project.
type failuresFile struct {
	Version int      `json:"version"`
	Failed  []string `json:"failed"`
}

// cacheDir returns frontload's folder in the user's cache.
func cacheDir() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "frontload"), err
}

func failuresPath(dir string) (string, error) {
	dir, err := resolve(dir)
	if err != nil {
		return "", err
	}
	cache, err := cacheDir()
	return filepath.Join(cache, fmt.Sprintf("failed-%.12x.json", sha256.Sum256([]byte(dir)))), err
}

func readFailures(dir string) (map[string]bool, error) {
	failed := map[string]bool{}
	path, err := failuresPath(dir)
	if _, absent := os.Stat(path); err != nil || absent != nil {
		return failed, nil // nothing can have been saved there
	}
	var file failuresFile
	if err := format.ReadJSON(path, "list of failed tests", failuresVersion, &file); err != nil {
		return nil, fmt.Errorf("%w; it is safe to delete", err)
	}
	for _, id := range file.Failed {
		failed[id] = true
	}
	return failed, nil
}

// remember records whether tests failed. Those that did not run keep their record.
func remember(dir string, outcomes map[string]bool) error {
	failed, err := readFailures(dir)
	if err != nil {
		return err
	}
	former := maps.Clone(failed)
	maps.Copy(failed, outcomes)
	maps.DeleteFunc(failed, func(_ string, failed bool) bool { return !failed })
	if maps.Equal(failed, former) {
		return nil
	}
	path, err := failuresPath(dir)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = format.WriteJSON(path, failuresFile{failuresVersion, slices.Sorted(maps.Keys(failed))})
	}
	return err
}
