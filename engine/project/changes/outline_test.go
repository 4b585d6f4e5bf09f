package changes

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"frontload/model"
)

const samplePython = `"""A docstring with def fake(): and a ( in it.
"""
from a import (b,
    c as d)
LIMIT: int = max(  # a comment with a "
    1, 2)
TEXT = 'it\'s' \
    '''
def fake():
'''

@cache
@other(1)
async def f(x,
      y):
    def inner(): pass
# a comment at the margin
    return x

class Box(Base):
    size = 3
    def open(self): pass
TABLE["key"] = f
if __name__ == "__main__":
    f()
`

const sampleGo = `package p

import (
	_ "embed"
	"gopkg.in/yaml.v3"
)

const (
	A = iota
	B
)

//line other.y:100
var x, _ = f()
var _ I = T{}

func init() {}

func (t *T[K]) Method(
	a int,
) {
}
`

func describeOutline(declarations []*declaration) (lines []string) {
	for _, d := range declarations {
		line := fmt.Sprintf("%d-%d %s %s", d.lines.from+1, d.lines.to, d.owner, strings.Join(d.names, ","))
		if d.implicit {
			line += " implicit"
		}
		if d.cached {
			line += " cached"
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

func TestOutlines(t *testing.T) {
	want := []string{
		"3-4 b,c,d", "5-6 LIMIT", "7-10 TEXT", "12-18 f cached", "20-20 Box", "21-21 Box size", "22-22 Box open",
		"23-23 TABLE implicit", "24-25",
	}
	if got := describeOutline(outlinePython([]byte(samplePython))); !slices.Equal(got, want) {
		t.Errorf("Python:\n got %q\nwant %q", got, want)
	}
	want = []string{"4-4 implicit", "5-5 yaml", "8-11 A,B", "14-14 x", "15-15", "17-17 init implicit", "19-22 T Method"}
	if got := describeOutline(outlineGo([]byte(sampleGo))); !slices.Equal(got, want) {
		t.Errorf("Go:\n got %q\nwant %q", got, want)
	}
}

// A file is often saved half written. Whatever it holds, it must be traced without a panic.
func FuzzTrace(f *testing.F) {
	f.Add(samplePython, samplePython[:90], true)
	f.Add(sampleGo, sampleGo[:len(sampleGo)-20], false)
	f.Add(sampleGo, "", false)
	f.Fuzz(func(_ *testing.T, then, now string, python bool) {
		name := "a.go"
		if python {
			name = "a.py"
		}
		edited := &file{path: name, text: []byte(now), hashes: hashLines([]byte(now))}
		tree := &Tree{python: python, files: map[string]*file{name: edited}}
		tree.Drift(&model.Suite{
			Tests:        []model.Test{{ID: "t", Covers: []int32{0}}},
			Requirements: []model.Requirement{{File: name, Line: 2, EndLine: 5}},
			Project:      &model.Project{Files: map[string][]byte{name: hashLines([]byte(then))}},
		})
	})
}

func TestLongStrings(t *testing.T) {
	for name, text := range map[string]string{
		"a.go": "package a // `\nconst s = `\n// text\n`\n// comment\n",
		"a.py": "# '''\ns = '''\n# text\n'''\n# comment\n",
	} {
		got := (&file{path: name, text: []byte(text)}).longStrings()
		if !slices.Equal(got, []span{{1, 4}}) {
			t.Errorf("%s has long strings at %v", name, got)
		}
	}
}

func TestAFixtureHasTheNameThatItIsGiven(t *testing.T) {
	got := outlinePython([]byte("@pytest.fixture(scope='module', name='db')\ndef make_db(): pass\n"))[0].names
	if !slices.Equal(got, []string{"make_db", "db"}) {
		t.Errorf("its names are %v", got)
	}
}
