package watch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

type folder struct {
	*testing.T
	*Watcher
}

func (f folder) write(name, text string) {
	path := filepath.Join(f.root, name)
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
		f.Fatal("cannot write", path)
	}
}

// expect waits until just the named files have been announced. On a busy machine that may take several bursts.
func (f folder) expect(names ...string) {
	f.Helper()
	missing := map[string]bool{}
	for _, name := range names {
		missing[name] = true
	}
	for len(missing) > 0 {
		select {
		case saved := <-f.Saves():
			for _, name := range saved {
				if !strings.Contains(strings.Join(names, " "), name) {
					f.Errorf("%s counts as saved", name)
				}
				delete(missing, name)
			}
		case <-time.After(time.Minute):
			f.Fatalf("never heard of %v", missing)
		}
	}
}

func TestOnlyAPersonsSavesCount(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"a.go", "same.go", "old.log"} {
		folder{t, &Watcher{root: root}}.write(name, "0")
	}
	watcher, err := New(root, func(path string) bool { return strings.HasSuffix(path, ".go") })
	if err != nil {
		t.Fatal(err)
	}
	defer watcher.Close()
	f := folder{t, watcher}

	f.write(".a.go.swp", "1")
	f.write("same.go", "0")
	f.write("new/deep/data.txt", "1")
	f.write("a.go", "1")
	f.expect("a.go", "new/deep/data.txt")

	watcher.SetRunning(true)
	for _, version := range []string{"2", "3"} {
		f.write("old.log", version)
		f.write("generated.go", version)
		f.write("a.go", version)
		f.expect("a.go")
	}
}
