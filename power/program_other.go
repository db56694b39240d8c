//go:build !unix

package power

import (
	"context"
	"io"

	"github.com/lootrig/lootrig/internal/status"
)

// Program needs a pseudo-terminal.
func Program([]string, string) Connect {
	return func(context.Context) (io.ReadWriteCloser, error) {
		return nil, status.Wrong.Errorf("a command can be a console only on Linux and macOS")
	}
}
