package format

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"frontload/model"
	"frontload/model/modeltest"
)

func TestVersion1Pins(t *testing.T) {
	pins, err := ReadPins("testdata/pins-v1.json")
	equal(t, err, nil)
	equal(t, pins, model.Pins{
		First:  []string{"TestPay"},
		Last:   []string{"7"},
		At:     map[int]string{2: "TestCart"},
		Before: [][2]string{{"TestPay", "TestIdle"}},
	})
}

func TestVersion2Pins(t *testing.T) {
	pins, err := ReadPins("testdata/pins-v2.json")
	equal(t, err, nil)
	equal(t, pins, model.Pins{
		First: []string{"TestPay"},
		Last:  []string{"TestSlow"},
		At:    map[int]string{9: "TestCart"},
		Patterns: []model.Pattern{
			{Match: "^TestSmoke"},
			{Match: "Flaky|_e2e", Why: "needs the network & a <token>", Last: true, Index: 1},
		},
		Weights: model.Weights{{Path: "billing"}: 10, {Path: "billing/tax.go", Line: 10, EndLine: 25}: 0.5, {Path: "gen"}: 0},
	})
	stored, err := os.ReadFile("testdata/pins-v2.json")
	equal(t, err, nil)
	equal(t, writtenPins(t, pins), string(stored))
}

func writtenPins(t *testing.T, pins model.Pins) string {
	path := filepath.Join(t.TempDir(), PinsFile)
	equal(t, WritePins(path, pins), nil)
	text, err := os.ReadFile(path)
	equal(t, err, nil)
	return string(text)
}

func TestPinsAreVersion2OnlyWhenTheyNeedIt(t *testing.T) {
	plain, place := model.Pins{First: []string{"a"}}, model.Place{Path: "gen"}
	for version, all := range map[string][]model.Pins{
		`"version": 1`: {{}, plain, plain.WithWeight(place, 0).WithoutWeight(place)},
		`"version": 2`: {plain.WithWeight(place, 0), plain.WithPattern("Slow", "", true)},
	} {
		for _, pins := range all {
			equal(t, strings.Contains(writtenPins(t, pins), version), true)
		}
	}
}

func TestWrittenPinsAreRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), PinsFile)
	rapid.Check(t, func(r *rapid.T) {
		pins := modeltest.Pins(r, modeltest.Suite(r, 8))
		for _, match := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b|c", "^t1$"}), 0, 3).Draw(r, "patterns") {
			pins = pins.WithPattern(match, "why", rapid.Bool().Draw(r, "last"))
			pins = pins.WithFirst([]string{match}).WithLast([]string{match + "2"})
		}
		if err := WritePins(path, pins); err != nil {
			r.Fatal(err)
		}
		if got, err := ReadPins(path); err != nil || !got.Equal(pins) {
			r.Fatalf("read %+v, %v; wrote %+v", got, err, pins)
		}
	})
}

func TestPinsFiles(t *testing.T) {
	pins, err := ReadPins(write(t, "p.json", utf16("{\r\n\"First\": [\"é\"]}\r\n")))
	equal(t, err, nil)
	equal(t, pins.First, []string{"é"})
	_, err = ReadPins("missing.json")
	equal(t, errors.Is(err, fs.ErrNotExist), true)
	for text, want := range map[string]string{
		`"version": 3, "later": []}`:        `:2: this pins file is version 3`,
		`"last": [{"match": "("}]}`:         `:2: expected a regular expression`,
		`"last": [{"why": "slow"}]}`:        `:2: expected a pattern`,
		`"last": [{"match": "a", "y": 1}]}`: `:2: expected a pattern`,
		`"weights": {"a": "ten"}}`:          `:2: expected a number from 0 .*a.*ten`,
		`"weights": {"a": -1}}`:             `:2: expected a number from 0`,
		`"weights": {"a": null}}`:           `:2: expected a number from 0`,
		`"weights": {"a.go:9-3": 2}}`:       `:2: expected a folder, a file`,
		`"weights": {"a": 2, "a/": 3}}`:     `:2: expected one weight for "a"`,
		`"weights": ["a"]}`:                 `:2: expected weights such as`,
		`"frist": ["a"]}`:                   `:2: unknown key "frist" in a pins file`,
		`"first": "a"}`:                     `:2: expected a list in \[\] in "first"`,
		`"first": [null]}`:                  `:2: expected a test id`,
		`"first": ["a",]}`:                  `:2: not valid JSON`,
		`"at": {"five": "a"}}`:              `:2: expected a whole number in "at"`,
		`"at": {"1": "a", "1": "b"}}`:       `:2: the key "1" comes twice`,
		`"before": [["a", "b", "c"]]}`:      `:2: expected pairs of ids`,
		`"before": ["a", "b"]}`:             `:2: expected pairs of ids`,
		`"first": []} {"first": ["a"]}`:     `:2: more text follows`,
	} {
		_, err := ReadPins(write(t, "p.json", "{\n"+text))
		refused(t, err, want)
	}
}

func FuzzPins(f *testing.F) {
	addFiles(f, "testdata/pins-v1.json", "testdata/pins-v2.json")
	path := filepath.Join(f.TempDir(), PinsFile)
	f.Fuzz(func(t *testing.T, text string) {
		pins, err := ReadPins(writeAt(t, path, text))
		if err != nil && (!strings.HasPrefix(err.Error(), path+":") || strings.Contains(err.Error(), "\n")) {
			t.Fatalf("bad error %q", err)
		}
		if !NewPins(pins).Model().Equal(pins) {
			t.Fatalf("%+v changes on conversion", pins)
		}
	})
}
