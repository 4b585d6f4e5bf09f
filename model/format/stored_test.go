package format

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/model"
	"frontload/model/modeltest"
)

func TestVersion1Suite(t *testing.T) {
	s, _ := load(t, "testdata/suite-v1.json")
	equal(t, s, &model.Suite{
		Name: "shop", Unit: "block", Project: &model.Project{Runner: "go", Commit: "0123abc"},
		Requirements: []model.Requirement{{File: "cart.go", Line: 3, EndLine: 6}, {File: "cart.go", Line: 8, EndLine: 8}, {Name: "checkout"}},
		Tests: []model.Test{
			{ID: "TestCart", Seconds: 0.25, Covers: []int32{0, 2}},
			{ID: "TestPay", Note: "failed", Covers: []int32{1, 2}},
			{ID: "TestIdle", Seconds: 2, Covers: []int32{}},
		},
	})
}

func TestVersion1Pins(t *testing.T) {
	pins, err := ReadPins("testdata/pins-v1.json")
	equal(t, err, nil)
	equal(t, pins, model.Pins{First: []string{"TestPay"}, Last: []string{"7"}, At: map[int]string{2: "TestCart"}, Before: [][2]string{{"TestPay", "TestIdle"}}})
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		s := modeltest.Suite(r, 8)
		s.Unit, s.Project = "line", &model.Project{Runner: "go"}
		for i := range s.Tests {
			s.Tests[i].ID += rapid.StringMatching(`[ -~é日\x1b]{0,4}`).Draw(r, "id") + ";"
			s.Tests[i].Note = rapid.String().Draw(r, "note")
		}
		for i := range s.Requirements {
			n := rapid.Int32Range(0, 23).Draw(r, "requirement")
			s.Requirements[i] = model.Requirement{Name: "n"[:n%2], File: "f"[:n/2%2], Line: n / 4 % 2, EndLine: n / 8}
		}
		pins := modeltest.Pins(r, s)
		if err := errors.Join(WriteSuite(filepath.Join(folder, SuiteFile), s), WritePins(filepath.Join(folder, PinsFile), pins)); err != nil {
			r.Fatal(err)
		}
		for i, test := range s.Tests {
			s.Tests[i].Covers = slices.AppendSeq([]int32{}, slices.Values(test.Covers))
			slices.Sort(s.Tests[i].Covers)
		}
		if got, _, err := Load(t.Context(), folder, Options{}); !reflect.DeepEqual(got, s) {
			r.Fatalf("read %+v, %v; wrote %+v", got, err, s)
		}
		if got, err := ReadPins(filepath.Join(folder, PinsFile)); err != nil || !got.Equal(pins) {
			r.Fatalf("read %+v, %v; wrote %+v", got, err, pins)
		}
	})
}

func TestBadSuiteFiles(t *testing.T) {
	const start = `{"requirements":[{"names":["r"]}],"tests":[` + "\n"
	for text, want := range map[string]string{
		`{"new":[1],` + "\n" + `"version":2}`:              `s.json:2: this suite file is version 2, from a newer frontload`,
		start + `{"id":"a","covers":"AAI="}]}`:             `s.json:2: the coverage of the test "a" is damaged`,
		start + `{"id":"a","covers":"AA=="}]}`:             `s.json:2: .*damaged`,
		start + `{"id":"a","seconds":-1}]}`:                `s.json:2: .*negative`,
		start + `{"id":"a","seconds":"x"}]}`:               `s.json:2: expected a number`,
		start + `{"id":"a"},` + "\n" + `{"id":"a"}]}`:      `s.json:3: the test "a" is listed twice`,
		start + `{"id":"a"}]}`:                             `s.json:2: nothing is covered`,
		start + `{"id":`:                                   `s.json:2: the suite file is cut short`,
		`{"requirements":[{"names":["r"],"lines":[1,2]}]}`: `differ in length`,
	} {
		_, _, err := Load(t.Context(), write(t, "s.json", text), Options{})
		refused(t, err, want)
	}
}

func TestPinsFiles(t *testing.T) {
	pins, err := ReadPins(write(t, "p.json", utf16("{\r\n\"First\": [\"é\"]}\r\n")))
	equal(t, err, nil)
	equal(t, pins.First, []string{"é"})
	_, err = ReadPins("missing.json")
	equal(t, errors.Is(err, fs.ErrNotExist), true)
	for text, want := range map[string]string{
		`"version": 2, "later": []}`:    `:2: this pins file is version 2`,
		`"frist": ["a"]}`:               `:2: unknown key "frist" in a pins file`,
		`"first": "a"}`:                 `:2: expected a list in \[\] in "first"`,
		`"first": [null]}`:              `:2: expected a test id`,
		`"first": ["a",]}`:              `:2: not valid JSON`,
		`"at": {"five": "a"}}`:          `:2: expected a whole number in "at"`,
		`"at": {"1": "a", "1": "b"}}`:   `:2: the key "1" comes twice`,
		`"before": [["a", "b", "c"]]}`:  `:2: expected pairs of ids`,
		`"before": ["a", "b"]}`:         `:2: expected pairs of ids`,
		`"first": []} {"first": ["a"]}`: `:2: more text follows`,
	} {
		_, err := ReadPins(write(t, "p.json", "{\n"+text))
		refused(t, err, want)
	}
}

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
		faults, err := ReadFaults(write(t, "faults.txt", text), s)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, faults.Gains(model.Identity(3)), []int32{0, 1, 1})
	}
	_, err := ReadFaults(write(t, "faults.csv", "t1,f1\nt9,f1\n"), s)
	refused(t, err, `:2: the suite has no test "t9"`)
}
