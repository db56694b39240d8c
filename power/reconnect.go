package power

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
)

// ErrReconnecting marks the start of a gap in a console's output. The next call of its listener without it is the gap's end.
var ErrReconnecting = errors.New("the line dropped")

const (
	// The pause before an attempt doubles from firstRetry to lastRetry, until a line has stayed up for that long.
	firstRetry, lastRetry = 100 * time.Millisecond, 3 * time.Second
	// writePatience is how long a write waits for the line to come back.
	writePatience = 15 * time.Second
)

// Connect opens a console's line once. ctx bounds only the opening, and closing the line ends a blocked Read or Write.
type Connect func(ctx context.Context) (io.ReadWriteCloser, error)

// OpenConsole connects, waiting up to patience for a server to listen. A line that drops is opened
// again until the console is closed, or an attempt gives a status.Wrong error, such as a refused password.
func OpenConsole(ctx context.Context, patience time.Duration, connect Connect) (Console, io.Closer, error) {
	first, err := dial.Retry(ctx, patience, connect, dial.IsAbsent)
	if err != nil {
		return nil, nil, err
	}
	r := &reconnecting{connect: connect, line: first, since: time.Now(), back: make(chan struct{})}
	r.life, r.end = context.WithCancelCause(context.WithoutCancel(ctx))
	return NewConsole(r), r, nil
}

// reconnecting is a line that its one reader keeps open.
type reconnecting struct {
	connect Connect
	life    context.Context
	end     context.CancelCauseFunc
	// since and retry are the reader's.
	since time.Time
	retry time.Duration

	mu sync.Mutex
	// line is nil while down says why. back is closed and replaced when there is a new one.
	line io.ReadWriteCloser
	down error
	back chan struct{}
}

func (r *reconnecting) state() (line io.ReadWriteCloser, back <-chan struct{}, down error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.line, r.back, r.down
}

// Read returns ErrReconnecting for the drop and for each failed attempt, and no bytes and no error when the line is back.
func (r *reconnecting) Read(p []byte) (int, error) {
	line, _, _ := r.state()
	if line == nil {
		return 0, r.reopen()
	}
	count, err := line.Read(p)
	if err == nil {
		return count, nil
	}
	if r.life.Err() != nil {
		return count, context.Cause(r.life)
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("the other end closed it")
	}
	if time.Since(r.since) > lastRetry || r.retry == 0 {
		r.retry = 0
		zerolog.Ctx(r.life).Warn().Msgf("the console dropped: %v; reconnecting", err)
	}
	return count, r.drop(fmt.Errorf("%w: %w", ErrReconnecting, err))
}

func (r *reconnecting) drop(cause error) error {
	r.mu.Lock()
	line := r.line
	r.line, r.down = nil, cause
	r.mu.Unlock()
	if line != nil {
		line.Close()
	}
	return cause
}

func (r *reconnecting) reopen() error {
	r.retry = min(max(2*r.retry, firstRetry), lastRetry)
	if err := pause.For(r.life, r.retry); err != nil {
		return err
	}
	line, err := r.connect(r.life)
	if status.Of(status.Broken.Mark(err)) == status.Wrong {
		// Trying on could lock the account. By now the fault is the rig's, and not the lab file's.
		r.end(errors.New("the line dropped, and cannot be opened again: " + err.Error()))
		return context.Cause(r.life)
	}
	if err != nil {
		return r.drop(fmt.Errorf("%w, and is not back: %w", ErrReconnecting, err))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.life.Err() != nil {
		line.Close()
		return context.Cause(r.life)
	}
	r.line, r.since = line, time.Now()
	close(r.back)
	r.back = make(chan struct{})
	return nil
}

// Write never sends again what a dying line may have taken.
func (r *reconnecting) Write(p []byte) (int, error) {
	for deadline := time.After(writePatience); ; {
		line, back, down := r.state()
		if line != nil {
			return line.Write(p)
		}
		select {
		case <-back:
		case <-deadline:
			return 0, down
		case <-r.life.Done():
			return 0, context.Cause(r.life)
		}
	}
}

func (r *reconnecting) Close() error {
	r.end(errors.New("the console is closed"))
	_ = r.drop(context.Cause(r.life)) // it returns its argument
	return nil
}
