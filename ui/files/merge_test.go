package files

import (
	"encoding/json"
	"strings"
	"testing"

	"frontload/model"
	"frontload/model/format"
)

func TestMergePins(t *testing.T) {
	parse := func(text string) model.Pins {
		var pins format.Pins
		if err := json.Unmarshal([]byte("{"+text+"}"), &pins); err != nil {
			t.Fatal(err)
		}
		return pins.Model()
	}
	const slow = `{"match": "Slow", "why": "network"}`
	for name, c := range map[string]struct{ base, mine, theirs, want, clashes string }{
		"both add":    {`"first": ["a"]`, `"first": ["m", "a"]`, `"first": ["a", "t"]`, `"first": ["m", "a", "t"]`, ""},
		"both remove": {`"last": ["a", "b", "c"]`, `"last": ["b", "c"]`, `"last": ["a", "b"]`, `"last": ["b"]`, ""},
		"the same":    {``, `"first": ["a"]`, `"first": ["a"]`, `"first": ["a"]`, ""},
		"they reorder": {`"first": ["a", "b"]`, `"first": ["a", "b", "m"]`, `"first": ["b", "a"]`,
			`"first": ["b", "m", "a"]`, ""},
		"they move": {`"first": ["a"]`, `"first": ["a", "m"]`, `"at": {"3": "a"}`, `"first": ["m"], "at": {"3": "a"}`, ""},
		"a pattern": {`"last": ["a"]`, `"last": ["m", "a"]`, `"last": ["a", ` + slow + `]`,
			`"last": ["m", "a", ` + slow + `]`, ""},
		"pairs and weights": {`"before": [["a", "b"]], "weights": {"x": 2}`,
			`"before": [["a", "b"], ["m", "n"]], "weights": {"x": 2, "y": 0}`, `"weights": {"x": 5}`,
			`"before": [["m", "n"]], "weights": {"x": 5, "y": 0}`, ""},
		"two places":   {``, `"first": ["a"]`, `"last": ["a", "t"]`, `"first": ["a"], "last": ["t"]`, "the place of a"},
		"one position": {``, `"at": {"2": "m"}`, `"at": {"2": "t"}`, `"at": {"2": "m"}`, "position 2"},
		"two weights":  {`"weights": {"x": 2}`, ``, `"weights": {"x": 3}`, ``, "the weight of x"},
		"two orders": {`"first": ["a", "b", "c"]`, `"first": ["b", "a", "c"]`, `"first": ["a", "c", "b"]`,
			`"first": ["b", "a", "c"]`, "the order of the pinned tests"},
	} {
		got, clashes := mergePins(parse(c.base), parse(c.mine), parse(c.theirs))
		if !got.Equal(parse(c.want)) || strings.Join(clashes, "; ") != c.clashes {
			t.Errorf("%s: got %+v with the clashes %q", name, got, clashes)
		}
		for _, edit := range []model.Pins{parse(c.mine), parse(c.theirs)} {
			one, clashes := mergePins(parse(c.base), edit, parse(c.base))
			other, more := mergePins(parse(c.base), parse(c.base), edit)
			if !one.Equal(edit) || !other.Equal(edit) || len(clashes)+len(more) > 0 {
				t.Errorf("%s: with one side unchanged, %+v became %+v and %+v", name, edit, one, other)
			}
		}
	}
}
