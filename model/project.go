package model

// A Project records how a suite was collected, so that it can be run the same way.
type Project struct {
	// Runner is "go" or "pytest".
	Runner string `json:"runner"`
	// Commit is the revision that the suite's line numbers refer to.
	Commit string `json:"commit,omitempty"`
}
