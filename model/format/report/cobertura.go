package report

import (
	"bytes"

	"frontload/model/format/internal/input"
)

// isCobertura also tells it from Clover's XML, which has the same root and often lies beside it.
func isCobertura(f *input.File) bool {
	return rootIs(f, "coverage") && !bytes.Contains(f.Head, []byte("<project"))
}

// readCobertura reads Cobertura's XML for one test, as coverage.py, gcovr, Istanbul and Coverlet also write it.
func readCobertura(f *input.File) (*Report, error) {
	rec := &record{}
	c := &coverage{
		format:  "Cobertura",
		advice:  "give a folder with a report for each test; for pytest, give the .coverage file from: " + pytestCommand,
		records: []*record{rec},
	}
	var file string
	return &Report{path: f.Path, coverage: c}, walkXML(f, func(e *element) error {
		switch string(e.name) {
		case "line":
			return rec.coverIfHit(file, e.raw("number"), e.raw("hits"))
		case "class":
			file = slashes(e.attr("filename"))
		}
		return nil
	})
}
