package tune

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"frontload/engine"
	"frontload/engine/catalog"
	"frontload/engine/study"
)

// The prior of the Gaussian process. Costs are standardised, so these hold for any suite.
const (
	// nameWeight is how much of the likeness of two configurations is lost when they differ in one named value.
	nameWeight = 0.15
	// numberWeight is the same for a number that differs by much more than lengthScale, a distance in positions.
	numberWeight = 0.4
	lengthScale  = 0.5
	// noiseVariance is that of one run's cost.
	noiseVariance = 0.3
	// pessimism is how much worse than the mean so far a configuration unlike any other is expected to be.
	pessimism = 0.2
	// suiteWeight is how much of the likeness of two runs is lost when they are on different suites.
	suiteWeight = 0.3
	// offsetVariance is that of an error common to one suite's costs, whose scale comes from only a few runs.
	offsetVariance = 0.3
)

// A point is a configuration as the kernel sees it.
type point struct {
	algorithm string
	names     []string
	positions []float64
}

func newPoint(config engine.Settings) point {
	m := catalog.Method(config)
	p := point{algorithm: m.Name}
	for _, s := range study.SettingsOf(m) {
		if s.Numeric {
			p.positions = append(p.positions, scales[s].position(config.Float(s)))
		} else {
			p.names = append(p.names, config.Text(s))
		}
	}
	return p
}

// kernel is the prior covariance of two configurations' costs. As a product over the settings of a constant plus
// that setting's likeness, it expects most of the variation from single settings, less from pairs, and so on.
func kernel(a, b *point) float64 {
	if a.algorithm != b.algorithm {
		return 0
	}
	k := 1.0
	for i, name := range a.names {
		if name != b.names[i] {
			k *= 1 - nameWeight
		}
	}
	for i, position := range a.positions {
		d := (position - b.positions[i]) / lengthScale
		likeness := 1 / (1 + d*d) // the rational quadratic kernel
		k *= 1 - numberWeight*(1-likeness)
	}
	return k
}

// An observation is the mean cost of some runs of one configuration on one suite.
type observation struct {
	point
	suite int32
	cost  float64
	runs  int
}

// A process is a Gaussian process (Rasmussen and Williams, Algorithm 2.1) that predicts a configuration's mean cost
// over the suites, from the runs of all those like it.
type process struct {
	points []point
	// shared is the part of the kernel that holds between a run on one suite and the mean over them all.
	shared float64
	// prior is the cost expected far from any observation.
	prior float64
	// factor is the Cholesky factor of the observations' covariance, and weights its solution for their costs.
	factor  mat.Cholesky
	weights mat.VecDense
}

func fit(observations []observation, suites int) *process {
	n := len(observations)
	p := &process{shared: 1 - suiteWeight + suiteWeight/float64(suites)}
	costs := make([]float64, n)
	for i, o := range observations {
		p.points = append(p.points, o.point)
		costs[i] = o.cost
	}
	p.prior = stat.Mean(costs, nil) + pessimism
	covariance := priorCovariance(p.points)
	for i, o := range observations {
		for j := i; j < n && suites > 1; j++ {
			if o.suite == observations[j].suite {
				covariance.SetSym(i, j, covariance.At(i, j)+offsetVariance)
			} else {
				covariance.SetSym(i, j, covariance.At(i, j)*(1-suiteWeight))
			}
		}
		covariance.SetSym(i, i, covariance.At(i, i)+noiseVariance/float64(o.runs))
		costs[i] -= p.prior
	}
	// With noise on its diagonal the matrix is positive definite and well conditioned, so neither call fails.
	p.factor.Factorize(covariance)
	_ = p.factor.SolveVecTo(&p.weights, mat.NewVecDense(n, costs))
	return p
}

func priorCovariance(points []point) *mat.SymDense {
	covariance := mat.NewSymDense(len(points), nil)
	for i := range points {
		for j := i; j < len(points); j++ {
			covariance.SetSym(i, j, kernel(&points[i], &points[j]))
		}
	}
	return covariance
}

// mean returns the expected cost at a point.
func (p *process) mean(at *point) float64 {
	sum := p.prior
	for i := range p.points {
		sum += p.shared * kernel(at, &p.points[i]) * p.weights.AtVec(i)
	}
	return sum
}

// covariance returns what is still uncertain about the costs at some points.
func (p *process) covariance(points []point) *mat.SymDense {
	explained := mat.NewDense(len(p.points), len(points), nil)
	for i := range p.points {
		for j := range points {
			explained.Set(i, j, p.shared*kernel(&p.points[i], &points[j]))
		}
	}
	blas64.Trsm(blas.Left, blas.Trans, 1, p.factor.RawU().(*mat.TriDense).RawTriangular(), explained.RawMatrix())
	covariance := priorCovariance(points)
	covariance.ScaleSym(p.shared, covariance)
	covariance.SymRankK(covariance, -1, explained.T())
	return covariance
}

// sampler returns a function that draws the errors of the means at some points, all together.
func (p *process) sampler(points []point) func(rng *rand.Rand) []float64 {
	const jitter = 1e-6 // keeps the matrix positive definite where points nearly coincide
	covariance := p.covariance(points)
	for i := range points {
		covariance.SetSym(i, i, math.Abs(covariance.At(i, i))+jitter)
	}
	var factor mat.Cholesky
	factored := factor.Factorize(covariance)
	return func(rng *rand.Rand) []float64 {
		errors := mat.NewVecDense(len(points), nil)
		for i := range points {
			errors.SetVec(i, rng.NormFloat64())
		}
		if factored {
			blas64.Trmv(blas.Trans, factor.RawU().(*mat.TriDense).RawTriangular(), errors.RawVector())
		}
		return errors.RawVector().Data
	}
}
