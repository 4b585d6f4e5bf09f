package changes

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A Tree is the files of a project, each as it was when it was first read.
type Tree struct {
	root string
	// python says that it is a pytest project, and otherwise it is one of Go.
	python bool
	files  map[string]*file
	// own lists what Read found: the project's code and settings, and the files that its code embeds.
	own []string
}

func newTree(root, runner string) *Tree {
	return &Tree{root: root, python: runner == "pytest", files: map[string]*file{}}
}

// Read reads the project in root: its code and settings, and the files that its code embeds.
func Read(ctx context.Context, root, runner string) *Tree {
	t := newTree(root, runner)
	t.own = t.buildInputs(t.folders(ctx))
	t.read(t.own)
	t.own = append(t.own, t.embedded()...)
	t.read(t.own)
	return t
}

// Hashes returns what a suite keeps of the files that Read found, and of the named ones.
// Files that do not exist are left out.
func (t *Tree) Hashes(named []string) map[string][]byte {
	names := slices.Concat(t.own, named)
	t.read(names)
	hashes := make(map[string][]byte, len(names))
	for _, name := range names {
		f := t.files[name]
		if f.exists() && !isOwn(name) {
			hashes[name] = f.hashes
		}
	}
	return hashes
}

// read reads those of the files that have not been read yet.
func (t *Tree) read(names []string) {
	var unread []*file
	for _, name := range names {
		if t.files[name] == nil {
			t.files[name] = &file{path: name}
			unread = append(unread, t.files[name])
		}
	}
	var group errgroup.Group
	for part := range slices.Chunk(unread, 1+len(unread)/runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			var buffer []byte
			for _, f := range part {
				*f = *readFile(t.root, f.path, &buffer)
			}
			return nil
		})
	}
	_ = group.Wait() // a file that cannot be read counts as gone
}

// sorted returns the files that exist and have a wanted name, by path.
func (t *Tree) sorted(wanted func(name string) bool) (files []*file) {
	for name, f := range t.files {
		if f.exists() && wanted(name) {
			files = append(files, f)
		}
	}
	slices.SortFunc(files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	return files
}

// isBuildInput reports whether a file is the project's code or settings, to judge by its name.
func (t *Tree) isBuildInput(name string) bool {
	if t.python {
		return isPython(name) || isPythonSettings(name)
	}
	inTestdata := strings.Contains("/"+name, "/testdata/")
	return !inTestdata && (isGo(name) || isModuleFile(name) || isCompiledWithGo(name))
}

func isCompiledWithGo(name string) bool {
	return slices.Contains([]string{".c", ".cc", ".cpp", ".h", ".m", ".s", ".S", ".syso"}, path.Ext(name))
}

func isPythonSettings(name string) bool {
	known := []string{
		"pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini",
		"uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock",
	}
	requirements, _ := path.Match("requirements*.txt", name)
	return requirements || slices.Contains(known, name)
}

// buildInputs lists the code and settings in some folders.
func (t *Tree) buildInputs(folders []string) (names []string) {
	for _, folder := range folders {
		entries, _ := os.ReadDir(filepath.Join(t.root, filepath.FromSlash(folder))) // it may be gone
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			if !entry.IsDir() && t.isBuildInput(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// foldersOf returns the folders that hold the build inputs among some files.
func (t *Tree) foldersOf(names []string) []string {
	folders := map[string]bool{}
	for _, name := range names {
		if t.isBuildInput(name) {
			folders[path.Dir(name)] = true
		}
	}
	return slices.Collect(maps.Keys(folders))
}

// folders lists those that hold the project's own code. Git, if it is there, says which are ignored.
func (t *Tree) folders(ctx context.Context) []string {
	names, err := listFiles(ctx, t.root, "--cached", "--others")
	if err != nil || len(names) == 0 {
		names = t.walk(".")
	}
	return slices.DeleteFunc(t.foldersOf(names), t.isForeign)
}

// walk lists the files in and below a folder, or the one file of that name.
func (t *Tree) walk(top string) (names []string) {
	_ = fs.WalkDir(os.DirFS(t.root), top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // what cannot be read is passed over
		case !entry.IsDir():
			names = append(names, name)
		case name != top && t.isForeign(name):
			return fs.SkipDir
		}
		return nil
	})
	return names
}

func isForeignName(name string) bool {
	others := []string{"node_modules", "site-packages", "__pycache__"}
	return strings.HasPrefix(name, ".") && name != "." && name != ".." || slices.Contains(others, name)
}

// isForeign reports whether a folder holds something other than the project's own code.
func (t *Tree) isForeign(folder string) bool {
	parts := strings.Split(folder, "/")
	if slices.ContainsFunc(parts, isForeignName) || !t.python && parts[0] == "vendor" {
		return true
	}
	for _, sign := range []string{"pyvenv.cfg", "conda-meta"} {
		if _, err := os.Stat(filepath.Join(t.root, parts[0], sign)); err == nil && parts[0] != "." {
			return true
		}
	}
	return false
}

// embedded lists the files that go:embed directives name.
func (t *Tree) embedded() (names []string) {
	for _, directive := range findEmbeddings(t.sorted(isGo)) {
		for _, pattern := range directive.patterns {
			matches, _ := fs.Glob(os.DirFS(t.root), pattern) // the build reports a bad pattern
			for _, match := range matches {
				names = append(names, t.walk(match)...)
			}
		}
	}
	return names
}
