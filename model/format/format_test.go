package format

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"frontload/model"
	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

// write saves text in a new folder, and returns its path.
func write(tb testing.TB, name, text string) string {
	tb.Helper()
	return writeAt(tb, filepath.Join(tb.TempDir(), name), text)
}

func writeAt(tb testing.TB, path, text string) string {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		tb.Fatal(err)
	}
	return path
}

func load(tb testing.TB, path string, times ...string) (*model.Suite, []string) {
	tb.Helper()
	s, notes, err := Load(tb.Context(), path, Options{Times: times})
	if err != nil {
		tb.Fatal(err)
	}
	return s, notes
}

// summary lists each test as id=seconds/requirements.
func summary(s *model.Suite) string {
	var tests []string
	for _, test := range s.Tests {
		tests = append(tests, fmt.Sprintf("%s=%v/%d", test.ID, test.Seconds, len(test.Covers)))
	}
	return strings.Join(tests, " ")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// refused checks that err is one line that matches pattern.
func refused(t *testing.T, err error, pattern string) {
	t.Helper()
	if err == nil || strings.Contains(err.Error(), "\n") || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		t.Errorf("got error %v\nwant one line that matches %s", err, pattern)
	}
}

func TestDocumentedExamples(t *testing.T) {
	page, err := os.ReadFile("../../docs/formats.md")
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, m := range regexp.MustCompile("(?s)```(\\w+)\r?\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		files = append(files, write(t, "example."+m[1], m[2]))
	}
	pairs, times, matrix, lines := files[0], files[1], files[2], files[3]
	faults, packages, pinsFile, suite := files[4], files[5], files[6], files[7]
	s, _ := load(t, pairs, times)
	equal(t, summary(s), "login=1.5/2 pay=0.25/1")
	found, _, err := LoadFaults(t.Context(), faults, s, nil)
	equal(t, err, nil)
	equal(t, found.Gains(model.Identity(2)), []int32{0, 1})
	for file, want := range map[string]string{matrix: "t1=4/2 t2=1/2", lines: "1=1/3 2=1/2", suite: "TestCart=0.25/2 TestPay=0/2"} {
		s, _ := load(t, file)
		equal(t, summary(s), want)
	}
	s, _, err = Load(t.Context(), packages, Options{Columns: []string{"package=test"}})
	equal(t, err, nil)
	equal(t, summary(s), "cart.TestNew=1/1 pay.TestNew=1/1")
	pins, err := ReadPins(pinsFile)
	equal(t, err, nil)
	equal(t, pins.Len(), 7)
}
