// Package samples holds the suites that are built into frontload.
package samples

import (
	"embed"
	"fmt"
	"strings"

	"frontload/model"
	"frontload/model/format"
)

//go:embed *.json
var files embed.FS

// A Sample names a built-in suite, and says in one line what it is.
type Sample struct{ Name, About string }

// All lists the samples.
var All = []Sample{
	{"classroom", "Ten made-up tests, A to J, on which greedy is fooled and an order fits on a line"},
	{"paper", "The four tests of Conrad, Roos and Kapfhammer's Figure 3"},
	{"greedy-fooling", "Their Figure 1, on which the greedy choice is wrong"},
	{"go-json", "The tests of Go's encoding/json (the Go Authors, BSD-3-Clause)"},
	{"go-stdlib", "Tests from across Go's standard library (the Go Authors, BSD-3-Clause)"},
}

// Default is the sample that the explorer opens when it has no other suite.
const Default = "go-json"

// Load returns the sample of that name.
func Load(name string) (*model.Suite, error) {
	text, err := files.ReadFile(strings.ToLower(name) + ".json")
	if err != nil {
		var names []string
		for _, s := range All {
			names = append(names, s.Name)
		}
		return nil, fmt.Errorf("no sample is called %q; choose from %s", name, strings.Join(names, ", "))
	}
	return format.ParseSuite("sample:"+name, text)
}
