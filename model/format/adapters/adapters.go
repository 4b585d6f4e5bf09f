// Package adapters holds the files that make other test runners honour an order file.
//
// Each reads the file that FRONTLOAD_ORDER names, and leaves the order alone if that is not set.
// It runs unlisted tests first and ignores ids that name no test, so that it never drops one.
package adapters

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed files/*.*
var files embed.FS

// An adapter is the file for one runner. Its first lines say how to use it.
type adapter struct{ runner, file string }

var all = []adapter{
	{"jest", "frontload-jest.cjs"},
	{"vitest", "frontload-vitest.mjs"},
	{"junit5", "FrontloadOrder.java"},
	{"ctest", "frontload.cmake"},
	{"pytest", "frontload_order.py"},
}

// Runners returns the runners' names.
func Runners() (names []string) {
	for _, a := range all {
		names = append(names, a.runner)
	}
	return names
}

// Text returns the adapter for a runner, named in any letter case. "JUnit 5" and "junit" are junit5.
func Text(runner string) ([]byte, error) {
	name := strings.NewReplacer(" ", "", "-", "").Replace(strings.ToLower(runner))
	for _, a := range all {
		if name == a.runner || name+"5" == a.runner {
			return files.ReadFile("files/" + a.file)
		}
	}
	return nil, fmt.Errorf("no adapter for %q; choose from %s", runner, strings.Join(Runners(), ", "))
}
