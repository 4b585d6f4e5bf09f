package proof

import (
	"math"
	"sort"
)

// A line is height - slope × time. In a relaxation it stands for a test,
// counting those of its classes whose deadline is least or later.
type line struct {
	height, slope float64
	test          int32
	least         float32
}

func (l line) at(time float64) float64 { return l.height - l.slope*time }

// An envelope is the highest of some lines, from time 0 on. Its last piece is the time axis.
type envelope []piece

type piece struct {
	line
	// from is where the piece starts, and beyond the area under the envelope from there on.
	from, beyond float64
}

// trace returns the envelope of lines, in e's memory. It reorders them.
func (e envelope) trace(lines []line) envelope {
	var top line
	for _, l := range lines {
		if l.height > top.height {
			top = l
		}
	}
	e = append(e[:0], piece{line: top})
	if top.height > 0 {
		e = e.extend(line{}, lines)
	}
	for i := len(e) - 2; i >= 0; i-- {
		e[i].beyond = e.areaFrom(i, e[i].from)
	}
	return e
}

// extend continues e as far as flat, which is known to be on it. This is Quickhull, on lines.
func (e envelope) extend(flat line, lines []line) envelope {
	steep := e[len(e)-1].line
	cross := (steep.height - flat.height) / (steep.slope - flat.slope)
	level := flat.at(cross)
	above, highest, most := 0, line{}, level
	for i, l := range lines {
		v := l.at(cross)
		if v > level && l.slope < steep.slope && l.slope > flat.slope {
			lines[i], lines[above] = lines[above], l
			above++
			if v > most {
				highest, most = l, v
			}
		}
	}
	if above == 0 {
		return append(e, piece{line: flat, from: cross})
	}
	return e.extend(highest, lines[:above]).extend(flat, lines[:above])
}

// areaFrom returns the area under e from a time within piece i.
func (e envelope) areaFrom(i int, time float64) float64 {
	next := &e[i+1]
	return next.beyond + (next.from-time)*e[i].at((time+next.from)/2)
}

// fall returns the time at which e has fallen to a positive level, and the area under it from there on.
func (e envelope) fall(level float64) (time, beyond float64) {
	i := sort.Search(len(e), func(i int) bool { return e[i].at(e[i].from) <= level }) - 1
	if i < 0 {
		return 0, e[0].beyond
	}
	time = max(e[i].from, min(e[i+1].from, (e[i].height-level)/e[i].slope))
	return time, e.areaFrom(i, time)
}

// A sieve turns away most of the lines that cannot be on an envelope: those that
// start lower than a flatter one. It holds the greatest height seen in each band of slopes.
type sieve [1<<11 + 1]float64

func (s *sieve) admits(l line) bool {
	band := math.Float32bits(float32(l.slope)) << 1 >> 21
	if l.height <= s[band] {
		return false
	}
	s[band+1] = max(s[band+1], l.height)
	return true
}
