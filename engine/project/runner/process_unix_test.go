//go:build unix

package runner

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func shell(t *testing.T, script string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", script)
	if cmd.Err != nil {
		t.Skip(cmd.Err)
	}
	return cmd
}

// The worker and its child ignore the interrupt. The pipe that they hold ends only when both are gone.
func TestCancelLeavesNoProcess(t *testing.T) {
	alive, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		_, _ = alive.Read(make([]byte, 1))
		cancel()
	}()
	cmd := shell(t, `trap "" INT; sleep 3600 & echo >&3; wait`)
	cmd.ExtraFiles = []*os.File{held}
	if _, err := Execute(ctx, cmd, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	discard(held)
	if _, err := io.ReadAll(alive); err != nil {
		t.Error(err)
	}
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	output, err := Execute(t.Context(), shell(t, "echo first; head -c 9000000 /dev/zero; echo last"), 0)
	if err != nil || len(output) > 4*keptOutput || !strings.HasPrefix(output, "first") || !strings.HasSuffix(output, "last\n") {
		t.Errorf("got %d bytes, %v", len(output), err)
	}
}
