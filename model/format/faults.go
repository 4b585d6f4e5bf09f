package format

import (
	"context"
	"errors"

	"frontload/model"
)

// ReadFaults reads which of the suite's tests find which faults: pairs of test and fault, or a matrix.
func ReadFaults(path string, suite *model.Suite) (faults *model.Coverage, err error) {
	err = withInput(context.Background(), path, nil, func(in *source) error {
		d := &draft{path: path}
		if err := readAnyTable(in, d); err != nil {
			return err
		}
		if len(d.Requirements) == 0 {
			return errors.New("no test finds a fault")
		}
		index, finds := testIndex(suite.Index()), make([][]int32, len(suite.Tests))
		for i, test := range d.Tests {
			t, ok := index.find(test.ID)
			if !ok {
				return unknownTest(test.ID, d.origins[i])
			}
			if finds[t] != nil {
				return listedTwice(test.ID, d.origins[i], d.origins[i])
			}
			finds[t] = test.Covers
		}
		faults = model.NewCoverage(finds, len(d.Requirements))
		return nil
	})
	return faults, err
}
