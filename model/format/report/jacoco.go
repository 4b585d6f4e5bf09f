package report

import (
	"path"

	"frontload/model/format/internal/input"
)

func isJaCoCo(f *input.File) bool { return rootIs(f, "report") }

// readJaCoCo reads JaCoCo's XML for one test. A line is covered if any of its instructions is.
func readJaCoCo(f *input.File) (*Report, error) {
	rec := &record{}
	c := &coverage{
		format: "JaCoCo",
		advice: "give a folder with a report for each test: " +
			"java -jar jacococli.jar report TEST.exec --classfiles classes --xml cov/TEST.xml",
		records: []*record{rec},
	}
	var folder, file string
	return &Report{path: f.Path, coverage: c}, walkXML(f, func(e *element) error {
		switch string(e.name) {
		case "line":
			return rec.coverIfHit(file, e.raw("nr"), e.raw("ci"))
		case "sourcefile":
			file = path.Join(folder, e.attr("name"))
		case "package":
			folder = e.attr("name")
		case "sessioninfo":
			c.alias = e.attr("id")
		}
		return nil
	})
}
