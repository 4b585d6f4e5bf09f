package format

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func folderName(folder string) string {
	absolute, _ := filepath.Abs(folder)
	return filepath.Base(cmp.Or(absolute, folder))
}

// readFolder reads the suite file in a folder, or else every report under it.
func (d *draft) readFolder(ctx context.Context, progress func(float64)) error {
	if _, err := os.Stat(filepath.Join(d.path, SuiteFile)); err == nil {
		d.path = filepath.Join(d.path, SuiteFile)
		return withInput(ctx, d.path, progress, d.readFile)
	}
	files, err := listFolder(d.path)
	if err != nil {
		return err
	}
	reports, err := readReports(ctx, d.path, files, func(*source) bool { return true }, progress)
	if err != nil {
		return err
	}
	if len(reports) == 0 {
		err = errors.New("no coverage.py, LCOV, JaCoCo or Cobertura reports in this folder")
	} else {
		d.Name, err = folderName(d.path), d.addReports(reports)
	}
	return place{path: d.path}.wrap(err)
}

// listFolder returns the files under a folder, by name. It keeps out of hidden folders and node_modules.
func listFolder(folder string) (files []string, err error) {
	root := filepath.Clean(folder) + string(filepath.Separator) // so that a link to a folder is followed
	err = filepath.WalkDir(root, func(file string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return place{path: file}.wrap(err)
		case file == root:
		case e.IsDir() && (strings.HasPrefix(e.Name(), ".") || e.Name() == "node_modules"):
			return filepath.SkipDir
		case slices.Contains([]string{".html", ".css", ".js", ".png", ".gif"}, filepath.Ext(file)): // pages for people
		default:
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
				files = append(files, file)
			}
		}
		return nil
	})
	return files, err
}

// readReports reads those of a folder's files that are wanted reports, on all cores.
func readReports(ctx context.Context, folder string, files []string, wanted func(*source) bool, progress func(float64)) ([]*report, error) {
	reports, errs := make([]*report, len(files)), make([]error, len(files))
	var (
		group  errgroup.Group
		done   atomic.Int64
		failed atomic.Bool
	)
	group.SetLimit(runtime.GOMAXPROCS(0))
	// Files start in order and none is cut short, so the first error is the same on any number of cores.
	for i := 0; i < len(files) && !failed.Load() && ctx.Err() == nil; i++ {
		group.Go(func() error {
			errs[i] = withInput(ctx, files[i], nil, func(in *source) (err error) {
				if read := readerFor(in).report; read != nil && wanted(in) {
					in.id = reportID(folder, in.path)
					reports[i], err = read(in)
				}
				return err
			})
			if errs[i] != nil {
				failed.Store(true)
			} else if progress != nil {
				progress(float64(done.Add(1)) / float64(len(files)))
			}
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err(), cmp.Or(errs...)); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(reports, func(r *report) bool { return r == nil }), nil
}

// reportID names a test after its report's path in a folder: a/b.info and a/b/lcov.info both give a/b.
func reportID(folder, file string) string {
	relative, _ := filepath.Rel(folder, file) // the file was found under the folder
	id := filepath.ToSlash(relative)
	for _, suffix := range []string{".junit.xml", ".jacoco.xml", ".cobertura.xml", ".xml", ".info", ".lcov", ".coverage", ".sqlite", ".dat"} {
		if stem, ok := cutSuffix(id, suffix); ok {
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
