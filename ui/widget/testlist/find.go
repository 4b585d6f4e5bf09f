package testlist

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"frontload/engine/live"
	"frontload/ui/theme"
	"frontload/ui/view"
)

// matches are the tests that a filter lets through.
type matches struct {
	tests []bool
	// closest is where the cursor goes, or -1 for the first row.
	closest int32
	// The list's title is a count of the noun, and then the caption.
	noun, caption string
}

// A filter finds tests by what the person has typed. The zero value lets all through.
type filter struct {
	text  string
	found *matches
	// slow finds them in a large suite, where more than a look at the names would hold up the keys.
	slow *view.Memo[string, *matches]
}

func (f *filter) matches() *matches { return f.found }

// pending reports whether the matches are still those of an earlier text.
func (f *filter) pending() bool { return f.slow != nil }

func (f *filter) set(s view.State, text string) {
	if text == "" {
		*f = filter{}
		return
	}
	f.text = text
	found := byName(s, text, nil)
	switch {
	case regexp.QuoteMeta(text) == text && slices.Contains(found.tests, true):
		f.found, f.slow = found, nil
	case len(s.Lower) < live.Large:
		f.found = find(s, text)
	case f.slow == nil:
		f.slow = &view.Memo[string, *matches]{}
	}
}

func (f *filter) refresh(s view.State) view.Command {
	text := f.text
	switch {
	case f.slow == nil:
		return nil
	case f.slow.Has(text):
		f.found, f.slow = f.slow.Value(), nil
		return nil
	}
	return f.slow.Want(text, func(context.Context) *matches { return find(s, text) })
}

// find returns the tests whose ids hold the text, or match it as a regular expression. If there are none,
// or if the text starts with @, it returns the tests that cover a file whose path does.
func find(s view.State, text string) *matches {
	rest, filesOnly := strings.CutPrefix(text, "@")
	expression, _ := regexp.Compile("(?i)" + rest) // if it is none, it is only text
	named := byName(s, rest, expression)
	if !filesOnly && slices.Contains(named.tests, true) {
		return named
	}
	covering := byFile(s, rest, expression)
	if !filesOnly && !slices.Contains(covering.tests, true) {
		return named
	}
	return covering
}

func quoted(text string) string { return "“" + theme.Name(text, 24) + "”" }

func byName(s view.State, text string, expression *regexp.Regexp) *matches {
	m := &matches{tests: make([]bool, len(s.Lower)), closest: -1, noun: "match", caption: "of " + quoted(text)}
	text = strings.ToLower(text)
	for t, id := range s.Lower {
		m.tests[t] = strings.Contains(id, text) || expression != nil && expression.MatchString(id)
		if m.tests[t] && (id == text || m.closest < 0 && strings.HasSuffix(id, text)) {
			m.closest = int32(t)
		}
	}
	return m
}

func byFile(s view.State, text string, expression *regexp.Regexp) *matches {
	m := &matches{tests: make([]bool, len(s.Lower)), closest: -1, noun: "test", caption: "covering " + quoted(text)}
	text = strings.ToLower(text)
	inFile, files := make([]bool, len(s.Suite.Requirements)), map[string]bool{}
	for r, requirement := range s.Suite.Requirements {
		path := requirement.Place().Path
		if _, seen := files[path]; !seen {
			files[path] = strings.Contains(strings.ToLower(path), text) || expression != nil && expression.MatchString(path)
		}
		inFile[r] = files[path]
	}
	for t, test := range s.Suite.Tests {
		m.tests[t] = slices.ContainsFunc(test.Covers, func(r int32) bool { return inFile[r] })
	}
	return m
}

// Only lists some tests alone, until esc.
func (l *List) Only(s view.State, some view.ListTests) {
	m := &matches{tests: make([]bool, len(s.Lower)), closest: -1, noun: "test", caption: theme.Safe(some.Caption)}
	for _, t := range some.Tests {
		m.tests[t] = true
	}
	l.follow(s)
	l.filter = filter{found: m}
}

func (l *List) ask(s view.State) view.Command {
	l.filter = filter{}
	return view.Ask{
		Label: "Find a name, a pattern or @file",
		Typed: func(text string) view.Command {
			l.filter.set(s, text)
			return nil
		},
		Cancel: func() view.Command {
			l.filter = filter{}
			return nil
		},
	}
}
