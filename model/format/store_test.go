package format

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
)

type tally struct {
	Count int `json:"count,omitempty"`
}

func newStore(t *testing.T) (store Store[tally], path string) {
	t.Helper()
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	store = Store[tally]{Prefix: "explorer-", Key: []string{"a", "b"}, Version: 2}
	path, err := store.Path()
	equal(t, err, nil)
	return store, path
}

func TestStoreLosesNoUpdate(t *testing.T) {
	store, _ := newStore(t)
	equal(t, store.Update(func(*tally) {}), nil)
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() { equal(t, store.Update(func(v *tally) { v.Count++ }), nil) })
	}
	writers.Wait()
	got, err := store.Load()
	equal(t, err, nil)
	equal(t, got, tally{8})
}

func TestStoreVersions(t *testing.T) {
	store, path := newStore(t)
	equal(t, filepath.Base(path), "explorer-59b271ae1bbcb1d31d419298.json") // as the first release named it
	writeAt(t, path, `{"version": 1, "count": 3, "gone": true}`)
	got, err := store.Load()
	equal(t, err, nil)
	equal(t, got, tally{3})

	for text, want := range map[string]string{`{"version": 3}`: "version 3, from a newer frontload", `{"count`: "safe to delete"} {
		writeAt(t, path, text)
		refused(t, store.Update(func(v *tally) { v.Count++ }), want)
		kept, _ := os.ReadFile(path)
		equal(t, string(kept), text)
	}
}
