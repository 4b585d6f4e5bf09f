package report

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"frontload/model"
)

// A scheme is one way in which a test's id can name JUnit cases.
type scheme struct {
	// id returns the id that a case has in this scheme, or "".
	id func(*caseName) string
	// paysSetUp says that such a test holds many cases, and pays for their common set-up.
	paysSetUp bool
}

var (
	byNodeID = &scheme{id: nodeIDs(nil)}
	byName   = &scheme{id: func(c *caseName) string { return c.name }}
	// byReport pairs t1.junit.xml with the coverage in t1.info.
	byReport = &scheme{id: func(c *caseName) string { return c.reportID }, paysSetUp: true}

	// schemes are tried in order, the most exact first.
	schemes = []*scheme{
		byNodeID,
		{id: func(c *caseName) string { return c.class + "#" + c.name }},
		{id: func(c *caseName) string { return c.class + "#" + c.method() }},
		{id: func(c *caseName) string { return c.class + "." + c.name }},
		{id: func(c *caseName) string { return c.class + "." + c.method() }},
		{id: func(c *caseName) string { return slashes(c.file) }, paysSetUp: true},
		{id: outerClass, paysSetUp: true},
		{id: func(c *caseName) string { return slashes(c.suiteName) }, paysSetUp: true},
		byName,
	}
)

// outerClass returns a case's class without nested ones, or "" if it only repeats the name, as in CTest's reports.
func outerClass(c *caseName) string {
	if c.class == c.name {
		return ""
	}
	outer, _, _ := strings.Cut(c.class, "$")
	return outer
}

// A spelling is one way in which a test's id may differ from that of its cases.
type spelling struct {
	// ofCase returns the forms in which a case's id may appear, and ofTest puts a test's id in such a form.
	ofCase func(string) []string
	ofTest func(string) string
	// lossy says that the test's id is a damaged copy of the case's, and is replaced by it.
	lossy bool
}

func unchanged(text string) string { return text }

var (
	exactSpelling = spelling{ofCase: func(id string) []string { return []string{id} }, ofTest: unchanged}

	spellings = []spelling{
		exactSpelling,
		{ofCase: func(id string) []string { return []string{dotted(id)} }, ofTest: dotted},
		{ofCase: func(id string) []string { return []string{squash(id)} }, ofTest: squash, lossy: true},
		{ofCase: suffixes, ofTest: unchanged},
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

// suffixes returns what follows each dot or slash: an id may leave out a package or a folder.
func suffixes(id string) (all []string) {
	for i := range len(id) {
		if id[i] == '.' || id[i] == '/' {
			all = append(all, id[i+1:])
		}
	}
	return all
}

// splitNodeID returns the classname and name that pytest gives a node id in JUnit XML, and the id's file.
func splitNodeID(id string) (class, name, file string) {
	head, _, _ := strings.Cut(id, "[")
	parts := strings.Split(head, "::")
	file = parts[0]
	parts[0] = moduleOf(file)
	return strings.Join(parts[:len(parts)-1], "."), parts[len(parts)-1] + id[len(head):], file
}

func moduleOf(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".")
}

// dotted returns a node id with no more in it than JUnit XML keeps.
func dotted(id string) string {
	if !strings.Contains(id, "::") {
		return id
	}
	class, name, _ := splitNodeID(id)
	return class + "::" + name
}

// nodeIDs returns a function that gives a case its pytest node id. A classname does not say where its file
// ends: that is learnt from the known tests, and otherwise classes are taken to start with a capital.
func nodeIDs(known []model.Test) func(*caseName) string {
	fileOf := map[string]string{}
	for _, test := range known {
		_, _, file := splitNodeID(test.ID)
		fileOf[moduleOf(file)] = file
	}
	return func(c *caseName) string {
		if c.class == "" {
			return ""
		}
		parts := strings.Split(c.class, ".")
		nodeID := func(file string, classes []string) string {
			return strings.Join(slices.Concat([]string{file}, classes, []string{c.name}), "::")
		}
		for n := len(parts); n > 0 && len(fileOf) > 0; n-- {
			if file, ok := fileOf[strings.Join(parts[:n], ".")]; ok {
				return nodeID(file, parts[n:])
			}
		}
		n := len(parts)
		for n > 1 && startsWithCapital(parts[n-1]) {
			n--
		}
		return nodeID(path.Join(parts[:n]...)+".py", parts[n:])
	}
}

func startsWithCapital(name string) bool { return strings.IndexFunc(name, unicode.IsUpper) == 0 }

func isScriptFile(name string) bool {
	return slices.Contains([]string{".js", ".jsx", ".cjs", ".mjs", ".ts", ".tsx", ".cts", ".mts"}, path.Ext(name))
}

// runnerID returns the id by which a case's own runner, or its adapter, can put it in order.
// Jest and Vitest order whole files, which pay for their set-up, and JUnit 5 whole methods.
func runnerID(c *caseName) (id string, paysSetUp bool) {
	for _, file := range []string{c.file, c.suiteName, c.class} {
		// A suite may be called Node.js, but a test file has a folder or a name such as pay.test.js.
		isPath := file == c.file || strings.ContainsAny(file, `/\`) || strings.Count(file, ".") > 1
		if isScriptFile(file) && isPath {
			return slashes(file), true
		}
	}
	parts := strings.Split(c.class, ".")
	isPythonModule := func(part string) bool { return strings.HasPrefix(part, "test_") || strings.HasSuffix(part, "_test") }
	isPython := strings.HasPrefix(c.name, "test") && slices.ContainsFunc(parts, isPythonModule) && c.class != c.name
	isJava := startsWithCapital(parts[len(parts)-1]) && !strings.ContainsAny(c.class+c.method(), " /")
	switch {
	case c.byPytest() || isPython:
		return byNodeID.id(c), false
	case c.class == "" || c.class == c.name || strings.HasPrefix(c.name, c.class+"."):
		return strings.TrimSpace(c.name), false
	case isJava:
		return c.class + "." + c.method(), false
	}
	return c.class + "." + c.name, false
}
