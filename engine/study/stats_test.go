package study

import (
	"math"
	"slices"
	"testing"

	"frontload/model/modeltest"
)

func TestMain(m *testing.M) { modeltest.Main(m) }

// The expected values in this file come from R 4.5.3, with
//
//	x <- c(0.9712, 0.9655, 0.9801, 0.9733, 0.9590, 0.9768, 0.9741, 0.9120, 0.9699, 0.9725)
//	y <- c(0.9611, 0.9502, 0.9707, 0.9588, 0.9640, 0.9730, 0.9555)
var (
	sampleX = []float64{0.9712, 0.9655, 0.9801, 0.9733, 0.9590, 0.9768, 0.9741, 0.9120, 0.9699, 0.9725}
	sampleY = []float64{0.9611, 0.9502, 0.9707, 0.9588, 0.9640, 0.9730, 0.9555}
)

func near(got, want, relative float64) bool { return math.Abs(got-want) <= relative*math.Abs(want) }

// bw.nrd0(x); bw.nrd0(c(1,1,1,1,1,1,2))
// d <- density(x, n=65536, from=0.9, to=1); approx(d$x, d$y, c(0.912,0.95,0.965,0.973,0.985))$y
func TestDensityEqualsR(t *testing.T) {
	x := slices.Sorted(slices.Values(sampleX))
	bandwidth := Bandwidth(x)
	if !near(bandwidth, 0.00309357444271258, 1e-12) {
		t.Errorf("bandwidth %v", bandwidth)
	}
	got := Bandwidth([]float64{1, 1, 1, 1, 1, 1, 2})
	if !near(got, 0.230501566609843, 1e-12) {
		t.Errorf("bandwidth with no interquartile range %v", got)
	}
	got = Bandwidth([]float64{0.3, 0.3, 0.3})
	if got != 0 {
		t.Errorf("bandwidth of equal values %v", got)
	}
	for at, want := range map[float64]float64{0.912: 12.895834, 0.95: 0.18735755, 0.965: 21.318514, 0.973: 64.036557,
		0.985: 4.1033013} {
		got := Density(x, bandwidth, at)
		if !near(got, want, 1e-5) { // R bins the values
			t.Errorf("density at %v is %v, want %v", at, got, want)
		}
	}
}

// t <- wilcox.test(x, y); c(t$p.value, t$statistic / length(x) / length(y))
func TestMannWhitneyEqualsR(t *testing.T) {
	series := func(from, to int, f func(float64) float64) (values []float64) {
		for i := from; i <= to; i++ {
			values = append(values, f(float64(i)))
		}
		return values
	}
	sines := func(from, to int, shift float64) []float64 {
		return series(from, to, func(i float64) float64 { return math.Sin(i) + shift })
	}
	same := func(i float64) float64 { return i }
	for name, c := range map[string]struct {
		x, y   []float64
		p, a12 float64
	}{
		"x, y": {sampleX, sampleY, 0.0878239407651172, 0.7571428571428571},
		"round(x,2), round(y,2)": {
			[]float64{.97, .97, .98, .97, .96, .98, .97, .91, .97, .97}, []float64{.96, .95, .97, .96, .96, .97, .96},
			0.0673113330414589, 0.7571428571428571,
		},
		"sin(1:49), sin(101:149)+0.2":  {sines(1, 49, 0), sines(101, 149, 0.2), 0.0936726942006319, 0.4014993752603082},
		"sin(1:49), sin(101:149)+0.03": {sines(1, 49, 0), sines(101, 149, 0.03), 0.728882754314259, 0.479383590170762},
		"sin(1:60), sin(101:140)+0.3":  {sines(1, 60, 0), sines(101, 140, 0.3), 0.0228377479038413, 0.365},
		"1:10, 11:20":                  {series(1, 10, same), series(11, 20, same), 1.0825088224469e-05, 0},
		"rep(1,10), rep(2,10)": {slices.Repeat([]float64{1}, 10), slices.Repeat([]float64{2}, 10),
			1.59379116880663e-05, 0},
		"1, 2":                        {[]float64{1}, []float64{2}, 1, 0},
		"all equal, where R gives NA": {[]float64{1, 1}, []float64{1, 1, 1}, 1, 0.5},
	} {
		p, a12 := MannWhitney(c.x, c.y)
		if !near(p, c.p, 1e-9) || !near(a12, c.a12, 1e-12) {
			t.Errorf("%s: p %v and A12 %v, want %v and %v", name, p, a12, c.p, c.a12)
		}
	}
}

// p.adjust(c(0.01,0.04,0.03,0.005,0.6), "holm"); binom.test(2, 14)
func TestHolmAndTheSignTestEqualR(t *testing.T) {
	got := Holm([]float64{0.01, 0.04, 0.03, 0.005, 0.6})
	for i, want := range []float64{0.04, 0.09, 0.09, 0.025, 0.6} {
		if !near(got[i], want, 1e-12) {
			t.Errorf("got %v", got)
		}
	}
	p := SignTest(12, 2)
	if !near(p, 0.012939453125, 1e-9) {
		t.Errorf("the sign test gives %v", p)
	}
}

func TestTheCorrectionCountsEveryPair(t *testing.T) {
	got := holmPairs(4, 2, func(i, j int) float64 {
		if i == 2 && j == 0 {
			return 0.001
		}
		return 0.5
	})
	want := []float64{0.006, 1, 1, 1}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// t.test(c(1,3,4,8,9.5))$conf.int; t.test(c(1,3,4,8,9.5), -c(2,2,7,11))$conf.int / 2
func TestIntervalsEqualR(t *testing.T) {
	x, y := []float64{1, 3, 4, 8, 9.5}, []float64{2, 2, 7, 11}
	e := EstimateMean(x)
	if !near(e.Mean-e.Margin, 0.701283706618, 1e-9) {
		t.Errorf("one sample gives %+v", e)
	}
	e = EstimateMean(x, y)
	if !near(e.Mean+e.Margin, 8.62504856847, 1e-9) {
		t.Errorf("two samples give %+v", e)
	}
	e = EstimateMean(x[:1])
	if e.Mean != 1 || !math.IsNaN(e.Margin) {
		t.Errorf("one value gives %+v", e)
	}
}

// kruskal.test(list(c(1,3,4,8,9.5), c(2,2,7,11), c(9.5,12,13)))
// friedman.test(matrix(c(1,2,3, 2,2,5, 1,4,3, 0,7,9), ncol=3, byrow=TRUE))
func TestRankSumsEqualR(t *testing.T) {
	one := block{[]int32{0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2}, []float64{1, 3, 4, 8, 9.5, 2, 2, 7, 11, 9.5, 12, 13}}
	p := newRankSums(4, []block{one}).p()
	if !near(p, 0.0836754328293, 1e-9) { // the fourth level has no scores
		t.Errorf("Kruskal-Wallis gives %v", p)
	}
	var blocks []block
	for _, scores := range [][]float64{{1, 2, 3}, {2, 2, 5}, {1, 4, 3}, {0, 7, 9}} {
		blocks = append(blocks, block{[]int32{0, 1, 2}, scores})
	}
	p = newRankSums(3, blocks).p()
	if !near(p, 0.0568882383461, 1e-9) {
		t.Errorf("Friedman gives %v", p)
	}
}
