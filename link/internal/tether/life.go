package tether

import (
	"context"
	"sync"
)

// Life gives a Session its Context and End, and keeps count of its goroutines.
type Life struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	running sync.WaitGroup
}

// NewLife takes only values from ctx.
func NewLife(ctx context.Context) *Life {
	l := &Life{}
	l.ctx, l.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	return l
}

// Go runs a part of the session, which must return once Context has ended.
func (l *Life) Go(part func()) { l.running.Go(part) }

// Fail ends the session without waiting, so its own goroutines may call it. The first cause counts.
func (l *Life) Fail(cause error) { l.cancel(cause) }

// Context implements Session.
func (l *Life) Context() context.Context { return l.ctx }

// End implements Session.
func (l *Life) End(cause error) {
	l.cancel(cause)
	l.running.Wait()
}
