package report

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"frontload/model/format"
	"frontload/ui/chart"
)

// A Sheet is the slides about one suite, by the last part of their files' names.
type Sheet struct {
	Suite  string
	Slides map[string]chart.Slide
}

// stem returns the suite's name, fit for a file's.
func (s Sheet) stem() string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			return r
		}
		return '_'
	}, s.Suite)
}

// Named returns the slides of some sheets by the names SUITE-NAME, which differ even in a folder that ignores case.
func Named(sheets ...Sheet) map[string]chart.Slide {
	slides := map[string]chart.Slide{}
	taken := map[string]bool{}
	for _, sheet := range sheets {
		stem := sheet.stem()
		for taken[strings.ToLower(stem)] {
			stem += "_"
		}
		taken[strings.ToLower(stem)] = true
		for name, slide := range sheet.Slides {
			slides[stem+"-"+name] = slide
		}
	}
	return slides
}

// SaveSVG writes each slide to SUITE-NAME.svg in a folder, which it makes if need be.
func SaveSVG(folder string, sheets ...Sheet) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, slide := range Named(sheets...) {
		if err := format.WriteFile(filepath.Join(folder, name+".svg"), slide.WriteSVG); err != nil {
			return err
		}
	}
	return nil
}
