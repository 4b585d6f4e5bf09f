package format

import (
	"context"
	"io"
	"strings"

	"golang.org/x/text/unicode/norm"

	"frontload/model"
)

// ReadOrder reads test ids, one a line. The order may leave tests out.
func ReadOrder(path string, suite *model.Suite) (order model.Order, err error) {
	err = withInput(context.Background(), path, nil, func(in *source) error {
		text, err := in.readAll()
		if err != nil {
			return err
		}
		index, seenOn := testIndex(suite.Index()), make([]int, len(suite.Tests))
		for i, id := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
			test, ok := index.find(id)
			if !ok {
				id = strings.TrimSpace(id)
				test, ok = index.find(id)
			}
			switch {
			case id == "":
			case !ok:
				return unknownTest(id, in.at(i+1))
			case seenOn[test] > 0:
				return listedTwice(id, in.at(seenOn[test]), in.at(i+1))
			default:
				order, seenOn[test] = append(order, test), i+1
			}
		}
		if len(order) == 0 {
			return in.at(0).errorf("no test is listed")
		}
		return nil
	})
	return order, err
}

// A testIndex finds the test that another file names.
type testIndex map[string]int32

// find lets é be one code point or two, since macOS writes it one way and most else the other.
func (index testIndex) find(id string) (test int32, ok bool) {
	if test, ok = index[id]; !ok {
		if test, ok = index[norm.NFC.String(id)]; !ok {
			test, ok = index[norm.NFD.String(id)]
		}
	}
	return test, ok
}

func unknownTest(id string, origin place) error {
	return origin.errorf("the suite has no test %s", quote(id))
}

// WriteOrder writes test ids, one a line.
func WriteOrder(w io.Writer, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	_, err := io.WriteString(w, strings.Join(ids, "\n")+"\n")
	return err
}
