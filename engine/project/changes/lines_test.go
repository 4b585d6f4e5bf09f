package changes

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

// Every line that survives must map back to itself, and the hunks must account for the rest.
func TestHunksMapLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.IntRange(0, 25), 0, 30)
		then, now := lines.Draw(t, "then"), lines.Draw(t, "now")
		if rapid.Bool().Draw(t, "alike") {
			now = slices.Concat(then[:len(then)/3], now, then[len(then)/2:])
		}
		hash := func(lines []int) (hashes []byte) {
			for _, line := range lines {
				hashes = append(hashes, hashLines(fmt.Appendln(nil, line))...)
			}
			return hashes
		}
		hunks, patched := compare(hash(then), hash(now)), slices.Clone(then)
		for _, h := range slices.Backward(hunks) {
			patched = slices.Replace(patched, h.then.from, h.then.to, now[h.now.from:h.now.to]...)
			if was := h.now.before(hunks); was != h.then {
				t.Fatalf("%v maps to %v", h, was)
			}
		}
		if !slices.Equal(patched, now) {
			t.Fatalf("%v gives %v", hunks, patched)
		}
		for i, line := range now {
			was := span{i, i + 1}.before(hunks)
			isEdited := slices.ContainsFunc(hunks, func(h hunk) bool { return h.now.contains(span{i, i + 1}) })
			if isEdited {
				continue
			}
			if !slices.Contains(then[was.from:was.to], line) {
				t.Fatalf("line %d maps to %v", i+1, was)
			}
			back := lineAfter(int32(was.to), hunks)
			if was.to-was.from == 1 && int(back) != i+1 {
				t.Fatalf("line %d maps to %v, and back to %d", i+1, was, back)
			}
		}
	})
}
