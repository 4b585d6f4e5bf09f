package format

import (
	"fmt"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"frontload/model"
)

// The file is the merge of two branches. One edited cart/cart.go, and so holds the newer coverage of it.
// The other added TestRefund, whose coverage of that file is from before the edit.
func TestVersion2Suite(t *testing.T) {
	s, _ := load(t, "testdata/suite-v2.json")
	const add, pay, refund = "shop/cart.TestAdd", "shop/pay.TestPay/card", "shop/pay.TestRefund"
	equal(t, s, &model.Suite{
		Name: "shop", Unit: "block",
		Requirements: []model.Requirement{
			{File: "cart/cart.go", Line: 3, EndLine: 4, Column: 16}, {File: "cart/cart.go", Line: 4, EndLine: 5, Column: 16},
			{File: "cart/cart.go", Line: 7, EndLine: 7, Column: 2},
		},
		Tests: []model.Test{
			{ID: add, Seconds: 0.25, Covers: []int32{1, 2}},
			{ID: pay, Seconds: 2, Covers: []int32{0}},
			{ID: refund, Seconds: 0.001, Covers: []int32{0}, Note: "passes only after " + pay},
		},
		Project: &model.Project{
			Runner: "go", Targets: []string{"./..."}, Flags: []string{"-short"},
			Files: map[string][]byte{"cart/cart.go": {1, 2, 3}, "go.mod": {4, 5, 6}, "pay/rates.txt": {1, 2, 3, 4, 5, 6}},
			Sources: map[string]map[string][2]int32{
				"cart/cart_test.go": {add: {5, 9}}, "pay/pay_test.go": {pay: {5, 12}, refund: {14, 20}},
			},
			Needs: map[string][]string{refund: {pay}}, BrokenBy: map[string][]string{},
			Units: []model.TestUnit{
				{Path: "cart", Prefix: "shop/cart.", Tests: []string{add}, Startup: 0.002},
				{Path: "pay", Prefix: "shop/pay.", Tests: []string{pay, refund}, Startup: 0.003},
			},
			Traits: map[string]model.Trait{pay: model.Stale, refund: model.FailsAlone | model.Stale},
			Opens:  map[string][]string{"pay/rates.txt": {refund}},
			Setups: map[string]string{pay: "bank", refund: "bank"}, Groups: [][]string{{pay, refund}},
			Shared: []string{"go.mod"},
		},
	})
}

func TestBadVersion2Suites(t *testing.T) {
	text, err := os.ReadFile("testdata/suite-v2.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ from, to, want string }{
		{`"fails_alone"`, `"shy"`, `s.json:\d+: the test "shop/pay.TestRefund" has the unknown trait "shy"`},
		{`"seconds":2`, `"seconds":-2`, `s.json:\d+: .*negative`},
		{`"go.mod"`, `"cart/cart.go"`, `s.json:\d+: "cart/cart.go" has two entries`},
		{`"TestRefund"`, `"TestPay/card"`, `listed twice`},
		{`"covers":"AAQAAg=="`, `"covers":"AAQAAw=="`, `s.json:\d+: the coverage of "cart/cart.go" is damaged`},
		{`"covers":"AAQAAg=="`, `"covers":"AQQAAg=="`, `damaged`},
		{`"covers":"AAQAAg=="`, `"covers":"AAE="`, `damaged`},
		{`"blocks":"BAEQAwAC"`, `"blocks":"BAE="`, `damaged`},
	} {
		if !strings.Contains(string(text), c.from) {
			t.Fatalf("the file lacks %s", c.from)
		}
		_, _, err := Load(t.Context(), write(t, "s.json", strings.Replace(string(text), c.from, c.to, 1)), Options{})
		refused(t, err, c.want)
	}
}

func FuzzCollected(f *testing.F) {
	text, err := os.ReadFile("testdata/suite-v2.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(text)
	f.Fuzz(func(t *testing.T, text []byte) {
		s, err := ParseSuite("s.json", text)
		for i := 0; err == nil && i < len(s.Tests); i++ {
			if slices.ContainsFunc(s.Tests[i].Covers, func(r int32) bool { return int(r) >= len(s.Requirements) }) {
				t.Fatal("a test covers what does not exist")
			}
		}
	})
}

// A sketch is a small project. Package p has one source file, and tests that may cover any package's.
type sketch struct {
	// texts stands for the text of each package's file.
	texts [3]byte
	// covers has, for each test of each package, a bit for each of the 4 blocks of each file.
	covers [3][]int
}

func (k *sketch) suite() *model.Suite {
	p := &model.Project{Runner: "go", Files: map[string][]byte{}}
	s := &model.Suite{Project: p}
	for pkg, text := range k.texts {
		file := fmt.Sprintf("p%d/x.go", pkg)
		p.Files[file] = []byte{text, 0, 0}
		for line := range int32(4) {
			s.Requirements = append(s.Requirements, model.Requirement{File: file, Line: line + 1, EndLine: line + 1})
		}
		unit := model.TestUnit{Path: path.Dir(file), Prefix: path.Dir(file) + "."}
		for i, bits := range k.covers[pkg] {
			test := model.Test{ID: fmt.Sprint(unit.Prefix, i), Seconds: 1}
			for r := range int32(12) {
				if bits>>r&1 == 1 {
					test.Covers = append(test.Covers, r)
				}
			}
			s.Tests, unit.Tests = append(s.Tests, test), append(unit.Tests, test.ID)
		}
		p.Units = append(p.Units, unit)
	}
	return s
}

func coveredBy(s *model.Suite) map[string][]model.Requirement {
	covered := map[string][]model.Requirement{}
	for _, test := range s.Tests {
		for _, r := range test.Covers {
			covered[test.ID] = append(covered[test.ID], s.Requirements[r])
		}
	}
	return covered
}

// Whatever the history of edits, the file reads back as the last suite, and an edit
// to one package leaves every other package's entries as they were.
func TestSavesRewriteOnlyWhatChanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		save := func(file *Collected, s *model.Suite) *Collected {
			text, err := file.updatedText(s)
			if err == nil {
				file, err = newCollected(SuiteFile, text, false)
			}
			if err != nil || !reflect.DeepEqual(coveredBy(file.Suite), coveredBy(s)) || len(file.Suite.Project.Traits) > 0 {
				t.Fatalf("read %+v, %v; wrote %+v", file.Suite, err, s)
			}
			return file
		}
		coverage := rapid.SampledFrom([]int{1, 0x003, 0x050, 0x111, 0xf00, 0xfff})
		k := &sketch{covers: [3][]int{{1}, {0x11}, {0x100, 0x100}}}
		before := save(&Collected{}, k.suite())
		for range 3 {
			edited := rapid.IntRange(0, 2).Draw(t, "package")
			k.texts[edited] ^= rapid.ByteRange(1, 2).Draw(t, "text") // which often brings an earlier text back
			k.covers[edited] = rapid.SliceOfN(coverage, 1, 3).Draw(t, "tests")
			other := k.covers[rapid.IntRange(0, 2).Draw(t, "dependent")]
			other[0] = coverage.Draw(t, "its coverage")

			after := save(before, k.suite())
			isEdited := func(e *entry) bool { return strings.HasPrefix(e.Path, fmt.Sprint("p", edited)) }
			others := func(c *Collected) []*entry { return slices.DeleteFunc(slices.Clone(c.entries), isEdited) }
			if !reflect.DeepEqual(others(before), others(after)) {
				t.Fatalf("an edit to p%d turned\n%s\ninto\n%s", edited, before.text, after.text)
			}
			before = after
		}
		if !slices.Equal(save(before, k.suite()).text, before.text) {
			t.Fatal("saving the same suite changed the file")
		}
	})
}
