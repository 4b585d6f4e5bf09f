package changes

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/sourcegraph/go-diff/diff"

	"frontload/engine/project/runner"
)

// A history is how the working tree differs from a revision.
type history struct {
	// hunks has a key for each file that differs: its name now or, if it is gone, then.
	hunks     map[string][]hunk
	untracked map[string]bool
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := runner.Query(ctx, dir, "git", append([]string{"--no-optional-locks"}, args...)...)
	return string(out), err
}

// head returns the commit that is checked out, if there is one.
func head(ctx context.Context, dir string) string {
	commit, _ := git(ctx, dir, "rev-parse", "--quiet", "--verify", "HEAD")
	return strings.TrimSpace(commit)
}

func diffSince(ctx context.Context, dir, revision string) (h history, err error) {
	prefix, err := git(ctx, dir, "rev-parse", "--show-prefix")
	if err != nil {
		return h, err
	}
	relative := func(name string) string {
		rel, _ := filepath.Rel(filepath.Clean(strings.TrimSuffix(prefix, "\n")), name) // both are below the top
		return filepath.ToSlash(rel)
	}
	// Most of these options undo settings that a person may have.
	patch, err := git(ctx, dir, "diff", "--find-renames", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv",
		"--no-relative", "--ignore-submodules", "--src-prefix=a/", "--dst-prefix=b/", "--end-of-options", revision, "--")
	if err != nil {
		return h, err
	}
	files, err := diff.ParseMultiFileDiff([]byte(patch))
	if err != nil {
		return h, err
	}
	h = history{map[string][]hunk{}, map[string]bool{}}
	for _, f := range files {
		name, exists := strings.CutPrefix(f.NewName, "b/")
		if !exists {
			name = strings.TrimPrefix(f.OrigName, "a/")
		}
		h.hunks[relative(name)] = withoutContext(f.Hunks)
	}
	others, err := git(ctx, dir, "ls-files", "-z", "--others", "--exclude-standard", "--full-name")
	for name := range strings.FieldsFuncSeq(others, func(r rune) bool { return r == 0 }) {
		h.untracked[relative(name)] = true
		h.hunks[relative(name)] = nil
	}
	return h, err
}
