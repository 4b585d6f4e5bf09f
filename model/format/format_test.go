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
