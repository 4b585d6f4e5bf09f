package changes

import "sort"

// A declaration is a function, or a statement outside any function. A change that no
// test's coverage shows is traced from the names that its declaration defines.
type declaration struct {
	kind  declarationKind
	lines span
	// header is the lines of a function's signature and decorators.
	header span
	names  []string
	// owner is the type or class that it is a part of, if any.
	owner string
	// class is the lines of the Python class that it starts or is a part of.
	class span
	// implicit says that it takes effect although nothing names it, as init and autouse fixtures do.
	implicit bool
	// cached says that a function's callers may get its result without running it.
	cached bool
	// lazy says that a function looks as if it does some of its work on the first call only.
	lazy bool
}

type declarationKind int

const (
	value declarationKind = iota // a constant, variable, type or class, or any other statement
	function
	importing
)

// outline returns the file's declarations, in order.
func (f *file) outline() []*declaration {
	switch {
	case f.outlined:
	case isGo(f.path):
		f.declarations = outlineGo(f.text)
	case isPython(f.path):
		f.declarations = outlinePython(f.text)
	}
	f.outlined = true
	return f.declarations
}

// longStrings returns the lines of each string that takes more than one.
func (f *file) longStrings() []span {
	if isGo(f.path) {
		return longGoStrings(f.text)
	}
	return longPythonStrings(f.text)
}

// declarationsIn returns the declarations that overlap some lines.
func (f *file) declarationsIn(s span) []*declaration {
	all := f.outline()
	first := sort.Search(len(all), func(i int) bool { return all[i].lines.to > s.from })
	end := first
	for end < len(all) && all[end].lines.overlaps(s) {
		end++
	}
	return all[first:end]
}
