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

// match finds each test's cases, trying the closest spellings first. It also returns
// the level of the first match, or nil if there is none.
func (d *draft) match(cases []junitCase, levels []*level) (matches []match, first *level, err error) {
	matches, left := make([]match, len(d.Tests)), len(d.Tests)
	claimed := make([]bool, len(cases))
	try := func(l *level, s spelling) {
		if left == 0 || err != nil {
			return
		}
		keys, index := make([]string, len(cases)), map[string][]int{}
		for i := range cases {
			if claimed[i] && !s.lossy { // a damaged name is in doubt even if one of its readings is taken
				continue
			}
			keys[i] = l.key(&cases[i])
			for _, form := range s.forms(keys[i]) {
				index[form] = append(index[form], i)
			}
		}
		delete(index, "")
		for t := 0; t < len(d.Tests) && err == nil && len(index) > 0; t++ {
			id := d.Tests[t].ID
			if matches[t].level != nil {
				continue
			}
			found := index[s.id(id)]
			byAlias := found == nil
			if byAlias {
				found = index[s.id(d.aliases[id])]
			}
			if found == nil {
				continue
			}
			c := &cases[found[0]]
			for _, i := range found {
				if claimed[i] = true; keys[i] != keys[found[0]] {
					err = d.collision(t, keys[found[0]], keys[i])
				} else if l == nameLevel && cases[i].class != c.class {
					err = d.collision(t, c.class+"."+c.name, cases[i].class+"."+c.name)
				}
			}
			switch {
			case l == besideLevel:
				if len(found) == 1 && c.byPytest() {
					d.Tests[t].ID, matches[t].level = nodeLevel.key(c), nodeLevel
				}
			case s.lossy || byAlias:
				d.Tests[t].ID = keys[found[0]]
			}
			matches[t], left = match{cmp.Or(matches[t].level, l), found}, left-1
			first = cmp.Or(first, matches[t].level)
		}
	}
	for _, s := range spellings {
		for _, l := range levels {
			try(l, s)
		}
	}
	try(besideLevel, exactly)
	return matches, first, cmp.Or(err, d.checkRenamed())
}

func (d *draft) collision(test int, a, b string) error {
	return d.origins[test].errorf("names collide: %s could be %s or %s; keep a report for each test, under its exact name, as in: lcov --capture -d build -o cov/TEST.info",
		quote(cmp.Or(d.aliases[d.Tests[test].ID], d.Tests[test].ID)), quote(a), quote(b))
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
	_, _, err := d.match(cases, []*level{nameLevel})
	return err
}
