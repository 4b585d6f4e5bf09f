package format

import (
	"bytes"
	"testing"

	"frontload/model"
	"frontload/model/modeltest"
)

func TestOrderFiles(t *testing.T) {
	s := modeltest.New([]float64{1, 1, 1}, []int{1}, []int{2}, []int{3})
	var written bytes.Buffer
	equal(t, WriteOrder(&written, []string{"t3", "t1"}), nil)
	for _, text := range []string{written.String(), utf16(" t3 \r\n\r\nt1")} {
		order, err := ReadOrder(write(t, "order.txt", text), s)
		equal(t, err, nil)
		equal(t, order, model.Order{2, 0})
	}
	for text, want := range map[string]string{"t1\n\nt9\n": `:3: the suite has no test "t9"`, "t1\nt1": ":2: .* twice", "\n": "no test is listed"} {
		_, err := ReadOrder(write(t, "order.txt", text), s)
		refused(t, err, want)
	}
}

func TestFaultFiles(t *testing.T) {
	s := modeltest.New([]float64{1, 1, 1}, []int{1}, []int{2}, []int{3})
	for _, text := range []string{"Test\tFault\nt3\tf1\nt3\tf2\nt2\tf2\n", "test,f1,f2\nt2,,x\nt3,x,x\n"} {
		faults, _, err := LoadFaults(t.Context(), write(t, "faults.txt", text), s, nil)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, faults.Gains(model.Identity(3)), []int32{0, 1, 1})
	}
	_, _, err := LoadFaults(t.Context(), write(t, "faults.csv", "t1,f1\nt9,f1\n"), s, nil)
	refused(t, err, `:2: the suite has no test "t9"`)
}
