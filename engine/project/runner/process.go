package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// ErrHung says that a process was stopped for taking too long. As the cause of a cancelled
// context, it has the process print its stacks.
var ErrHung = errors.New("timed out")

// A Process is a child, with everything that it starts in turn.
type Process struct {
	cmd *exec.Cmd
	// exited is closed once the process has ended and exit is set, and done once its output has been copied too.
	exited, done chan struct{}
	exit         error
}

// A pipe carries a child's output to a writer.
type pipe struct {
	ours, theirs *os.File
	to           io.Writer
}

// Start starts cmd in a process group of its own. When it ends, whatever it left running is killed.
func Start(cmd *exec.Cmd) (*Process, error) {
	pipes, err := connect(cmd)
	if err == nil {
		isolate(cmd)
		err = cmd.Start()
	}
	for _, p := range pipes {
		discard(p.theirs)
		if err != nil {
			discard(p.ours)
		}
	}
	if err != nil {
		return nil, err
	}
	guard.addGroup(cmd.Process.Pid)
	process := &Process{cmd: cmd, exited: make(chan struct{}), done: make(chan struct{})}
	var copying sync.WaitGroup
	for _, p := range pipes {
		copying.Go(func() { process.Copy(p.to, p.ours) })
	}
	go func() {
		process.exit = cmd.Wait()
		signal(cmd.Process, kill)
		guard.removeGroup(cmd.Process.Pid)
		close(process.exited)
		copying.Wait()
		close(process.done)
	}()
	return process, nil
}

// Copy copies what the process writes to a pipe, and closes the pipe. A daemon that has left the
// group may hold it open for ever, so the copy ends soon after the process has.
func (p *Process) Copy(to io.Writer, pipe *os.File) {
	defer discard(pipe)
	go func() {
		<-p.exited
		if err := pipe.SetReadDeadline(time.Now().Add(Grace)); err != nil {
			time.AfterFunc(Grace, func() { discard(pipe) }) // pipes have no deadlines on Windows
		}
	}()
	_, err := io.Copy(to, pipe) // to the child, a writer that fails is a closed output
	if errors.Is(err, os.ErrDeadlineExceeded) {
		// The time may have gone on a slow writer, with the last of the output still in the pipe.
		_ = pipe.SetReadDeadline(time.Now().Add(Grace / 20))
		rest, _ := io.ReadAll(pipe)
		_, _ = to.Write(rest)
	}
}

// connect puts pipes in place of the writers that are not files. The exec package would do that
// too, but its Wait would then wait for every process that has inherited them.
func connect(cmd *exec.Cmd) (pipes []pipe, err error) {
	shared := cmd.Stdout == cmd.Stderr
	for _, stream := range []*io.Writer{&cmd.Stdout, &cmd.Stderr} {
		if _, isFile := (*stream).(*os.File); isFile || *stream == nil {
			continue
		}
		p := pipe{to: *stream}
		p.ours, p.theirs, err = os.Pipe()
		if err != nil {
			return pipes, err
		}
		pipes = append(pipes, p)
		*stream = p.theirs
		if shared {
			cmd.Stderr = p.theirs
		}
	}
	return pipes, nil
}

// discard closes a pipe, whose error says nothing of use.
func discard(pipe *os.File) { _ = pipe.Close() }

// Wait returns the error that the process ended with. If ctx ends first, it stops the process,
// and returns the context's cause.
func (p *Process) Wait(ctx context.Context) error {
	select {
	case <-p.done:
		return p.exit
	case <-ctx.Done():
	}
	cause := context.Cause(ctx)
	if errors.Is(cause, ErrHung) {
		signal(p.cmd.Process, dump)
	} else {
		signal(p.cmd.Process, interrupt)
	}
	defer time.AfterFunc(Grace, func() { signal(p.cmd.Process, kill) }).Stop()
	<-p.done
	return cause
}

// Run runs a command to its end. Cancelling ctx ends it, and everything that it started.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	process, err := Start(cmd)
	if err != nil {
		return err
	}
	return process.Wait(ctx)
}

// Stream runs a command, and calls each with every line of its output and errors as it arrives.
// After a timeout other than zero, it stops the command and returns ErrHung.
func Stream(ctx context.Context, cmd *exec.Cmd, timeout time.Duration, each func(line []byte)) error {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%w after %v", ErrHung, timeout))
		defer cancel()
	}
	lines := &Lines{Each: each}
	defer lines.Flush()
	cmd.Stdout, cmd.Stderr = lines, lines
	return Run(ctx, cmd)
}

// Execute is Stream for a caller that wants the output at the end.
func Execute(ctx context.Context, cmd *exec.Cmd, timeout time.Duration) (output string, err error) {
	var clip Clip
	err = Stream(ctx, cmd, timeout, clip.Add)
	return clip.String(), err
}

// Query runs a short command in dir and returns its standard output. The error holds its standard error.
func Query(ctx context.Context, dir, name string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	err := Run(ctx, cmd)
	if _, exited := errors.AsType[*exec.ExitError](err); exited && stderr.Len() > 0 {
		err = errors.New(string(bytes.Join(bytes.Fields(stderr.Bytes()), []byte(" "))))
	}
	return stdout.Bytes(), err
}

// ExitStatus turns the error of a process that has ended into its exit status, which is 1 if a
// signal ended it. Any other error is returned.
func ExitStatus(err error) (int, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return max(exit.ExitCode(), 1), nil
	}
	return 0, err
}
