package cli

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

func tuneJSON(t *testing.T, line string) (result tuned) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeed(t, "tune --json "+line)), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func TestOrderRepeatsWhatTuneFound(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, problem := range []string{"--last TestMarshal", "--metric risk --weight encoding/json/decode.go=5"} {
		got := tuneJSON(t, "sample:go-json --runs 24 --evaluations 200 --check 12 -o runs.csv "+problem)
		flags := strings.Join(got.Flags, " ")
		if got.Runs != 24 || got.Mean <= got.DefaultMean || got.P >= 0.01 || !strings.HasSuffix(flags, problem) {
			t.Errorf("got %+v", got)
		}
		rows := studyRows(t, "runs.csv")
		i := slices.IndexFunc(rows, func(row map[string]string) bool {
			for name, value := range got.Settings {
				if cell, ok := row[strings.ReplaceAll(name, "-", "_")]; ok && cell != value &&
					!strings.HasSuffix(name, "ations") {
					return false
				}
			}
			return true
		})
		if i < 0 {
			t.Fatalf("%s was never run", flags)
		}
		out := succeed(t, "order sample:go-json --json --seed "+rows[i]["seed"]+" "+flags)
		if !strings.Contains(out, `"ce": `+rows[i]["ce"]) {
			t.Errorf("order does not repeat %v", rows[i])
		}
		succeed(t, "study --from runs.csv")
		if err := os.Remove("runs.csv"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTuneVariesWhatIsListedOrElseAllThatIsNotFixed(t *testing.T) {
	t.Chdir(t.TempDir())
	varied := func(flags string) (names []string) {
		succeed(t, "tune sample:paper --runs 12 --evaluations 50 --check 1 --ascii --svg charts -o runs.csv "+flags)
		rows := studyRows(t, "runs.csv")
		for _, name := range []string{"crossover", "mutation", "population", "cooling"} {
			if slices.ContainsFunc(rows, func(row map[string]string) bool { return row[name] != rows[0][name] }) {
				names = append(names, name)
			}
		}
		if err := os.Remove("runs.csv"); err != nil {
			t.Fatal(err)
		}
		return names
	}
	for flags, want := range map[string]string{
		"--crossover PMX":                      "mutation population",
		"--population 4..40 --crossover any":   "crossover population",
		"--population 10,50,225 --mutation SM": "population",
		"--algorithm anneal":                   "cooling",
	} {
		got := strings.Join(varied(flags), " ")
		if got != want {
			t.Errorf("%s varies %s, want %s", flags, got, want)
		}
	}
}

func TestTuneRefusesBadUsage(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, want := range map[string]string{
		"--runs 0":                      "--runs must be",
		"--runs 9999999":                "a tuning has from",
		"--check 0":                     "--check must be",
		"--population 500..10":          "lower number first",
		"--crossover OX2..PMX":          "--crossover must be",
		"--algorithm ratio":             "nothing to tune",
		"--elites 900":                  "900 elites",
		"--evaluations 0 --stagnancy 0": "never stop",
	} {
		if _, err := invoke(t, "tune sample:paper -o x.csv "+flags); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", flags, err, want)
		}
	}
	left, _ := os.ReadDir(".")
	if len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
