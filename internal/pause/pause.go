// Package pause sleeps in a way that a context can end.
package pause

import (
	"context"
	"time"
)

// For returns nil after d, or the cause as soon as ctx ends. With no time to
// wait it returns nil, whatever ctx says.
func For(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
