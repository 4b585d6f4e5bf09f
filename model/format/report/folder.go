package report

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"frontload/model/format/internal/input"
)

// List returns the files under a folder, by name. It keeps out of hidden folders and node_modules.
func List(folder string) (files []string, err error) {
	root := filepath.Clean(folder) + string(filepath.Separator) // so that a link to a folder is followed
	err = filepath.WalkDir(root, func(file string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return input.Place{Path: file}.Wrap(err)
		case file == root:
		case e.IsDir() && (strings.HasPrefix(e.Name(), ".") || e.Name() == "node_modules"):
			return filepath.SkipDir
		case slices.Contains([]string{".html", ".css", ".js", ".png", ".gif"}, filepath.Ext(file)): // pages for people
		default:
			info, err := os.Stat(file)
			if err == nil && info.Mode().IsRegular() {
				files = append(files, file)
			}
		}
		return nil
	})
	return files, err
}

// ReadFolder reads the reports under a folder that wanted accepts, and passes over other files.
// progress, unless it is nil, is told the fraction read so far, from any goroutine.
func ReadFolder(
	ctx context.Context, folder string, wanted func(*input.File) bool, progress func(float64),
) ([]*Report, error) {
	files, err := List(folder)
	if err != nil {
		return nil, err
	}
	return readFiles(ctx, files, progress, func(f *input.File) (*Report, error) {
		reader := readerFor(f)
		if reader == nil || !wanted(f) {
			return nil, nil
		}
		r, err := reader.read(f)
		if err != nil {
			return nil, err
		}
		r.id = reportID(folder, f.Path)
		return r, nil
	})
}

// readFiles reads files on all cores, and returns the results that are not nil, in the files' order.
func readFiles[T any](
	ctx context.Context, files []string, progress func(float64), read func(*input.File) (*T, error),
) ([]*T, error) {
	results, errs := make([]*T, len(files)), make([]error, len(files))
	var done atomic.Int64
	group, untilFailure := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	// Files start in order and none is cut short, so the first error is the same on any number of cores.
	for i := 0; i < len(files) && untilFailure.Err() == nil; i++ {
		group.Go(func() error {
			results[i], errs[i] = input.Read(ctx, files[i], nil, read)
			if errs[i] == nil && progress != nil {
				progress(float64(done.Add(1)) / float64(len(files)))
			}
			return errs[i]
		})
	}
	_ = group.Wait() // its error is the first in time, and not in order
	if err := cmp.Or(ctx.Err(), cmp.Or(errs...)); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(results, func(r *T) bool { return r == nil }), nil
}

var reportSuffixes = []string{
	".junit.xml", ".jacoco.xml", ".cobertura.xml", ".xml", ".info", ".lcov", ".coverage", ".sqlite", ".dat",
}

// reportID names a test after its report's path in a folder: a/b.info and a/b/lcov.info both give a/b.
func reportID(folder, file string) string {
	relative, _ := filepath.Rel(folder, file) // the file was found under the folder
	id := filepath.ToSlash(relative)
	for _, suffix := range reportSuffixes {
		if stem, ok := input.CutSuffix(id, suffix); ok {
			id = stem
			break
		}
	}
	parent, name := path.Split(id)
	switch strings.ToLower(name) {
	case "", "lcov", "coverage", "cobertura", "cobertura-coverage", "jacoco", "jacocotestreport", "report", "junit":
		return strings.TrimSuffix(parent, "/")
	}
	return id
}
