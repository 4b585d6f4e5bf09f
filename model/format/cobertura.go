package format

import (
	"bytes"
	"strings"
)

// isCobertura also tells it from Clover's XML, which has the same root and often lies beside it.
func isCobertura(in *source) bool {
	return rootIs(in, "coverage") && !bytes.Contains(in.head, []byte("<project"))
}

// readCobertura reads Cobertura's XML, as coverage.py, gcovr, Istanbul and Coverlet also write it.
func readCobertura(in *source) (*report, error) {
	r := &report{
		format: "Cobertura",
		advice: "give a folder with a report for each test; for pytest, give the .coverage file from: " + pytestCommand,
	}
	var file string
	return readXMLCoverage(in, r, func(e *element, rec *record) error {
		switch string(e.name) {
		case "line":
			return rec.coverIfHit(file, e.raw("number"), e.raw("hits"))
		case "class":
			file = strings.ReplaceAll(e.attr("filename"), `\`, "/")
		}
		return nil
	})
}
