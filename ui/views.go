package ui

import (
	"frontload/ui/view"
	"frontload/ui/view/code"
	"frontload/ui/view/compare"
	"frontload/ui/view/population"
	"frontload/ui/view/run"
	"frontload/ui/view/search"
	"frontload/ui/view/tests"
	"frontload/ui/view/tune"
	"frontload/ui/widget"
)

// newTabs is the table of views. A new view is a package below ui/view, and a row here.
func newTabs() []*tab {
	return []*tab{
		{key: "1", title: "Search", view: search.New(), steers: true},
		{key: "2", title: "Tests", view: tests.New()},
		{key: "3", title: "Inside", view: population.New(), steers: true, inspects: true},
		{key: "4", title: "Compare", view: compare.New()},
		{key: "5", title: "Tune", view: tune.New()},
		{key: "6", title: "Code", view: code.New()},
		{key: "7", title: "Run", view: run.New()},
	}
}

// A tab is a view and how it is shown.
type tab struct {
	key, title string
	view       view.View
	// steers puts the live search's keys in the footer. inspects has snapshots show the algorithm's inner state.
	steers, inspects bool

	layout widget.Layout
}
