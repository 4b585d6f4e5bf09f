package model

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MaxWeight is the highest weight that a person may give.
const MaxWeight = 1e6

// A Place is a folder, a file, or some lines of a file. Its path uses slashes, and "." is everything.
type Place struct {
	Path string
	// Line and EndLine are the first and last line, or zero for a whole file or folder.
	Line, EndLine int32
}

var lineSuffix = regexp.MustCompile(`^(.*):(\d+)(?:-(\d+))?$`)

// ParsePlace reads PATH, PATH:LINE or PATH:LINE-LINE.
func ParsePlace(text string) (Place, error) {
	place := Place{Path: strings.TrimSpace(text)}
	parts := lineSuffix.FindStringSubmatch(place.Path)
	if parts != nil {
		first, firstErr := strconv.ParseInt(parts[2], 10, 32)
		last, lastErr := strconv.ParseInt(cmp.Or(parts[3], parts[2]), 10, 32)
		if firstErr != nil || lastErr != nil || first < 1 || last < first {
			return Place{}, fmt.Errorf("the lines of %q must count up from 1, as in pay.go:10-25", text)
		}
		place = Place{Path: parts[1], Line: int32(first), EndLine: int32(last)}
	}
	if place.Path == "" {
		return Place{}, fmt.Errorf("%q names no file or folder", text)
	}
	place.Path = CleanPath(strings.TrimSuffix(place.Path, "/...")) // as Go names a folder and all below it
	return place, nil
}

// CleanPath returns the one spelling of a path: with slashes, and no "./" or trailing slash.
func CleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// String spells the place as ParsePlace reads it.
func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.Path
	case p.EndLine == p.Line:
		return fmt.Sprintf("%s:%d", p.Path, p.Line)
	}
	return fmt.Sprintf("%s:%d-%d", p.Path, p.Line, p.EndLine)
}

// Overlaps reports whether two ranges of lines have one in common. It ignores their paths.
func (p Place) Overlaps(q Place) bool { return p.Line <= q.EndLine && q.Line <= p.EndLine }

// Holds reports whether q lies within p, wholly or, for lines, in part.
func (p Place) Holds(q Place) bool {
	if p.Line > 0 {
		return p.Path == q.Path && p.Overlaps(q)
	}
	rest, ok := strings.CutPrefix(q.Path, p.Path)
	return p.Path == "." || ok && (rest == "" || rest[0] == '/' || p.Path == "/")
}

// Place returns where a requirement is. One with no file goes by its name, which may be PATH:LINE.
func (r Requirement) Place() Place {
	if r.File != "" {
		return Place{Path: r.File, Line: r.Line, EndLine: max(r.Line, r.EndLine)}
	}
	if strings.Contains(r.Name, ":") {
		if place, err := ParsePlace(r.Name); err == nil {
			return place
		}
	}
	return Place{Path: r.Name}
}

// Weights say how much places matter to a person. A place that has none weighs 1, and 0 ignores it.
type Weights map[Place]float64

// CheckWeight refuses a number that cannot be a weight.
func CheckWeight(weight float64) error {
	if math.IsNaN(weight) || weight < 0 || weight > MaxWeight {
		return fmt.Errorf("a weight must be a number from 0 to %.0f", MaxWeight)
	}
	return nil
}

// ParseWeight reads a weight.
func ParseWeight(text string) (float64, error) {
	weight, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		weight = math.NaN()
	}
	return weight, CheckWeight(weight)
}

// Places lists the weighted places by path, and then by line.
func (w Weights) Places() []Place {
	return slices.SortedFunc(maps.Keys(w), func(a, b Place) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.EndLine, b.EndLine))
	})
}

// Of returns the weight in force at a place, and the weighted place that it comes from.
// With no weight in force it returns 1 and the zero Place.
func (w Weights) Of(place Place) (weight float64, from Place) {
	for _, candidate := range w.over(place.Path) {
		if candidate.Line == 0 || candidate.Overlaps(place) {
			return w[candidate], candidate
		}
	}
	return 1, Place{}
}

// over lists the weighted places that bear on a file or folder, the most specific first:
// ranges of its lines from the narrowest, then the path itself, then the folders above it.
func (w Weights) over(name string) []Place {
	name = CleanPath(name)
	var ranges, paths []Place
	for place := range w {
		switch {
		case place.Line > 0 && place.Path == name:
			ranges = append(ranges, place)
		case place.Line == 0 && place.Path != "." && place.Holds(Place{Path: name}):
			paths = append(paths, place)
		}
	}
	slices.SortFunc(ranges, func(a, b Place) int {
		narrower := cmp.Compare(a.EndLine-a.Line, b.EndLine-b.Line)
		return cmp.Or(narrower, cmp.Compare(w[b], w[a]), cmp.Compare(a.Line, b.Line))
	})
	slices.SortFunc(paths, func(a, b Place) int { return cmp.Compare(len(b.Path), len(a.Path)) })
	if _, ok := w[Place{Path: "."}]; ok {
		paths = append(paths, Place{Path: "."})
	}
	return append(ranges, paths...)
}

// Apply returns the weight of each requirement, and the weighted places that hold no requirement.
func (w Weights) Apply(requirements []Requirement) (weights []float64, unmatched []Place) {
	weights = slices.Repeat([]float64{1}, len(requirements))
	if len(w) == 0 {
		return weights, nil
	}
	matched := map[Place]bool{}
	for from := 0; from < len(requirements); {
		// A file's requirements mostly come together, and are weighed together.
		to := from + 1
		for to < len(requirements) && requirements[to].File != "" && requirements[to].File == requirements[from].File {
			to++
		}
		w.applyToFile(requirements[from:to], weights[from:to], matched)
		from = to
	}
	return weights, slices.DeleteFunc(w.Places(), func(place Place) bool { return matched[place] })
}

// applyToFile sets the weights of some requirements of one file, and notes which weighted places hold any.
func (w Weights) applyToFile(requirements []Requirement, weights []float64, matched map[Place]bool) {
	// The least specific weight goes first, and the others overwrite it.
	for _, place := range slices.Backward(w.over(requirements[0].Place().Path)) {
		weight, holdsAny := w[place], false
		for r := range requirements {
			if place.Line == 0 || place.Overlaps(requirements[r].Place()) {
				weights[r] = weight
				holdsAny = true
			}
		}
		if holdsAny {
			matched[place] = true
		}
	}
}
