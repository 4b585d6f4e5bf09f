package format

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"frontload/model"
)

// A level is one way that a test's id can name JUnit cases.
type level struct {
	// key returns the id that a case has at this level, or "".
	key func(*junitCase) string
	// group says that such a test holds many cases, and pays for their common set-up.
	group bool
}

var (
	nodeLevel = &level{key: nodeIDs(nil)}
	nameLevel = &level{key: func(c *junitCase) string { return c.name }}
	// besideLevel pairs t1.junit.xml with the coverage in t1.info.
	besideLevel = &level{key: func(c *junitCase) string { return c.report }, group: true}

	levels = []*level{
		nodeLevel,
		{key: func(c *junitCase) string { return c.class + "#" + c.name }},
		{key: func(c *junitCase) string { return c.class + "#" + c.method() }},
		{key: func(c *junitCase) string { return c.class + "." + c.method() }},
		{key: func(c *junitCase) string { return c.class + "." + c.name }},
		{key: func(c *junitCase) string { return strings.ReplaceAll(c.file, `\`, "/") }, group: true},
		{key: func(c *junitCase) string { outer, _, _ := strings.Cut(c.class, "$"); return unlessCase(c, outer) }, group: true},
		{key: func(c *junitCase) string { return strings.ReplaceAll(c.suite.name, `\`, "/") }, group: true},
		nameLevel,
	}
)

// unlessCase returns class, unless it only repeats the case's name, as in CTest's reports.
func unlessCase(c *junitCase, class string) string {
	if c.class == c.name {
		return ""
	}
	return class
}

// A spelling returns the forms in which a key may appear as an id.
type spelling struct {
	forms func(key string) []string
	// id puts an id in such a form.
	id func(string) string
	// lossy says that the id is a damaged copy of the key, and is replaced by it.
	lossy bool
}

func same(text string) string { return text }

var (
	exactly  = spelling{forms: func(key string) []string { return []string{key} }, id: same}
	squashed = spelling{forms: func(key string) []string { return []string{squash(key)} }, id: squash, lossy: true}

	spellings = []spelling{
		exactly,
		{forms: func(key string) []string { return []string{dotted(key)} }, id: dotted},
		squashed,
		{forms: tails, id: same},
	}
)

// squash replaces all but letters and digits with _, as lcov does to a test's name.
func squash(name string) string {
	b := []byte(name)
	for i, c := range b {
		if c > unicode.MaxASCII || !unicode.IsLetter(rune(c)) && !unicode.IsDigit(rune(c)) {
			b[i] = '_'
		}
	}
	return string(b)
}

// tails returns what follows each dot or slash: an id may leave out a package or a folder.
func tails(key string) (tails []string) {
	for i := range len(key) {
		if key[i] == '.' || key[i] == '/' {
			tails = append(tails, key[i+1:])
		}
	}
	return tails
}

// splitNode returns the classname and name that pytest gives a node id in JUnit XML, and the id's file.
func splitNode(id string) (class, name, file string) {
	head, _, _ := strings.Cut(id, "[")
	parts := strings.Split(head, "::")
	file, parts[0] = parts[0], strings.ReplaceAll(strings.TrimSuffix(parts[0], ".py"), "/", ".")
	return strings.Join(parts[:len(parts)-1], "."), parts[len(parts)-1] + id[len(head):], file
}

// dotted returns a node id with no more in it than JUnit XML keeps.
func dotted(id string) string {
	if !strings.Contains(id, "::") {
		return id
	}
	class, name, _ := splitNode(id)
	return class + "::" + name
}

// nodeIDs returns a function that gives a case its pytest node id. A classname does not say where its file
// ends: that is learnt from the known tests, and otherwise classes are taken to start with a capital.
func nodeIDs(known []model.Test) func(*junitCase) string {
	files := map[string]string{}
	for _, test := range known {
		_, _, file := splitNode(test.ID)
		module, _, _ := splitNode(file + "::")
		files[module] = file
	}
	return func(c *junitCase) string {
		if c.class == "" {
			return ""
		}
		parts := strings.Split(c.class, ".")
		for n := len(parts); n > 0 && len(files) > 0; n-- {
			if file, ok := files[strings.Join(parts[:n], ".")]; ok {
				return strings.Join(slices.Concat([]string{file}, parts[n:], []string{c.name}), "::")
			}
		}
		n := len(parts)
		for n > 1 && strings.IndexFunc(parts[n-1], unicode.IsUpper) == 0 {
			n--
		}
		return strings.Join(slices.Concat([]string{path.Join(parts[:n]...) + ".py"}, parts[n:], []string{c.name}), "::")
	}
}

// A match is the cases that make up one test.
type match struct {
	level *level
	cases []int
}

// start returns when the test first ran, counted in cases. One that did not run comes last.
func (m match) start() int {
	if len(m.cases) == 0 {
		return math.MaxInt
	}
	return m.cases[0]
}

// A matcher finds each test's cases.
type matcher struct {
	*draft
	cases   []junitCase
	claimed []bool
	matches []match
	// first is the level of the first match, or nil while there is none.
	first *level
}

// matchCases tries every level in every spelling, the closest first. A test may take the id that its cases have.
func (d *draft) matchCases(cases []junitCase, levels []*level) (*matcher, error) {
	m := &matcher{draft: d, cases: cases, claimed: make([]bool, len(cases)), matches: make([]match, len(d.Tests))}
	for _, s := range spellings {
		for _, l := range levels {
			if err := m.try(l, s); err != nil {
				return nil, err
			}
		}
	}
	return m, cmp.Or(m.try(besideLevel, exactly), d.checkRenamed())
}

func (m *matcher) try(l *level, s spelling) error {
	if s.lossy && m.aliases == nil || !slices.ContainsFunc(m.matches, func(m match) bool { return m.level == nil }) {
		return nil
	}
	index := map[string][]int{}
	for i := range m.cases {
		if !m.claimed[i] || s.lossy { // a damaged name is in doubt even if one of its readings is taken
			for _, form := range s.forms(l.key(&m.cases[i])) {
				index[form] = append(index[form], i)
			}
		}
	}
	delete(index, "")
	for t, test := range m.Tests {
		if m.matches[t].level != nil || len(index) == 0 {
			continue
		}
		found := index[s.id(test.ID)]
		byAlias := found == nil || m.squashed && !s.lossy && test.ID == squash(test.ID) // a_b may stand for a-b too
		if byAlias {
			found = index[s.id(m.aliases[test.ID])]
		}
		if found == nil {
			continue
		}
		if err := m.claim(t, match{l, found}, s.lossy || byAlias); err != nil {
			return err
		}
	}
	return nil
}

// claim gives a test its cases, unless they are those of several tests.
func (m *matcher) claim(test int, found match, rename bool) error {
	c, l := &m.cases[found.cases[0]], found.level
	key := l.key(c)
	for _, i := range found.cases {
		m.claimed[i] = true
		if other := &m.cases[i]; other != c && l.key(other) != key {
			return m.collision(test, key, l.key(other))
		} else if l == nameLevel && other.class != c.class {
			return m.collision(test, c.class+"."+c.name, other.class+"."+c.name)
		}
	}
	if l == besideLevel && len(found.cases) == 1 && c.byPytest() {
		found.level, key, rename = nodeLevel, nodeLevel.key(c), true
	}
	if rename {
		m.Tests[test].ID = key
	}
	m.matches[test], m.first = found, cmp.Or(m.first, found.level)
	return nil
}

func (d *draft) collision(test int, a, b string) error {
	name, advice := d.Tests[test].ID, "give the test its full name"
	if d.aliases != nil {
		advice = "keep a report for each test, under its exact name, as in: lcov --capture -d build -o cov/TEST.info"
	}
	if alias := d.aliases[name]; squash(alias) == squash(a) {
		name = alias
	}
	return d.origins[test].errorf("names collide: %s could be %s or %s; %s", quote(name), quote(a), quote(b), advice)
}

// checkRenamed checks the ids that tests took from their times.
func (d *draft) checkRenamed() error {
	for t, test := range d.Tests {
		if err := checkID(test.ID); err != nil {
			return d.origins[t].wrap(err)
		}
	}
	return d.checkRepeats()
}

// adoptNames lets tests that are named after reports take the ids that a time table has for them.
func (d *draft) adoptNames(listed []timing) error {
	if d.aliases == nil {
		return nil
	}
	cases, suite := make([]junitCase, len(listed)), new(junitSuite)
	for i, row := range listed {
		cases[i] = junitCase{name: row.id, suite: suite}
	}
	_, err := d.matchCases(cases, []*level{nameLevel})
	return err
}
