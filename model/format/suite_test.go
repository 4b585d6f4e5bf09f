package format

import (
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
		Requirements: []model.Requirement{
			{File: "cart.go", Line: 3, EndLine: 6}, {File: "cart.go", Line: 8, EndLine: 8}, {Name: "checkout"},
		},
		Tests: []model.Test{
			{ID: "TestCart", Seconds: 0.25, Covers: []int32{0, 2}},
			{ID: "TestPay", Note: "failed", Covers: []int32{1, 2}},
			{ID: "TestIdle", Seconds: 2, Covers: []int32{}},
		},
	})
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
		if err := WriteSuite(filepath.Join(folder, SuiteFile), s); err != nil {
			r.Fatal(err)
		}
		for i, test := range s.Tests {
			s.Tests[i].Covers = slices.AppendSeq([]int32{}, slices.Values(test.Covers))
			slices.Sort(s.Tests[i].Covers)
		}
		if got, _, err := Load(t.Context(), folder, Options{}); !reflect.DeepEqual(got, s) {
			r.Fatalf("read %+v, %v; wrote %+v", got, err, s)
		}
	})
}

func TestBadSuiteFiles(t *testing.T) {
	const start = `{"requirements":[{"names":["r"]}],"tests":[` + "\n"
	for text, want := range map[string]string{
		`{"new":[1],` + "\n" + `"version":3}`:              `s.json:2: this suite file is version 3, from a newer frontload`,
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
