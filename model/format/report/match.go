package report

import (
	"cmp"
	"slices"

	"frontload/model/format/internal/input"
)

// A match is the cases that make up one test. Its scheme is nil if the test has none.
type match struct {
	scheme *scheme
	cases  []int
}

// A matcher finds each test's cases.
type matcher struct {
	listing *input.Listing
	// aliases is nil if the tests' ids are exact. Otherwise a test may take the id that its cases have.
	aliases *Aliases
	cases   []*caseName
	claimed []bool
	matches []match
	// firstScheme is that of the first match, or nil while there is none.
	firstScheme *scheme
}

// matchCases tries every scheme in every spelling, the closest first.
func matchCases(l *input.Listing, aliases *Aliases, cases []*caseName, schemes []*scheme) (*matcher, error) {
	m := &matcher{
		listing: l,
		aliases: aliases,
		cases:   cases,
		claimed: make([]bool, len(cases)),
		matches: make([]match, len(l.Tests)),
	}
	for _, spelling := range spellings {
		for _, scheme := range schemes {
			if err := m.try(scheme, spelling); err != nil {
				return nil, err
			}
		}
	}
	return m, cmp.Or(m.try(byReport, exactSpelling), m.checkIDs())
}

// try matches the tests that are left under one scheme and spelling.
func (m *matcher) try(scheme *scheme, spelling spelling) error {
	anyLeft := slices.ContainsFunc(m.matches, func(m match) bool { return m.scheme == nil })
	if !anyLeft || spelling.lossy && m.aliases == nil {
		return nil
	}
	casesOf := map[string][]int{}
	for i, c := range m.cases {
		// A damaged name is in doubt even if one of its readings is taken.
		if !m.claimed[i] || spelling.lossy {
			for _, form := range spelling.ofCase(scheme.id(c)) {
				casesOf[form] = append(casesOf[form], i)
			}
		}
	}
	delete(casesOf, "")
	for t, test := range m.listing.Tests {
		if m.matches[t].scheme != nil || len(casesOf) == 0 {
			continue
		}
		found, rename := casesOf[spelling.ofTest(test.ID)], spelling.lossy
		// A squashed a_b may stand for a-b too, so it cannot be taken at its word.
		if m.aliases != nil && (found == nil || m.aliases.squashed && !spelling.lossy && test.ID == squash(test.ID)) {
			found, rename = casesOf[spelling.ofTest(m.aliases.byID[test.ID])], true
		}
		if found != nil {
			if err := m.claim(t, match{scheme, found}, rename); err != nil {
				return err
			}
		}
	}
	return nil
}

// claim gives a test its cases, unless they are those of several tests.
func (m *matcher) claim(test int, found match, rename bool) error {
	first := m.cases[found.cases[0]]
	id := found.scheme.id(first)
	m.claimed[found.cases[0]] = true
	for _, i := range found.cases[1:] {
		m.claimed[i] = true
		other := m.cases[i]
		if found.scheme.id(other) != id {
			return m.collision(test, id, found.scheme.id(other))
		}
		if found.scheme == byName && other.class != first.class {
			return m.collision(test, first.class+"."+first.name, other.class+"."+other.name)
		}
	}
	if found.scheme == byReport && len(found.cases) == 1 && first.byPytest() {
		found.scheme, id, rename = byNodeID, byNodeID.id(first), true
	}
	if rename {
		m.listing.Tests[test].ID = id
	}
	m.matches[test] = found
	m.firstScheme = cmp.Or(m.firstScheme, found.scheme)
	return nil
}

func (m *matcher) collision(test int, a, b string) error {
	name, advice := m.listing.Tests[test].ID, "give the test its full name"
	if m.aliases != nil {
		advice = "keep a report for each test, under its exact name, as in: lcov --capture -d build -o cov/TEST.info"
		if squash(m.aliases.byID[name]) == squash(a) {
			name = m.aliases.byID[name]
		}
	}
	return m.listing.Origins[test].Errorf("names collide: %s could be %s or %s; %s",
		input.Quote(name), input.Quote(a), input.Quote(b), advice)
}

// checkIDs checks the ids again, since tests may have taken new ones from their cases.
func (m *matcher) checkIDs() error {
	for t, test := range m.listing.Tests {
		if err := input.CheckID(test.ID); err != nil {
			return m.listing.Origins[t].Wrap(err)
		}
	}
	return m.listing.CheckRepeats()
}

// Adopt lets tests that are named after their reports take the ids that a table of times has for them.
func (a *Aliases) Adopt(l *input.Listing, ids []string) error {
	cases := make([]*caseName, len(ids))
	for i, id := range ids {
		cases[i] = &caseName{name: id}
	}
	_, err := matchCases(l, a, cases, []*scheme{byName})
	return err
}
