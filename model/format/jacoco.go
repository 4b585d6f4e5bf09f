package format

import "path"

func isJaCoCo(in *source) bool { return rootIs(in, "report") }

// readJaCoCo reads JaCoCo's XML. A line is covered if any of its instructions is.
func readJaCoCo(in *source) (*report, error) {
	r := &report{
		format: "JaCoCo",
		advice: "give a folder with a report for each test: java -jar jacococli.jar report TEST.exec --classfiles classes --xml cov/TEST.xml",
	}
	var folder, file string
	return readXMLCoverage(in, r, func(e *element, rec *record) error {
		switch string(e.name) {
		case "line":
			return rec.coverIfHit(file, e.raw("nr"), e.raw("ci"))
		case "sourcefile":
			file = path.Join(folder, e.attr("name"))
		case "package":
			folder = e.attr("name")
		case "sessioninfo":
			r.alias = e.attr("id")
		}
		return nil
	})
}
