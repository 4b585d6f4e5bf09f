package report

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
	"golang.org/x/text/encoding/htmlindex"

	"frontload/model/format/internal/input"
)

// An element is a start tag. It is valid only while it is being visited.
type element struct {
	name []byte
	// depth is 0 for the root.
	depth      int
	attributes []attribute
	document   *input.Document
	// offset is where the tag ends in the document.
	offset int
}

type attribute struct{ name, value []byte }

// raw returns an attribute as it is written, or nil.
func (e *element) raw(name string) []byte {
	for _, a := range e.attributes {
		if string(a.name) == name {
			return a.value
		}
	}
	return nil
}

func (e *element) attr(name string) string { return html.UnescapeString(string(e.raw(name))) }

func (e *element) place() input.Place { return e.document.At(e.offset) }

// declaredEncoding matches an XML declaration's encoding, unless it is UTF-8 or UTF-16, which input decodes.
var declaredEncoding = regexp.MustCompile(`^<\?xml[^>]*encoding\s*=\s*["']([^uU"'][^"']*)`)

// walkXML visits each start tag of a file.
func walkXML(f *input.File, visit func(*element) error) error {
	text, err := f.ReadAll()
	if err != nil {
		return err
	}
	match := declaredEncoding.FindSubmatch(text)
	if match != nil {
		encoding, err := htmlindex.Get(string(match[1]))
		if err != nil {
			return f.At(1).Errorf("unknown encoding %s", input.Quote(match[1]))
		}
		text, err = encoding.NewDecoder().Bytes(text)
		if err != nil {
			return err
		}
	}
	return walkDocument(&input.Document{Path: f.Path, Text: text}, visit)
}

// walkDocument uses a lexer and not encoding/xml, which refuses the control characters that tests print into reports.
func walkDocument(d *input.Document, visit func(*element) error) error {
	source := parse.NewInputBytes(d.Text)
	lexer := xml.NewLexer(source)
	var (
		e     = element{document: d}
		open  [][]byte
		inTag bool
		err   error
	)
	for err == nil {
		token, _ := lexer.Next()
		switch token {
		case xml.StartTagToken:
			e.name, e.depth, e.attributes = lexer.Text(), len(open), e.attributes[:0]
			inTag = true
		case xml.AttributeToken:
			value := lexer.AttrVal()
			if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') {
				value = value[1 : len(value)-1]
			}
			e.attributes = append(e.attributes, attribute{lexer.Text(), value})
		case xml.StartTagCloseToken, xml.StartTagCloseVoidToken:
			if token == xml.StartTagCloseToken {
				open = append(open, e.name)
			}
			e.offset = source.Offset()
			inTag = false
			err = visit(&e)
		case xml.EndTagToken:
			if len(open) > 0 && bytes.Equal(open[len(open)-1], lexer.Text()) {
				open = open[:len(open)-1]
			} else {
				err = fmt.Errorf("not valid XML: the end tag %s matches no start tag", input.Quote(lexer.Text()))
			}
		case xml.ErrorToken:
			switch {
			case !errors.Is(lexer.Err(), io.EOF):
				err = errors.New("not valid XML: it holds a zero byte")
			case len(open) > 0 || inTag || e.name == nil:
				err = errors.New("the XML is cut short")
			default:
				return nil
			}
		}
	}
	return d.At(source.Offset()).Wrap(err)
}

// IsXML reports whether a file is XML.
func IsXML(f *input.File) bool {
	head := bytes.TrimSpace(f.Head)
	return bytes.HasPrefix(head, []byte("<?xml")) || bytes.HasPrefix(head, []byte("<!")) ||
		rootIs(f, "testsuites", "testsuite", "report", "coverage")
}

// rootIs reports whether a file is XML with one of these root elements.
func rootIs(f *input.File, names ...string) (found bool) {
	if !bytes.HasPrefix(bytes.TrimSpace(f.Head), []byte("<")) {
		return false
	}
	const enough = 8 << 10
	start := input.Document{Text: bytes.Clone(f.Head[:min(len(f.Head), enough)])}
	_ = walkDocument(&start, func(e *element) error {
		found = slices.Contains(names, string(e.name))
		return io.EOF
	})
	return found
}
