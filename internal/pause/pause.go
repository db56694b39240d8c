// Package pause sleeps in a way that a context can end.
package pause

import (
	"context"
	"time"
)

// Until returns nil at an event, or the cause as soon as ctx ends.
func Until[T any](ctx context.Context, event <-chan T) error {
	select {
	case <-event:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// AtMost waits for an event, but no longer than d. It returns the cause of ctx's end, if it has ended.
func AtMost(ctx context.Context, d time.Duration, event <-chan struct{}) error {
	limited, cancel := context.WithTimeout(ctx, d)
	defer cancel()
	_ = Until(limited, event) // the limit is no error
	return context.Cause(ctx)
}

// For returns nil after d, or the cause as soon as ctx ends. With no time to
// wait it returns nil, whatever ctx says.
func For(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	return Until(ctx, time.After(d))
}
