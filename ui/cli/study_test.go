package cli

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"frontload/engine/catalog"
	"frontload/engine/study"
)

// invoke runs a command line, split at spaces, and returns its standard output.
func invoke(t *testing.T, line string) (string, error) {
	t.Helper()
	var out bytes.Buffer
	root := newRoot()
	root.SetArgs(strings.Fields(line))
	root.SetOut(&out)
	root.SetErr(new(bytes.Buffer))
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

func succeed(t *testing.T, line string) string {
	t.Helper()
	out, err := invoke(t, line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return out
}

// studyRows returns a results file's rows by column, without their times.
func studyRows(t *testing.T, path string) (rows []map[string]string) {
	t.Helper()
	text, _ := os.ReadFile(path)
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(records) < 2 {
		t.Fatalf("%s: %v\n%s", path, err, text)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		delete(row, "seconds")
		rows = append(rows, row)
	}
	return rows
}

func TestOrderRepeatsEveryRowOfAStudy(t *testing.T) {
	t.Chdir(t.TempDir())
	const problem = " sample:go-json --last TestMarshal --metric "
	for _, metric := range []string{"ce", "apbc"} {
		succeed(t, "study"+problem+metric+" --algorithm ga,rgrasp,anneal,climb,random,ratio --population 8,12 --alphas 0,0.5 --alphas 1"+
			" --moves 20 --generations 4 --trials 1 -o "+metric+".csv")
		rows := studyRows(t, metric+".csv")
		for _, row := range rows {
			line := "order" + problem + metric + " --json --generations " + row["max_generations"]
			for _, s := range catalog.Settings() {
				value := row[strings.ReplaceAll(s.Name, "-", "_")]
				if value != "" && s.Name != "generations" && s.Name != "evaluations" {
					line += " --" + s.Name + " " + value
				}
			}
			var got struct {
				CE          float64
				Evaluations int64
			}
			if err := json.Unmarshal([]byte(succeed(t, line)), &got); err != nil {
				t.Fatal(err)
			}
			if strconv.FormatFloat(got.CE, 'f', -1, 64) != row["ce"] ||
				strconv.FormatInt(got.Evaluations, 10) != row["evaluations"] {
				t.Errorf("%s gives CE %v in %d evaluations, and the study %v", line, got.CE, got.Evaluations, row)
			}
		}
		if len(rows) != 8 {
			t.Errorf("%d rows", len(rows))
		}
	}
}

func TestShardsMergeIntoTheSameAnalysis(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "study sample:go-json sample:paper --selection ROU,TOU5 --crossover OX2,VR --population 20 --generations 15 --trials 3 "
	trees := func(out string) string { return strings.Split(out, "against time")[0] } // the times follow
	want := succeed(t, line+"-o whole.csv")
	succeed(t, line+"--shard 1/2 -o 1.csv")
	succeed(t, line+"--shard 2/2 -o 2.csv")
	got := succeed(t, "study --from 1.csv 2.csv --svg charts")
	if trees(got) != trees(want) ||
		!strings.Contains(got, " selection: TOU5") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	charts, _ := os.ReadDir("charts")
	if len(charts) != 10 {
		t.Errorf("the charts are %v", charts)
	}
	got = succeed(t, line+"-o 1.csv")
	if trees(got) != trees(want) || len(studyRows(t, "1.csv")) != 24 {
		t.Errorf("a shard resumed as the whole study gives\n%s", got)
	}
}

func TestCompareHasARowForEachSuiteAndAlgorithm(t *testing.T) {
	var rows []comparison
	if err := json.Unmarshal([]byte(succeed(t, "compare sample:paper sample:greedy-fooling --trials 2 --json")),
		&rows); err != nil {
		t.Fatal(err)
	}
	if len(rows) != 2*len(catalog.Methods) {
		t.Fatalf("got %+v", rows)
	}
	fooled := rows[len(catalog.Methods):]
	ratio := fooled[slices.IndexFunc(fooled, func(c comparison) bool { return c.Algorithm == "ratio" })]
	if ratio.Trials != 1 || ratio.A12 != 0 || ratio.Gap < 0.07 || fooled[0].Gap > 1e-9 ||
		ratio.Leader != fooled[0].Algorithm {
		t.Errorf("the leader is %+v, and ratio %+v", fooled[0], ratio)
	}
	out := succeed(t, "compare sample:paper --algorithm ratio --algorithm ga:population=9,selection=tou2 --ascii")
	if !strings.Contains(out, "ga:selection=TOU2,population=9") ||
		strings.ContainsFunc(out, func(r rune) bool { return r > '~' }) {
		t.Errorf("got\n%s", out)
	}
}

func TestStudyAndCompareRefuseBadUsage(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"study sample:paper --selection TRU40,BEST -o x.csv":            `--selection must be`,
		"study sample:paper --stagnancy 0,20 -o x.csv":                  "never stop",
		"study sample:paper --elites 1,999 -o x.csv":                    "999 elites",
		"study sample:paper --grid paper --trials 999":                  "more than the limit",
		"study sample:paper --grid big":                                 "--grid must be paper",
		"study sample:paper --shard 3/2":                                "--shard must be",
		"study sample:paper --shard 0/2":                                "--shard must be",
		"study sample:paper --sample 0":                                 "--sample must be",
		"study sample:paper --trials 0":                                 "--trials must be",
		"study sample:paper --by selection -o x.csv":                    "--by must name",
		"study sample:paper sample:paper":                               "listed twice",
		"study --from x.csv --trials 2":                                 "leave out --trials",
		"study --from x.csv":                                            "x.csv: ",
		"compare sample:paper --algorithm ga:stagnancy=0,evaluations=0": "never stop",
		"compare sample:paper --algorithm best":                         "algorithm must be",
	} {
		if _, err := invoke(t, line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
	left, _ := os.ReadDir(".")
	if len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// Each file was written by the release that brought in its version, with the flags given here.
func TestStudyFilesOfEveryVersionOpenWholeAndGoOn(t *testing.T) {
	for name, flags := range map[string]string{
		"study-v1.csv":        "--last TestMarshal --selection ROU,TOU5 --population 20 --trials 3",
		"study-v1-anneal.csv": "--algorithm anneal,ratio --cooling 0.5,0.6 --moves 50 --trials 2",
		"study-v2.csv":        "--weight encoding/json/decode.go=3 --population 10,20 --evaluations 500 --trials 2",
	} {
		stored := filepath.Join("testdata", name)
		want := studyRows(t, stored)
		if results, err := study.Read(stored); err != nil || len(results.Runs) != len(want) {
			t.Errorf("%s: %d runs, %v", name, len(results.Runs), err)
		}
		succeed(t, "study --from "+stored)

		text, _ := os.ReadFile(stored)
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, text[:len(text)*2/3], 0o600); err != nil {
			t.Fatal(err)
		}
		succeed(t, "study sample:go-json --check 0 -o "+path+" "+flags)
		got := studyRows(t, path)
		for _, row := range slices.Concat(got, want) {
			delete(row, "evaluations") // version 1 left out children whose score was reused
		}
		if !slices.EqualFunc(got, want, maps.Equal) {
			t.Errorf("%s goes on as\n%v\nwant\n%v", name, got, want)
		}
	}
}

func TestStudyRecommendsOnlyWhatSurvivesACheck(t *testing.T) {
	const line = "study sample:go-json --evaluations 400 "
	idle := succeed(t, line+"--population 20 --mutation-rate 0 --mutation DM,EM,ISM,IVM,SIM,SM")
	if strings.Contains(idle, "★") || strings.Contains(idle, "best:") ||
		!strings.Contains(idle, "no detectable difference") {
		t.Errorf("got\n%s", idle)
	}
	out := succeed(t, line+"--population 10,225 --mutation-rate 1 --last TestMarshal --trials 8")
	_, flags, _ := strings.Cut(out, "\nbest: ")
	for _, want := range []string{"--population 10 ", "--mutation-rate 1 ", "--evaluations 400 ", "--last TestMarshal"} {
		if !strings.Contains(flags, want) || !strings.Contains(out, "★") {
			t.Fatalf("no %s in\n%s", want, out)
		}
	}
	succeed(t, "order sample:go-json "+flags)
	out = succeed(t, "study sample:go-json --population 10,225 --generations 5 --check 0")
	if !strings.Contains(out, "favours") {
		t.Errorf("no warning of unequal budgets in\n%s", out)
	}
}
