package format

import (
	"errors"
	"io/fs"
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
	equal(t, pins, model.Pins{First: []string{"TestPay"}, Last: []string{"7"}, At: map[int]string{2: "TestCart"}, Before: [][2]string{{"TestPay", "TestIdle"}}})
}

func TestWrittenPinsAreRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), PinsFile)
	rapid.Check(t, func(r *rapid.T) {
		pins := modeltest.Pins(r, modeltest.Suite(r, 8))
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

func FuzzPins(f *testing.F) {
	addFiles(f, "testdata/pins-v1.json")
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
