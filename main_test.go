package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"frontload/model/modeltest"
)

// binary is the built program, which every test here runs.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "frontload-test")
	if err != nil {
		panic(err)
	}
	if binary = filepath.Join(dir, "frontload"); runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
	if err := os.RemoveAll(dir); err != nil {
		panic(err)
	}
}

// TestCommands runs the scripts in ui/cli/testdata/script. "status N ARGS…" runs frontload and expects that exit status.
func TestCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "ui/cli/testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "exit status 0"
				if err := ts.Exec(binary, args[1:]...); err != nil {
					got = err.Error()
				}
				if got != "exit status "+args[0] {
					ts.Fatalf("%s, want %s", got, args[0])
				}
				if stderr := ts.ReadFile("stderr"); args[0] == "2" && strings.Count(stderr, "\n") != 1 {
					ts.Fatalf("the error is not one line: %q", stderr)
				}
			},
		},
	})
}

func output(t testing.TB, dir string, args ...string) []byte {
	t.Helper()
	cmd := exec.Command(binary, args...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v", args, err)
	}
	return out
}

func TestFigure7(t *testing.T) {
	for name, want := range map[string][2]float64{
		"DS": {0.8169, 0.6093}, "GB": {0.4389, 0.7810}, "JD": {0.6686, 0.6911}, "LF": {0.9903, 0.9903},
		"RM": {0.2612, 0.9215}, "RP": {0.6957, 0.9154}, "SK": {0.8847, 0.7520}, "TM": {0.8464, 0.8002},
	} {
		var got struct {
			CE      float64
			Reverse float64 `json:"reverse_ce"`
		}
		err := json.Unmarshal(output(t, "", "score", "--json", modeltest.Data(t, "gelations/"+name+"Coverage.dat")), &got)
		if err != nil {
			t.Fatal(err)
		}
		if math.Abs(got.CE-want[0]) > 0.00005 || math.Abs(got.Reverse-want[1]) > 0.00005 {
			t.Errorf("%s scores %v, want %v", name, got, want)
		}
	}
}
