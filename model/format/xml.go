package format

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
	"golang.org/x/text/encoding/htmlindex"
)

// An element is a start tag. It is valid only while it is being visited.
type element struct {
	name []byte
	// depth is 0 for the root.
	depth int
	// offset is where the tag ends in the text.
	offset int
	attrs  [][2][]byte
}

func (e *element) is(name string) bool { return string(e.name) == name }

// raw returns an attribute as it is written, or nil.
func (e *element) raw(name string) []byte {
	for _, a := range e.attrs {
		if string(a[0]) == name {
			return a[1]
		}
	}
	return nil
}

func (e *element) attr(name string) string { return html.UnescapeString(string(e.raw(name))) }

func readXML(in *source) (*document, error) {
	text, err := in.readAll()
	if err != nil {
		return nil, err
	}
	// UTF-16 is decoded already, by its byte-order mark.
	if declaration, _, _ := bytes.Cut(text, []byte(">")); bytes.HasPrefix(text, []byte("<?xml")) {
		_, rest, _ := strings.Cut(string(declaration), "encoding=")
		if label := strings.Trim(cell(strings.Fields(rest), 0), `"'?`); label != "" && !strings.HasPrefix(strings.ToLower(label), "utf") {
			encoding, err := htmlindex.Get(label)
			if err != nil {
				return nil, in.at(1).errorf("unknown encoding %s", quote(label))
			}
			text, err = encoding.NewDecoder().Bytes(text)
			return &document{path: in.path, text: text}, err
		}
	}
	return &document{path: in.path, text: text}, nil
}

// walkXML visits each start tag. Reports of a large project run to gigabytes, hence a lexer and not encoding/xml.
func (d *document) walkXML(visit func(*element) error) error {
	source := parse.NewInputBytes(d.text)
	lexer := xml.NewLexer(source)
	var (
		e    element
		open [][]byte
		err  error
	)
	for inTag := false; err == nil; {
		switch token, _ := lexer.Next(); token {
		case xml.StartTagToken:
			e.name, e.depth, e.attrs, inTag = lexer.Text(), len(open), e.attrs[:0], true
		case xml.AttributeToken:
			value := lexer.AttrVal()
			if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') {
				value = value[1 : len(value)-1]
			}
			e.attrs = append(e.attrs, [2][]byte{lexer.Text(), value})
		case xml.StartTagCloseToken, xml.StartTagCloseVoidToken:
			if token == xml.StartTagCloseToken {
				open = append(open, e.name)
			}
			e.offset, inTag = source.Offset(), false
			err = visit(&e)
		case xml.EndTagToken:
			if !bytes.Equal(cell(open, len(open)-1), lexer.Text()) || len(open) == 0 {
				err = fmt.Errorf("not valid XML: the end tag %s matches no start tag", quote(lexer.Text()))
			} else {
				open = open[:len(open)-1]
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
	return d.at(source.Offset()).wrap(err)
}

func isXML(in *source) bool {
	head := bytes.TrimSpace(in.head)
	return bytes.HasPrefix(head, []byte("<?xml")) || bytes.HasPrefix(head, []byte("<!")) ||
		rootIs(in, "testsuites", "testsuite", "report", "coverage")
}

// rootIs reports whether the input is XML with one of these root elements.
func rootIs(in *source, names ...string) (is bool) {
	if !bytes.HasPrefix(bytes.TrimSpace(in.head), []byte("<")) {
		return false
	}
	const enough = 8 << 10
	start := document{text: bytes.Clone(in.head[:min(len(in.head), enough)])}
	_ = start.walkXML(func(e *element) error {
		is = slices.ContainsFunc(names, e.is)
		return io.EOF
	})
	return is
}

func refuseXML(in *source, _ *draft) error {
	d, err := readXML(in)
	if err != nil {
		return err
	}
	return d.walkXML(func(e *element) error {
		return fmt.Errorf("this XML starts with %s, and is not a JaCoCo, Cobertura or JUnit report", quote(e.name))
	})
}

// readXMLCoverage reads a report of one test, whose lines visit adds to the record.
func readXMLCoverage(in *source, r *report, visit func(*element, *record) error) (*report, error) {
	d, err := readXML(in)
	if err != nil {
		return nil, err
	}
	r.path, r.id, r.records = in.path, in.id, []*record{{}}
	return r, d.walkXML(func(e *element) error { return visit(e, r.records[0]) })
}
