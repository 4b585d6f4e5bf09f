package changes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"frontload/model/format"
)

// git runs a command of git in root. The error holds what it said.
func git(ctx context.Context, root, input string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks"}, args...)...)
	cmd.Dir, cmd.Stdin = root, strings.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		firstLine, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = errors.New(string(firstLine))
	}
	return out, err
}

func splitAtZeros(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

// listFiles lists files in and below root, without the ignored ones.
func listFiles(ctx context.Context, root string, which ...string) ([]string, error) {
	out, err := git(ctx, root, "", append([]string{"ls-files", "-z", "--exclude-standard"}, which...)...)
	return splitAtZeros(out), err
}

// A checkout is what one machine remembers of a project's last collect. The suite file cannot hold
// the commit: committing that file would change it, and any two branches would conflict over it.
type checkout struct {
	Commit string `json:"commit"`
}

func checkoutStore(root string) format.Store[checkout] {
	return format.Store[checkout]{Prefix: "collected-", Key: []string{root}, Version: 1}
}

// NoteCommit remembers the commit that is checked out as the one that was collected.
func NoteCommit(ctx context.Context, root string) {
	commit, err := git(ctx, root, "", "rev-parse", "--quiet", "--verify", "HEAD")
	if err == nil {
		// Without the note, git's changes count from HEAD, as they do in a fresh clone.
		_ = checkoutStore(root).Update(func(c *checkout) { c.Commit = string(bytes.TrimSpace(commit)) })
	}
}

// diffFrom returns the files that differ from a revision, as they were then.
// It asks git only for names and contents, so no setting or attribute of git's own diff matters.
func diffFrom(ctx context.Context, t *Tree, revision string) (version, error) {
	var prefix, raw []byte
	var untracked []string
	var group errgroup.Group
	group.Go(func() (err error) {
		untracked, err = listFiles(ctx, t.root, "--others")
		return err
	})
	group.Go(func() (err error) {
		raw, err = git(ctx, t.root, "", "diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative",
			"--ignore-submodules", "--end-of-options", revision, "--")
		return err
	})
	prefix, err := git(ctx, t.root, "", "rev-parse", "--show-prefix")
	if diffErr := group.Wait(); err == nil {
		err = diffErr
	}
	if err != nil {
		return nil, err
	}

	then := version{}
	for _, name := range untracked {
		if !strings.HasSuffix(name, "/") && !t.isForeign(path.Dir(name)) {
			then[name] = nil
		}
	}
	var sources, blobs []string
	folder := filepath.Clean(strings.TrimSuffix(string(prefix), "\n"))
	// Each file has two fields: ":oldmode newmode oldblob newblob status", and its path from the top.
	for fields := splitAtZeros(raw); len(fields) >= 2; fields = fields[2:] {
		name, _ := filepath.Rel(folder, fields[1]) // both are below the top
		name = filepath.ToSlash(name)
		switch {
		case strings.HasSuffix(fields[0], "A"):
			then[name] = nil
		case isSource(name):
			sources = append(sources, name)
			blobs = append(blobs, strings.Fields(fields[0])[2])
		default:
			then[name] = make([]byte, digestSize) // unlike any real digest
		}
	}
	texts, err := readBlobs(ctx, t.root, blobs)
	for i, text := range texts {
		then[sources[i]] = hashLines(text)
	}
	return then, err
}

// readBlobs returns the contents of git's objects. One that is missing is empty.
func readBlobs(ctx context.Context, root string, blobs []string) ([][]byte, error) {
	if len(blobs) == 0 {
		return nil, nil
	}
	out, err := git(ctx, root, strings.Join(blobs, "\n")+"\n", "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	texts := make([][]byte, len(blobs))
	for i := range texts {
		// Each object is a line "name type size", its contents, and a line break.
		var header []byte
		header, out, _ = bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(string(header[bytes.LastIndexByte(header, ' ')+1:]))
		if err != nil {
			continue
		}
		if size >= len(out) {
			return nil, fmt.Errorf("git cut the object %s short", blobs[i])
		}
		texts[i], out = out[:size], out[size+1:]
	}
	return texts, nil
}
