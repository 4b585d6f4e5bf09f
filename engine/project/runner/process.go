package runner

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

const (
	// grace is how long a process has to say its last words before it is killed.
	grace = time.Second
	// keptOutput is how much of the start, and of the end, of a test's output is kept.
	keptOutput = 1 << 20
)

// errHung says that a process was stopped for taking too long.
var errHung = errors.New("timed out")

// A process is a child, with everything that it starts in turn.
//
// A worker finds "REQUESTS OUTPUT MARK" in FRONTLOAD_WORKER: two inherited pipes and a word.
// OUTPUT is the pipe that its stdout and stderr also go to. It replies there, with a line
// that starts with MARK, so whatever precedes a reply is the output of that request.
type process struct {
	cmd      *exec.Cmd
	requests *os.File
	messages chan message
	// exit is set before the last message, which has no reply, is sent.
	exit error
}

type message struct {
	output string
	reply  []byte
}

// start runs cmd in a process group of its own.
func start(cmd *exec.Cmd, worker bool) (*process, error) {
	output, childOutput, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	childRequests, requests, err := os.Pipe()
	if err != nil {
		discard(output, childOutput)
		return nil, err
	}
	defer discard(childOutput, childRequests)
	mark := rand.Text()
	cmd.Stdout, cmd.Stderr = childOutput, childOutput
	isolate(cmd)
	if worker {
		cmd.Env = append(cmd.Environ(), fmt.Sprintf("FRONTLOAD_WORKER=%d %d %s", inherit(cmd, childRequests), inherit(cmd, childOutput), mark))
	}
	if err := cmd.Start(); err != nil {
		discard(output, requests)
		return nil, err
	}
	p := &process{cmd: cmd, requests: requests, messages: make(chan message, 1)}
	go p.watch(output, []byte(mark))
	return p, nil
}

// discard closes pipes, whose errors say nothing of use.
func discard(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close()
	}
}

// watch turns the output into messages until the process has ended.
func (p *process) watch(output *os.File, mark []byte) {
	rest := make(chan string, 1)
	go func() { rest <- p.split(output, mark) }()
	p.exit = p.cmd.Wait()
	signal(p.cmd.Process, kill) // what it left behind
	// A daemon that left the group may hold the pipe open for ever.
	timer := time.AfterFunc(grace, func() { discard(output) })
	last := <-rest
	timer.Stop()
	discard(output, p.requests)
	p.messages <- message{output: last}
	close(p.messages)
}

// split sends a message for each reply, and returns the output after the last one.
func (p *process) split(output *os.File, mark []byte) string {
	var text []byte
	for reader := bufio.NewReaderSize(output, 1<<16); ; {
		line, err := reader.ReadSlice('\n')
		if reply, ok := bytes.CutPrefix(line, mark); ok {
			p.messages <- message{string(bytes.TrimSuffix(text, []byte("\n"))), bytes.Clone(reply)}
			text = text[:0]
		} else if text = append(text, line...); len(text) > 3*keptOutput {
			text = append(append(text[:keptOutput], "\n[output cut]\n"...), text[len(text)-keptOutput:]...)
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return string(text)
		}
	}
}

// await returns the next message. If it has no reply, the process is gone, and the
// error says why; nil means that it ended well. A timeout of zero means none.
func (p *process) await(ctx context.Context, timeout time.Duration) (message, error) {
	var late <-chan time.Time
	if timeout > 0 {
		late = time.After(timeout)
	}
	select {
	case m := <-p.messages:
		if m.reply != nil {
			return m, nil
		}
		return m, p.exit
	case <-late:
		return p.stop(dump), fmt.Errorf("%w after %v", errHung, timeout)
	case <-ctx.Done():
		return p.stop(interrupt), ctx.Err()
	}
}

// stop signals the process, kills it if it lingers, and returns its remaining output.
func (p *process) stop(first stopSignal) (last message) {
	signal(p.cmd.Process, first)
	discard(p.requests)
	defer time.AfterFunc(grace, func() { signal(p.cmd.Process, kill) }).Stop()
	for m := range p.messages {
		last.output += m.output
	}
	return last
}

// Execute runs a command to its end and returns all that it printed. Cancelling ctx, or
// a timeout other than zero, ends the command and everything that it started.
func Execute(ctx context.Context, cmd *exec.Cmd, timeout time.Duration) (output string, err error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	p, err := start(cmd, false)
	if err != nil {
		return "", err
	}
	m, err := p.await(ctx, timeout)
	return m.output, err
}

// Query runs a short command in dir and returns its stdout. The error holds its stderr.
func Query(ctx context.Context, dir, name string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.WaitDelay = dir, grace
	isolate(cmd)
	cmd.Cancel = func() error {
		signal(cmd.Process, kill)
		return nil
	}
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(string(bytes.Join(bytes.Fields(exit.Stderr), []byte(" "))))
	}
	return out, err
}
