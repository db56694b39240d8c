package power

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"
	"time"

	"github.com/lootrig/lootrig/internal/status"
)

const (
	commandLimit = 2 * time.Minute
	// outputShown is how much of a failed command's last output its error has.
	outputShown = 400
)

// Commands is a Switch and a Media that runs a command for each Action, and for "insert" and "eject", in Dir and with no shell.
type Commands struct {
	Words map[string][]string
	Dir   string
}

// Power implements Switch.
func (c Commands) Power(ctx context.Context, action Action) error {
	return c.run(ctx, "power", string(action), commandLimit)
}

// Insert implements Media. The image is the command's last argument.
func (c Commands) Insert(ctx context.Context, image string) error {
	return c.run(ctx, "media", "insert", UploadLimit, image)
}

// Eject implements Media.
func (c Commands) Eject(ctx context.Context) error { return c.run(ctx, "media", "eject", commandLimit) }

func (c Commands) run(ctx context.Context, device, action string, limit time.Duration, more ...string) error {
	if len(c.Words[action]) == 0 {
		return fmt.Errorf("%w: the lab file has no %s command for %s", ErrUnsupported, device, action)
	}
	words := slices.Concat(c.Words[action], more)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it still ran after %v", limit))
	defer cancel()
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	// A command may leave a child behind, such as a virtual machine, that holds its output open.
	cmd.Dir, cmd.WaitDelay = c.Dir, 100*time.Millisecond
	output, err := cmd.CombinedOutput()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
		return status.Wrong.Errorf("the %s command for %s: %w; correct the lab file, or install the program", device, action, err)
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	}
	// The arguments are left out, as they often hold a password.
	output = bytes.TrimSpace(output)
	return status.Broken.Errorf("the %s command for %s, %s, failed: %w; it wrote %q", device, action, words[0], err, output[max(0, len(output)-outputShown):])
}
