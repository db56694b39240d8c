// Package child starts processes on this host: the commands of a lab file, and copies of this program.
package child

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

// Command is asked to stop when ctx ends, and killed after grace.
func Command(ctx context.Context, words []string, dir string, grace time.Duration) *exec.Cmd {
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.WaitDelay, cmd.SysProcAttr = dir, grace, apart()
	cmd.Cancel = func() error { return signalGroup(cmd.Process, syscall.SIGTERM) }
	return cmd
}

// Tail keeps the end of what is written to it.
type Tail []byte

func (t *Tail) Write(p []byte) (int, error) {
	const kept = 1000
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-kept):]
	return len(p), nil
}
