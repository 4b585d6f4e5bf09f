// Package engine defines what a search algorithm is, and runs one: settings,
// the step interface and the stop rules. The algorithms live in the packages below it.
package engine

import (
	"context"
	"math"
	"slices"

	"frontload/model"
)

// A Method is one value of --algorithm.
type Method struct {
	Name    string
	Title   string
	Meaning string
	// Settings lists the method's own settings; see also Common.
	Settings []*Setting
	// Steps is how long it runs when the settings give no budget.
	// Zero means until it stops by itself.
	Steps int
	// Deterministic says that the seed makes no difference.
	Deterministic bool
	// AtomicSteps says that a step which is cut short leaves no trace at all.
	AtomicSteps bool
	// Check, if set, says at once whether New would refuse the settings.
	Check func(p *model.Problem, s Settings) error
	// New returns generation 0, which may have a best order already. It fails if
	// the settings do not suit the problem, and may fail if ctx is cancelled.
	New func(ctx context.Context, p *model.Problem, s Settings) (Algorithm, error)
	// Finish, if set, turns the best order into the one to hand out. Its loss is no higher.
	Finish func(p *model.Problem, best model.Order) model.Order
}

// An Algorithm is a seeded search in progress. It does no work between steps,
// decides nothing by the clock and knows no screen. Every order it reports obeys the problem's pins.
type Algorithm interface {
	// Step does one generation. If ctx is cancelled it may return ctx's error early,
	// and must then leave things so that later steps give what they would have given.
	// A step that does not watch ctx takes a few milliseconds at most.
	// A step ends early, and counts, once Progress.EvaluationsLeft is zero.
	Step(ctx context.Context) error
	// Report returns the live record of progress. Embedding Progress provides it.
	Report() *Progress
}

// An Adjuster takes new settings or pins mid-run and keeps its state. Other algorithms
// are started again. Only p's Constraints ever differ. When they do, Progress has been reset
// to the former best order, repaired. An error leaves the algorithm as it was.
type Adjuster interface {
	Adjust(p *model.Problem, s Settings) error
}

// An Adopter can continue from an order found elsewhere. The order obeys the pins,
// has been offered to Progress, and is not the algorithm's to keep or change.
type Adopter interface {
	Adopt(order model.Order)
}

// A Rescorer is an Adjuster that also keeps its state under another objective over the same tests, such as
// new weights or another metric. Other algorithms then start again from the best order. Rescore may
// return ctx's error, which like any other leaves the algorithm as it was.
type Rescorer interface {
	Rescore(ctx context.Context, p *model.Problem, s Settings) error
}

// A Copier can be saved between steps, which makes rewinding quick. Any other algorithm is rewound
// by running it again from its start.
type Copier interface {
	// Copy returns an algorithm whose steps give exactly what this one's would. The two share nothing
	// that either changes. Progress.Copy does its part. Copy is not called after a step that was cut short.
	Copy() Algorithm
	// Bytes estimates the memory that a copy takes.
	Bytes() int
}

// A Stop is the reason why a search ended. It is empty while the search runs.
type Stop string

// The reasons to stop.
const (
	StopStagnancy   Stop = "stagnancy"
	StopGenerations Stop = "generations"
	StopEvaluations Stop = "evaluations"
	StopTime        Stop = "time"
	StopTarget      Stop = "target"
	StopOptimal     Stop = "optimal"   // the order is proven optimal
	StopConverged   Stop = "converged" // the algorithm has nothing left to try
	StopWork        Stop = "work"      // its own allowance of work or memory is spent
	StopInterrupted Stop = "interrupted"
)

// Progress is what an algorithm has found so far. The zero value has found nothing.
type Progress struct {
	// Best is the best order so far. Its memory is reused: copy it to keep it.
	Best model.Order
	Loss float64
	// Mean and Worst are losses among the orders of the last step, where Spread is set.
	Mean, Worst float64
	Spread      bool
	// Evaluations counts the orders bred or built and the moves tried, even where a score is reused.
	Evaluations int64
	// EvaluationLimit, if not zero, is the count at which the step under way should end. The search sets it
	// before each step. Algorithms read it through EvaluationsLeft.
	EvaluationLimit int64
	// Floor, where Bounded is set, is a loss that no order which obeys the pins goes below.
	// The ceiling is 1 - Floor.
	Floor   float64
	Bounded bool
	// Stop is set by an algorithm that has ended by itself. StopOptimal claims that
	// no order that obeys the pins beats Best.
	Stop Stop
}

// Report returns p.
func (p *Progress) Report() *Progress { return p }

// Copy returns a copy that has a best order of its own.
func (p *Progress) Copy() Progress {
	q := *p
	q.Best = slices.Clone(p.Best)
	return q
}

// EvaluationsLeft returns how many more evaluations the step under way may make. A step begins with at least one.
func (p *Progress) EvaluationsLeft() int64 {
	if p.EvaluationLimit == 0 {
		return math.MaxInt64
	}
	return max(0, p.EvaluationLimit-p.Evaluations)
}

// Offer keeps a copy of order if it is the first or the best so far, and reports whether it did.
func (p *Progress) Offer(order model.Order, loss float64) bool {
	if p.Best != nil && !Better(loss, p.Loss) {
		return false
	}
	p.Best, p.Loss = append(p.Best[:0], order...), loss
	return true
}

// Better reports whether loss a is below loss b by more than rounding explains.
func Better(a, b float64) bool { return a < b-1e-13*math.Abs(b) }
