package history

import (
	"os"
	"path/filepath"
	"testing"

	"frontload/engine/plan"
)

func TestFilesOfEveryVersionOpen(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "LocalAppData", "HOME"} {
		t.Setenv(name, t.TempDir())
	}
	path, _ := store("project").Path()
	load := func(text string) (*Past, error) {
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
		return Load("project")
	}
	for _, text := range []string{
		`{"version":1,"failed":["A"],"search":"AAAA","order":[1,0]}`,
		`{"version":2,"tests":{"A":{"failure_rate":0.3,"failed_last":true}},"failed_under":{"A":{"command":"c","sources":"s"}},
		"unit_seconds":{"p":2},"passes":{"c":{"sources":"r","latest":true,"seconds":3}},"last_pass":{"a.go":"AAAA"}}`,
	} {
		past, err := load(text)
		if err != nil || past.Tests["A"] != (plan.Record{FailureRate: 0.3, FailedLast: true}) {
			t.Errorf("%s: %+v, %v", text, past, err)
		}
	}
	if _, err := load(`{"version":3}`); err == nil {
		t.Error("a newer file was read")
	}
}

func TestOnlyWhatIsWorthKnowingIsKept(t *testing.T) {
	past := &Past{}
	past.upgrade()
	before, after := Conditions{"run", "broken"}, Conditions{"run", "mended"}
	for _, id := range []string{"mended", "flaky"} {
		past.Add(Sample{ID: id, Outcome: plan.Failed}, before)
	}
	past.Add(Sample{ID: "flaky"}, before)
	past.Add(Sample{ID: "mended"}, after)
	past.Add(Sample{ID: "steady", Seconds: 1.1, Collected: 1}, after)
	past.Add(Sample{ID: "slower", Seconds: 3, Collected: 1}, after)
	_, keptSteady := past.Tests["steady"]
	if keptSteady || past.Tests["slower"].Seconds != 3 || past.Tests["mended"].FailureRate == 0 || past.Unreliable("mended") ||
		past.Tests["flaky"].FailureRate != 0 || !past.Unreliable("flaky") {
		t.Errorf("got %+v", past.Tests)
	}
}
