package code

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"frontload/engine/plan"
	"frontload/model"
	"frontload/ui/view"
)

// A tree holds a suite's folders and files, and which requirements lie in each. It is immutable.
type tree struct {
	suite *model.Suite
	// nodes lists each folder before its contents, as they are shown. The first is the root.
	nodes  []node
	byPath map[string]int32
	// requirements is in the order of the nodes, and by line within a file, so that those of a node are a run.
	requirements []int32
	// fileOf and coverers hold, by requirement, its file and the number of tests that cover it.
	fileOf, coverers []int32
	// widestName is the most cells that a node's name takes, with its indent.
	widestName int
}

// A node is a folder or a file.
type node struct {
	// name is the path from the parent. It has several parts where folders hold nothing but one folder.
	path, name string
	folder     bool
	depth      int
	// parent is noNode for the root, and end is the first node that is not inside this one.
	parent, end int32
	// from and to bound its run of the tree's requirements.
	from, to int32
}

const (
	root   = 0
	noNode = -1
	// mostNames is how many requirements are listed by name in a suite that knows of no files.
	mostNames = 20_000
)

func (n *node) size() int          { return int(n.to - n.from) }
func (n *node) place() model.Place { return model.Place{Path: n.path} }

// newTree arranges a suite's requirements, and some files that have none.
func newTree(suite *model.Suite, otherFiles []string) *tree {
	t := &tree{
		suite:    suite,
		byPath:   map[string]int32{},
		fileOf:   make([]int32, len(suite.Requirements)),
		coverers: make([]int32, len(suite.Requirements)),
	}
	for _, test := range suite.Tests {
		for _, r := range test.Covers {
			t.coverers[r]++
		}
	}
	byFile := groupByFile(suite)
	for _, file := range otherFiles {
		if _, ok := byFile[file]; !ok {
			byFile[file] = nil
		}
	}
	top := &draft{requirements: byFile["."]}
	for file, requirements := range byFile {
		if file != "." {
			top.descend(file).requirements = requirements
		}
	}
	t.add(top, node{path: ".", name: "all code", parent: noNode})
	t.nodes[root].folder = true
	return t
}

// groupByFile returns each file's requirements, by line. Too many bare names all go under ".".
func groupByFile(suite *model.Suite) map[string][]int32 {
	located := func(r model.Requirement) bool { return r.File != "" || strings.ContainsAny(r.Name, `/\:`) }
	if len(suite.Requirements) > mostNames && !slices.ContainsFunc(suite.Requirements, located) {
		return map[string][]int32{".": model.Identity(len(suite.Requirements))}
	}
	byFile := map[string][]int32{}
	lines := make([]int32, len(suite.Requirements))
	var spelt, file string
	for r, requirement := range suite.Requirements {
		place := requirement.Place()
		if r == 0 || place.Path != spelt {
			spelt, file = place.Path, model.CleanPath(place.Path)
		}
		lines[r] = place.Line
		byFile[file] = append(byFile[file], int32(r))
	}
	for _, requirements := range byFile {
		slices.SortStableFunc(requirements, func(a, b int32) int { return cmp.Compare(lines[a], lines[b]) })
	}
	return byFile
}

// A draft is a node while the tree is being built.
type draft struct {
	children     map[string]*draft
	requirements []int32
}

// descend returns the draft at a path below d, and makes it if need be.
func (d *draft) descend(file string) *draft {
	for part := range strings.SplitSeq(file, "/") {
		part = cmp.Or(part, "/") // the start of an absolute path
		if d.children == nil {
			d.children = map[string]*draft{}
		}
		if d.children[part] == nil {
			d.children[part] = &draft{}
		}
		d = d.children[part]
	}
	return d
}

// sortedNames lists a draft's children, folders first.
func (d *draft) sortedNames() []string {
	rank := func(name string) int { return -min(1, len(d.children[name].children)) }
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	return slices.SortedFunc(maps.Keys(d.children), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), view.CompareNames(stem(a), stem(b)), cmp.Compare(a, b))
	})
}

// add appends a node and all that is inside it.
func (t *tree) add(d *draft, n node) {
	index := int32(len(t.nodes))
	n.folder = len(d.children) > 0
	n.from = int32(len(t.requirements))
	t.nodes = append(t.nodes, n)
	t.byPath[n.path] = index
	t.widestName = max(t.widestName, len(n.name)+indentWidth*max(0, n.depth-1))
	t.requirements = append(t.requirements, d.requirements...)
	for _, r := range d.requirements {
		t.fileOf[r] = index
	}
	for _, name := range d.sortedNames() {
		child := d.children[name]
		var skipped []string
		for child.holdsOneFolder() {
			skipped = append(skipped, path.Join(n.path, name))
			only := child.sortedNames()[0]
			name, child = path.Join(name, only), child.children[only]
		}
		for _, folder := range skipped {
			t.byPath[folder] = int32(len(t.nodes))
		}
		t.add(child, node{path: path.Join(n.path, name), name: name, depth: n.depth + 1, parent: index})
	}
	t.nodes[index].end = int32(len(t.nodes))
	t.nodes[index].to = int32(len(t.requirements))
}

func (d *draft) holdsOneFolder() bool {
	if len(d.children) != 1 || len(d.requirements) > 0 {
		return false
	}
	return len(d.children[d.sortedNames()[0]].children) > 0
}

// of returns a node's requirements. The caller must not change them.
func (t *tree) of(n int32) []int32 { return t.requirements[t.nodes[n].from:t.nodes[n].to] }

// within returns the requirements of a place. The caller must not change them.
func (t *tree) within(place model.Place) []int32 {
	n, ok := t.byPath[place.Path]
	switch {
	case !ok:
		return nil
	case place.Line == 0:
		return t.of(n)
	}
	return slices.DeleteFunc(slices.Clone(t.of(n)), func(r int32) bool { return !place.Overlaps(t.placeOf(r)) })
}

// placeOf returns where a requirement is, with its path as the tree spells it.
func (t *tree) placeOf(requirement int32) model.Place {
	place := t.suite.Requirements[requirement].Place()
	place.Path = t.nodes[t.fileOf[requirement]].path
	return place
}

// upward calls visit for a node and for each folder that holds it.
func (t *tree) upward(n int32, visit func(n int32)) {
	for n != noNode {
		visit(n)
		n = t.nodes[n].parent
	}
}

// otherFiles lists, in order, the files that belong in the tree whether or not a test covers them:
// those that have changed, and a project's code. Its tests and data are left out.
func otherFiles(p *plan.Plan) (files []string) {
	for _, change := range p.Evidence.Files {
		files = append(files, change.File)
	}
	if p.Suite.Project != nil && p.HasCoverage() {
		language := path.Ext(p.Suite.Requirements[0].File)
		for file := range p.Suite.Project.Files {
			isTest := p.Suite.Project.Sources[file] != nil || strings.HasSuffix(file, "_test.go")
			if path.Ext(file) == language && !isTest {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
