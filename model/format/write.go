package format

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"frontload/model/format/internal/input"
)

// WriteFile replaces the file at path with what write writes, all at once: on any failure the
// old file stays whole. It keeps that file's permissions and follows symbolic links.
// A device or a pipe is written to directly.
func WriteFile(path string, write func(io.Writer) error) error {
	return input.Place{Path: path}.Wrap(writeFile(path, write))
}

func writeFile(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return replace(path, nil, write)
	}
	if err != nil {
		return err
	}
	// The shell may have sent a stream to a file, which must not be swapped from under it.
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		info, err := stream.Stat()
		if err == nil && os.SameFile(old, info) {
			return buffered(stream, write)
		}
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0) // which also refuses a read-only file
	if err != nil {
		return err
	}
	if !old.Mode().IsRegular() {
		return cmp.Or(buffered(f, write), f.Close())
	}
	if err := f.Close(); err != nil {
		return err
	}
	return replace(path, old, write)
}

// replace writes a new file beside the one that path leads to, and renames it. old is nil if there is none.
func replace(path string, old fs.FileInfo, write func(io.Writer) error) error {
	path = followLinks(path)
	folder, _ := filepath.Split(path)
	f, err := os.OpenFile(folder+".frontload-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name()) //nolint:errcheck // it is gone if all went well
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	if err := cmp.Or(buffered(f, write), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

// followLinks follows symbolic links one by one, since the last may lead to a file that does not exist yet.
func followLinks(path string) string {
	for {
		target, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(path)
			target = folder + target
		}
		path = target
	}
}

func buffered(f *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 64<<10)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}
