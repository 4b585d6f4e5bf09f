package gotest

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestParseFlags(t *testing.T) {
	f, err := parseFlags("-mod=mod -short -json", strings.Fields("--race -tags a,b -ldflags -X=a.b=c -test.count 2 -v -timeout 3s -mine x -args -tags"), time.Hour)
	if want := []string{"-race=true", "-tags=a,b", "-ldflags=-X=a.b=c", "-ldflags=-s -w -X=a.b=c"}; err != nil || !slices.Equal(f.build, want) {
		t.Errorf("build flags are %q, %v", f.build, err)
	}
	if want := strings.Fields("-test.short=true -test.count=2 -mine x -tags"); !slices.Equal(f.test, want) || f.timeout != 3*time.Second {
		t.Errorf("test flags are %q, timeout %v", f.test, f.timeout)
	}
	for _, bad := range []string{"-tags", "-json", "-run=(", "-timeout=soon", "-count=0"} {
		if _, err := parseFlags("", []string{bad}, 0); err == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}

func TestOnly(t *testing.T) {
	for args, want := range map[string]string{
		"-v":                 "^TestA$",
		"-run=B":             "",
		"-run=B|":            "^TestA$",
		"-run=(B|A)/x|B/y":   "^TestA$/x",
		"-run=[/|A]/x|est/y": "^TestA$/x|^TestA$/y",
		"-skip=B|A":          "",
		"-skip=A/x":          "^TestA$",
	} {
		f, err := parseFlags("", []string{args}, 0)
		if got := f.only("TestA"); err != nil || got != want {
			t.Errorf("%s gives %q, %v; want %q", args, got, err, want)
		}
	}
}
