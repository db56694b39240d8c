// Package dial reaches a server that may still be starting.
package dial

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/lootrig/lootrig/internal/pause"
)

// Endpoint is a server's place, as net.Dial takes it.
type Endpoint struct {
	// Network is "tcp" or "unix".
	Network, Address string
	// Patience is how long Await keeps trying.
	Patience time.Duration
	// Connect, if set, stands in for the network, as a simulated one does.
	Connect func(context.Context) (net.Conn, error)
}

const (
	attemptLimit = 5 * time.Second
	retryGap     = 50 * time.Millisecond
)

// Dial tries once.
func (e Endpoint) Dial(ctx context.Context) (net.Conn, error) {
	if e.Connect != nil {
		return e.Connect(ctx)
	}
	dialer := net.Dialer{Timeout: attemptLimit}
	return dialer.DialContext(ctx, e.Network, e.Address)
}

// Await tries until the server listens or Patience runs out.
func (e Endpoint) Await(ctx context.Context) (net.Conn, error) {
	return Retry(ctx, e.Patience, e.Dial, IsAbsent)
}

// IsAbsent reports whether err means that nothing listens yet at a host that exists.
func IsAbsent(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	_, unknownHost := errors.AsType[*net.DNSError](err)
	return ok && failure.Op == "dial" && !unknownHost
}

// Retry repeats an attempt for as long as it fails in a way that may pass, and patience lasts.
func Retry[T any](ctx context.Context, patience time.Duration, attempt func(context.Context) (T, error), mayPass func(error) bool) (T, error) {
	for deadline := time.Now().Add(patience); ; {
		result, err := attempt(ctx)
		if err == nil || !mayPass(err) || !time.Now().Before(deadline) {
			return result, err
		}
		if ended := pause.For(ctx, retryGap); ended != nil {
			return result, errors.Join(ended, err)
		}
	}
}
