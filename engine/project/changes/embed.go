package changes

import (
	"bytes"
	"path"
	"regexp"
	"strings"
)

// An embedding is a go:embed directive.
type embedding struct {
	file *file
	line span
	// patterns are paths from the project's root.
	patterns []string
}

var (
	embedDirective = regexp.MustCompile(`(?m)^\s*//go:embed\s(.*)$`)
	embedArgument  = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|\\S+")
)

func findEmbeddings(code []*file) (directives []embedding) {
	for _, f := range code {
		if !isGo(f.path) || !bytes.Contains(f.text, []byte("//go:embed")) {
			continue
		}
		for _, match := range embedDirective.FindAllSubmatchIndex(f.text, -1) {
			directive := embedding{file: f, line: f.lineAt(match[2] - 1)}
			for _, argument := range embedArgument.FindAllString(string(f.text[match[2]:match[3]]), -1) {
				pattern := strings.TrimPrefix(strings.Trim(argument, "\"`"), "all:")
				directive.patterns = append(directive.patterns, path.Join(path.Dir(f.path), pattern))
			}
			directives = append(directives, directive)
		}
	}
	return directives
}

// embeds reports whether a pattern matches the file, or a folder above it.
func (e embedding) embeds(name string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		for _, pattern := range e.patterns {
			matched, _ := path.Match(pattern, name)
			if matched {
				return true
			}
		}
	}
	return false
}

// declarationAfter returns the declaration that a directive on the given line applies to, if any.
func (f *file) declarationAfter(line span) *declaration {
	following := f.declarationsIn(span{line.to, len(f.hashes)})
	if len(following) == 0 {
		return nil
	}
	return following[0]
}
