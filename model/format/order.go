package format

import (
	"context"
	"errors"
	"io"
	"strings"

	"frontload/model"
	"frontload/model/format/internal/input"
)

// ReadOrder reads test ids, one a line. The order may leave tests out.
func ReadOrder(path string, suite *model.Suite) (model.Order, error) {
	return input.Read(context.Background(), path, nil, func(f *input.File) (order model.Order, err error) {
		text, err := f.ReadAll()
		if err != nil {
			return nil, err
		}
		if err := input.CheckMerged(f.At(1), text); err != nil {
			return nil, err
		}
		lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n")
		index, lineOf := input.TestIndex(suite.Index()), make([]int, len(suite.Tests))
		for i, id := range lines {
			// Spaces round an id are dropped only if no test has them.
			test, ok := index.Find(id)
			if !ok {
				id = strings.TrimSpace(id)
				test, ok = index.Find(id)
			}
			switch {
			case id == "":
			case !ok:
				return nil, unknownTest(id, f.At(i+1))
			case lineOf[test] > 0:
				return nil, input.ListedTwice(id, f.At(lineOf[test]), f.At(i+1))
			default:
				order = append(order, test)
				lineOf[test] = i + 1
			}
		}
		if len(order) == 0 {
			return nil, errors.New("no test is listed")
		}
		return order, nil
	})
}

func unknownTest(id string, origin input.Place) error {
	return origin.Errorf("the suite has no test %s", input.Quote(id))
}

// WriteOrder writes test ids, one a line.
func WriteOrder(w io.Writer, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	_, err := io.WriteString(w, strings.Join(ids, "\n")+"\n")
	return err
}
