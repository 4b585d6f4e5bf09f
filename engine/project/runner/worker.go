package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// ErrSilent says that a worker ended well without ever answering.
var ErrSilent = errors.New("ended without running any test")

// A Worker is a Session with a process that takes requests. The process replies once when
// it is ready. Then it reads a line ["id","next id"] for each test, and replies with a Result.
type Worker struct {
	// Command returns the command that starts the process.
	Command func() *exec.Cmd
	Timeout time.Duration

	process *process
	// failed says that a test of this process has, which explains a bad exit status.
	failed bool
	broken error
}

// Start starts the process unless it is running. After one failure it always fails.
func (w *Worker) Start(ctx context.Context) error {
	if w.process != nil || w.broken != nil {
		return w.broken
	}
	p, err := start(w.Command(), true)
	if err != nil {
		w.broken = err
		return err
	}
	switch m, err := p.await(ctx, startTimeout(w.Timeout)); {
	case m.reply != nil:
		w.process, w.failed = p, false
	case err == nil:
		w.broken = ErrSilent
	default:
		w.broken = Explain(m.output, err)
	}
	return w.broken
}

// startTimeout keeps a tight limit on tests from cutting short the work around them.
func startTimeout(timeout time.Duration) time.Duration {
	if timeout == 0 {
		return 0
	}
	return max(timeout, min(10*timeout, 10*time.Minute))
}

// Run implements Session.
func (w *Worker) Run(ctx context.Context, test, next *Test) Result {
	if err := w.Start(ctx); err != nil {
		return Result{Status: Broken, Output: err.Error()}
	}
	request := [2]string{test.ID}
	if next != nil {
		request[1] = next.ID
	}
	began := time.Now()
	_ = json.NewEncoder(w.process.requests).Encode(request) // await tells of a dead process
	m, err := w.process.await(ctx, w.Timeout)
	if m.reply == nil {
		w.process = nil
		return Died(m.output, err, time.Since(began))
	}
	result := Result{Output: m.output}
	if err := json.Unmarshal(m.reply, &result); err != nil {
		result = Result{Status: Failed, Output: Explain(m.output, err).Error()}
	}
	w.failed = w.failed || !result.Status.OK()
	return result
}

// Close implements Session.
func (w *Worker) Close(ctx context.Context) error {
	p := w.process
	if p == nil {
		return nil
	}
	w.process = nil
	discard(p.requests)
	if m, err := p.await(ctx, startTimeout(w.Timeout)); err != nil && !w.failed {
		return Explain(m.output, err)
	}
	return nil
}

// Died returns the result of a test whose process ended under it.
func Died(output string, err error, after time.Duration) Result {
	if err == nil {
		err = errors.New("exit status 0 in the middle of a test")
	}
	result := Result{Status: Crashed, Seconds: after.Seconds(), Output: Explain(output, err).Error()}
	if errors.Is(err, errHung) {
		result.Status = Hung
	}
	return result
}

// Explain puts what a process printed before the error that it ended with.
func Explain(output string, err error) error {
	if output = strings.TrimSpace(output); output == "" {
		return err
	}
	return fmt.Errorf("%s\n%w", output, err)
}
