package format

import (
	"context"
	"errors"

	"frontload/model"
	"frontload/model/format/internal/input"
	"frontload/model/format/table"
)

// LoadFaults reads which of a suite's tests find which faults: pairs of test and fault, or a matrix.
// columns is as in Options, and the notes say how the table was read.
func LoadFaults(ctx context.Context, path string, suite *model.Suite, columns []string) (*model.Coverage, []string, error) {
	hints, err := table.ParseHints(columns, table.ForFaults)
	if err != nil {
		return nil, nil, err
	}
	l, err := input.Read(ctx, path, nil, func(f *input.File) (*input.Listing, error) {
		l, err := table.ReadCoverage(f, hints)
		if err == nil && len(l.Requirements) == 0 {
			err = errors.New("no test finds a fault")
		}
		return l, err
	})
	if err != nil {
		return nil, nil, err
	}
	index, finds := input.TestIndex(suite.Index()), make([][]int32, len(suite.Tests))
	for i, test := range l.Tests {
		t, ok := index.Find(test.ID)
		if !ok {
			return nil, nil, unknownTest(test.ID, l.Origins[i])
		}
		if finds[t] != nil {
			return nil, nil, input.ListedTwice(test.ID, l.Origins[i], l.Origins[i])
		}
		finds[t] = test.Covers
	}
	return model.NewCoverage(finds, len(l.Requirements)), l.Notes, nil
}
