package model

// A Project records how a suite was collected, so that it can be run the same way.
// Paths use slashes and are relative to the folder that holds the suite.
type Project struct {
	// Runner is "go" or "pytest".
	Runner string `json:"runner"`
	// Targets are the packages or paths that were asked for, and Flags go to the runner.
	Targets []string `json:"targets,omitempty"`
	Flags   []string `json:"flags,omitempty"`
	// Commit is the revision that was checked out.
	Commit string `json:"commit,omitempty"`
	// Files holds a short hash of every line of the files that the suite mentions. Line
	// numbers refer to that text, whether or not it was ever committed.
	Files map[string][]byte `json:"files,omitempty"`
	// Sources says where tests are defined: by file, then by id, the first and last line.
	Sources map[string]map[string][2]int32 `json:"sources,omitempty"`
	// Needs lists, for a test, those that must run before it for it to pass.
	Needs map[string][]string `json:"needs,omitempty"`
	// BrokenBy lists, for a test, those that make it fail by running before it.
	BrokenBy map[string][]string `json:"broken_by,omitempty"`
	// Groups lists tests that share a costly set-up, which is repeated if they are parted.
	Groups [][]string `json:"groups,omitempty"`
}
