package pytest

import (
	"context"
	"encoding/json"
	"errors"
	"os"

	"frontload/engine/project/runner"
)

// A server is a pytest process that has collected its tests, and runs batches of them on request.
type server struct {
	process  *runner.Process
	requests *os.File
	// messages is closed once the process has ended. By then rest is what it printed last.
	messages chan message
	rest     string

	// used says that it has run a test, and spare that it has a copy of itself from before that.
	used, spare bool
	// failed says that one of its tests has, which explains a bad exit status.
	failed bool
	// forgave says that it has ended well all the same.
	forgave bool
}

// A request asks for a batch.
type request struct {
	IDs      []string `json:"ids"`
	Next     string   `json:"next"`
	FailFast bool     `json:"fail_fast"`
	Spare    bool     `json:"spare"`
	Brief    bool     `json:"brief"`
}

// startServer starts pytest, which loads its plugins and then waits to be told which files to collect.
// Its replies share a pipe with its output, which keeps the two in order.
func (r *Runner) startServer() (*server, error) {
	output, childOutput, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(childOutput)
	childRequests, requests, err := os.Pipe()
	if err != nil {
		closeAll(output)
		return nil, err
	}
	defer closeAll(childRequests)

	cmd := r.command()
	cmd.Stdout, cmd.Stderr = childOutput, childOutput
	mark, err := r.install(cmd, settings{
		Replies: runner.Inherit(cmd, childOutput), Requests: runner.Inherit(cmd, childRequests),
		Subtests: r.NoFullPass, Verdict: r.NoFullPass,
		Reports: r.Reports && r.started == 0, Spare: r.WillCheck && !r.Reports,
	})
	s := &server{requests: requests, messages: make(chan message)}
	if err == nil {
		s.process, err = runner.Start(cmd)
	}
	if err != nil {
		closeAll(output, requests)
		return nil, err
	}
	r.started++
	go func() {
		defer close(s.messages)
		s.rest = readMessages(s.process, output, mark, func(m message) { s.messages <- m })
	}()
	return s, nil
}

// readMessages reads a pipe to its end, closes it, and returns what followed the last message.
func readMessages(process *runner.Process, pipe *os.File, mark []byte, each func(message)) (rest string) {
	d := &decoder{mark: mark, each: each}
	lines := &runner.Lines{Each: d.readLine}
	process.Copy(lines, pipe)
	lines.Flush()
	return d.printed.String()
}

// closeAll closes pipes, whose errors say nothing of use.
func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close()
	}
}

var errEnded = errors.New("pytest ended")

// await passes on messages up to and including the first of an event. If the process ends first, or
// ctx does, it returns false and the error that it ended with.
func (s *server) await(ctx context.Context, event string, each func(message)) (alive bool, exit error) {
	for {
		select {
		case m, open := <-s.messages:
			if !open {
				return false, s.stop(ctx)
			}
			each(m)
			if m.Event == event {
				return true, nil
			}
		case <-ctx.Done():
			return false, s.stop(ctx)
		}
	}
}

// stop waits for the end of the process, and brings that about if ctx has ended.
func (s *server) stop(ctx context.Context) error {
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		for range s.messages { //nolint:revive // what an interrupted test reports is of no use
		}
	}()
	err := s.process.Wait(ctx)
	<-drained
	closeAll(s.requests)
	return err
}

// run runs a batch, and reports whether the process is still alive.
func (s *server) run(ctx context.Context, batch runner.Batch, observer runner.Observer) (alive bool, err error) {
	ask := request{FailFast: batch.FailFast, Brief: batch.Brief, Spare: batch.Fresh && s.used}
	for _, test := range batch.Tests {
		ask.IDs = append(ask.IDs, test.ID)
	}
	if batch.Next != nil {
		ask.Next = batch.Next.ID
	}
	s.used = true
	_ = json.NewEncoder(s.requests).Encode(ask) // await tells of a dead process

	tests := &relay{observer: observer}
	alive, exit := s.await(ctx, "done", tests.take)
	s.failed = s.failed || tests.failed
	switch {
	case alive:
		tests.died("", nil) // only the spare can have
		return true, nil
	case ctx.Err() != nil && !errors.Is(exit, runner.ErrHung):
		return false, exit
	case tests.died(s.rest, exit):
		s.forgave = exit == nil // as after pytest.exit
		return false, nil
	case exit == nil:
		exit = errEnded
	}
	return false, runner.Explain(s.rest, exit)
}

// close lets the session end as it usually does, and returns the error that the process ended with.
func (s *server) close(ctx context.Context) error {
	closeAll(s.requests)
	_, exit := s.await(ctx, "", func(message) {})
	return exit
}
