package gotest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A filter is a value of -run or -skip. Each of its alternatives has a pattern for each level of a test's name.
type filter [][]*regexp.Regexp

func parseFilter(text string) (filter, error) {
	if text == "" {
		return nil, nil
	}
	var f filter
	for _, alternative := range splitUnbracketed(text, '|') {
		var levels []*regexp.Regexp
		for _, level := range splitUnbracketed(alternative, '/') {
			pattern, err := regexp.Compile(strings.ReplaceAll(level, " ", "_")) // as testing spells names
			if err != nil {
				return nil, fmt.Errorf("go test's -run or -skip: %w", err)
			}
			levels = append(levels, pattern)
		}
		f = append(f, levels)
	}
	return f, nil
}

// splitUnbracketed splits a regular expression at each separator that is outside all brackets.
func splitUnbracketed(pattern string, separator byte) (parts []string) {
	start, depth, inClass := 0, 0, false
	for i := 0; i < len(pattern); i++ {
		c := pattern[i]
		switch {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case inClass:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == separator && depth == 0:
			parts = append(parts, pattern[start:i])
			start = i + 1
		}
	}
	return append(parts, pattern[start:])
}

// remainders returns, for each alternative that matches a name as far as both go, the rest of it.
// That is empty where the alternative matches the whole test, and otherwise starts with a slash.
func (f filter) remainders(name string) (rests []string) {
	levels := strings.Split(name, "/")
	for _, alternative := range f {
		matches, rest := true, ""
		for i, pattern := range alternative {
			if i < len(levels) {
				matches = matches && pattern.MatchString(levels[i])
			} else {
				rest += "/" + pattern.String()
			}
		}
		if matches {
			rests = append(rests, rest)
		}
	}
	return rests
}

// selects reports whether -run and -skip let a test, or any part of it, run.
func (f *flags) selects(name string) bool {
	if slices.Contains(f.skip.remainders(name), "") {
		return false
	}
	return f.run == nil || len(f.run.remainders(name)) > 0
}

// pattern returns the value of -test.run or -test.skip that matches the named tests, and of each
// only as much as within does, if that is not nil. Siblings share one alternative, because the
// testing package compiles every alternative again for every test.
func pattern(names []string, within filter) string {
	type family struct{ parents, rest string }
	var families []family
	members := map[family][]string{}
	for _, name := range names {
		levels := strings.Split(name, "/")
		parents := ""
		for _, level := range levels[:len(levels)-1] {
			parents += "^" + regexp.QuoteMeta(level) + "$/"
		}
		rests := []string{""}
		if within != nil {
			rests = within.remainders(name)
		}
		for _, rest := range rests {
			key := family{parents, rest}
			if members[key] == nil {
				families = append(families, key)
			}
			members[key] = append(members[key], regexp.QuoteMeta(levels[len(levels)-1]))
		}
	}
	if len(families) == 0 {
		return "^$"
	}
	var alternatives []string
	for _, key := range families {
		alternatives = append(alternatives, key.parents+"^("+strings.Join(members[key], "|")+")$"+key.rest)
	}
	return strings.Join(alternatives, "|")
}
