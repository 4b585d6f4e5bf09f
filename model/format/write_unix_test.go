//go:build unix

package format

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func writeNew(w io.Writer) error { return WriteOrder(w, []string{"new"}) }

func holds(t *testing.T, path, want string) {
	t.Helper()
	text, err := os.ReadFile(path)
	equal(t, err, nil)
	equal(t, string(text), want)
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	path := write(t, "order.txt", "old")
	err := WriteFile(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20))
		return errors.Join(err, errors.New("disk full"))
	})
	refused(t, err, "order.txt: disk full$")
	holds(t, path, "old")
	left, _ := os.ReadDir(filepath.Dir(path))
	equal(t, len(left), 1)
	refused(t, WriteFile(filepath.Join(filepath.Dir(path), "no", "file"), writeNew), "no/file: no such file")
	refused(t, WriteFile(filepath.Dir(path), writeNew), "is a directory")
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	path := write(t, "real", "old")
	folder := filepath.Dir(path)
	equal(t, os.Chmod(path, 0o640), nil)
	for _, target := range []string{"real", "not-yet"} {
		link := filepath.Join(folder, "link-to-"+target)
		equal(t, errors.Join(os.Symlink(target, link), WriteFile(link, writeNew)), nil)
		holds(t, filepath.Join(folder, target), "new\n")
	}
	info, err := os.Stat(path)
	equal(t, err, nil)
	equal(t, info.Mode().Perm(), 0o640)
}

func TestPipesAndDevices(t *testing.T) {
	equal(t, WriteFile(os.DevNull, writeNew), nil)
	r, w, err := os.Pipe()
	equal(t, err, nil)
	pipe := func(f *os.File) string { return fmt.Sprint("/dev/fd/", f.Fd()) }
	err = WriteFile(pipe(w), func(w io.Writer) error { return WriteOrder(w, []string{"a,1"}) })
	equal(t, errors.Join(err, w.Close()), nil)
	s, _ := load(t, pipe(r))
	equal(t, covers(s), "a:1")
	equal(t, r.Close(), nil)
}
