// Package tether keeps a connection to a remote keyboard and mouse, for
// protocols that acknowledge no input themselves. It reconnects for a bounded
// time, and makes a hid.Device of the connection that sends no press while an
// earlier report is unconfirmed, and nothing late on a later connection.
package tether

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
)

// Session is one connection. It starts with all keys and buttons released.
// Its methods are safe for concurrent use; a failed write ends it.
type Session interface {
	// Prepare may take a moment to learn whether the machine would take a report,
	// and returns hid.ErrOffline if not.
	Prepare(report hid.Report) error
	// Write sends a report without waiting, or returns hid.ErrUnsupported. The layout is hid.ActiveLayout.
	Write(report hid.Report, layout *hid.Layout) error
	// Release lets go of the keys and buttons that are down.
	Release()
	// Receipt is closed once the server has taken all that was written before.
	Receipt() <-chan struct{}
	// Context ends with the connection, and its cause says why.
	Context() context.Context
	// End drops the connection, and returns once nothing of it runs.
	End(cause error)
}

// DefaultTimeout is how long a server may be silent or away.
const DefaultTimeout = 5 * time.Second

// A server that drops this many connections in a row, each within the timeout, is given up.
const flapLimit = 5

var errClosed = errors.New("closed")

// Link is a hid.Device and hid.Player over a series of sessions.
type Link[S Session] struct {
	name    string
	timeout time.Duration
	life    context.Context
	end     context.CancelCauseFunc
	stopped chan struct{}
	// Lamps are for the sessions to set.
	Lamps hid.Lamps

	mu      sync.Mutex
	session S
	// news is closed and replaced with the session.
	news chan struct{}

	playing sync.Mutex
	// held is the last report of the keyboard, and pressed the last of a pointer.
	held    hid.Report
	pressed hid.Buttons
}

// New returns a link that Open must connect. Its errors from then on start with name.
func New[S Session](name string, timeout time.Duration) *Link[S] {
	return &Link[S]{name: name, timeout: timeout, stopped: make(chan struct{}), news: make(chan struct{})}
}

// Open makes the first session, waiting up to patience for a server to listen,
// and then others as they are needed. A status.Wrong error is never retried.
func (l *Link[S]) Open(ctx context.Context, patience time.Duration, connect func(context.Context) (S, error)) error {
	session, err := dial.Retry(ctx, patience, connect, dial.IsAbsent)
	if err != nil {
		return status.Broken.Mark(err)
	}
	l.session = session
	l.life, l.end = context.WithCancelCause(context.WithoutCancel(ctx))
	go l.keep(session, connect)
	return nil
}

// Name starts the link's errors.
func (l *Link[S]) Name() string { return l.name }

// Timeout is how long the server may be silent or away.
func (l *Link[S]) Timeout() time.Duration { return l.timeout }

func (l *Link[S]) keep(session S, connect func(context.Context) (S, error)) {
	defer close(l.stopped)
	log := zerolog.Ctx(l.life)
	for flaps := 0; ; {
		began := time.Now()
		select {
		case <-session.Context().Done():
		case <-l.life.Done():
		}
		session.End(errClosed)
		if l.life.Err() != nil {
			return
		}
		lost := context.Cause(session.Context())
		if flaps++; time.Since(began) > l.timeout {
			flaps = 0
		}
		if flaps == flapLimit {
			l.end(l.broken("the link keeps dropping: %v", lost))
			return
		}
		log.Warn().Msgf("%s: %v; reconnecting", l.name, lost)
		var err error
		session, err = dial.Retry(l.life, l.timeout, connect, func(err error) bool { return status.Of(status.Broken.Mark(err)) != status.Wrong })
		if err != nil {
			l.end(l.broken("the link was lost (%v) and did not come back: %v", lost, err))
			return
		}
		log.Info().Msgf("%s: reconnected", l.name)
		l.replace(session)
	}
}

func (l *Link[S]) broken(format string, args ...any) error {
	return status.Broken.Errorf("%s: %s", l.name, fmt.Sprintf(format, args...))
}

func (l *Link[S]) replace(session S) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.session = session
	close(l.news)
	l.news = make(chan struct{})
}

func (l *Link[S]) state() (S, <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.session, l.news
}

// Session is the latest session, which may have ended.
func (l *Link[S]) Session() S {
	session, _ := l.state()
	return session
}

// Bind returns a context that also ends when the link is lost for good or closed.
func (l *Link[S]) Bind(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(l.life, func() { cancel(context.Cause(l.life)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// live waits out a reconnection.
func (l *Link[S]) live(ctx context.Context) (S, error) {
	for {
		session, news := l.state()
		if session.Context().Err() == nil {
			return session, nil
		}
		select {
		case <-news:
		case <-l.life.Done():
			return session, context.Cause(l.life)
		case <-ctx.Done():
			return session, context.Cause(ctx)
		}
	}
}

// Check returns nil once the server has answered, and an error once the link is
// given up. It tells a machine that shows nothing from a link that is dying.
func (l *Link[S]) Check(ctx context.Context) error {
	for {
		session, err := l.live(ctx)
		if err != nil {
			return err
		}
		if l.confirm(ctx, session, session.Receipt()) == nil {
			return nil
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}

// WatchLEDs tells of the keyboard's lamps, as hid.Lamps does.
func (l *Link[S]) WatchLEDs(ctx context.Context, changed func(hid.LEDs)) error {
	return cmp.Or(l.Lamps.Watch(ctx, l.life.Done(), changed), context.Cause(l.life))
}

// Close releases all keys and buttons, waits for the server to take that, and disconnects.
func (l *Link[S]) Close() error {
	session := l.Session()
	session.Release()
	_ = l.confirm(l.life, session, session.Receipt()) // nothing more can be done for a dead link
	l.end(l.broken("the link is closed"))
	<-l.stopped
	return nil
}
