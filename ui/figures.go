package ui

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	tea "github.com/charmbracelet/bubbletea"

	"frontload/model/format"
	"frontload/ui/view"
)

// saveFigures writes a view's figures in a folder that did not exist, so that nothing is replaced.
func saveFigures(name string, figures view.Figures) view.Command {
	if len(figures.Slides)+len(figures.Files) == 0 {
		return view.Warn("there is nothing to save yet")
	}
	work := view.Go(func(context.Context) tea.Msg {
		folder, err := newFolder("frontload-" + name)
		if err != nil {
			return view.Fail(err)
		}
		for file, slide := range figures.Slides {
			err = errors.Join(err, format.WriteFile(filepath.Join(folder, file+".svg"), slide.WriteSVG))
			if slide.HasData() {
				err = errors.Join(err, format.WriteFile(filepath.Join(folder, file+".csv"), slide.WriteCSV))
			}
		}
		for file, write := range figures.Files {
			err = errors.Join(err, format.WriteFile(filepath.Join(folder, file), write))
		}
		if err != nil {
			return view.Fail(err)
		}
		return view.Tell("Saved in " + folder + string(os.PathSeparator))
	})
	work.Awaited = true
	return work
}

// newFolder makes NAME or, if that exists, NAME-2, NAME-3 and so on.
func newFolder(name string) (string, error) {
	folder := name
	err := os.Mkdir(folder, 0o777)
	for i := 2; errors.Is(err, fs.ErrExist); i++ {
		folder = fmt.Sprint(name, "-", i)
		err = os.Mkdir(folder, 0o777)
	}
	return folder, err
}
