package ipc

import (
	"context"
	"errors"

	"github.com/lootrig/lootrig/internal/status"
)

// None is the value of a request or a reply that needs none.
type None struct{}

// Method names a call that takes an A and gives an R. Both must suit encoding/gob.
type Method[A, R any] string

// Of is the method of one of several things, such as nodes.
func (m Method[A, R]) Of(thing string) Method[A, R] { return m + " " + Method[A, R](thing) }

// Handle has a peer answer the method. A panic in answer becomes its error.
func (m Method[A, R]) Handle(p *Peer, answer func(context.Context, A) (R, error)) {
	p.locked(func() {
		p.handlers[string(m)] = func() (any, func(context.Context) (any, error)) {
			value := new(A)
			return value, func(ctx context.Context) (_ any, err error) {
				result := new(R)
				func() {
					defer status.Recover(&err)
					*result, err = answer(ctx, *value)
				}()
				return result, err
			}
		}
	})
}

// Call returns when the handler has. The end of ctx only ends the handler's context, with the same cause.
func (m Method[A, R]) Call(ctx context.Context, p *Peer, value A) (R, error) {
	result := new(R)
	err := p.call(ctx, string(m), &value, result)
	if errors.Is(err, ErrClosed) {
		return *new(R), err // result may be half read
	}
	return *result, err
}

// Action names a call that gives only an error.
type Action[A any] string

// Of is as for Method.
func (a Action[A]) Of(thing string) Action[A] { return Action[A](Method[A, None](a).Of(thing)) }

// Handle is as for Method.
func (a Action[A]) Handle(p *Peer, do func(context.Context, A) error) {
	Method[A, None](a).Handle(p, func(ctx context.Context, value A) (None, error) { return None{}, do(ctx, value) })
}

// Call is as for Method.
func (a Action[A]) Call(ctx context.Context, p *Peer, value A) error {
	_, err := Method[A, None](a).Call(ctx, p, value)
	return err
}

// Notice names a message that has no reply.
type Notice[A any] string

// Of is as for Method.
func (n Notice[A]) Of(thing string) Notice[A] { return Notice[A](Action[A](n).Of(thing)) }

// Handle has a peer take the notice. take must not block, as no other message is read meanwhile.
func (n Notice[A]) Handle(p *Peer, take func(A)) {
	Action[A](n).Handle(p, func(_ context.Context, value A) error { take(value); return nil })
}

// Send returns once the notice is on its way.
func (n Notice[A]) Send(p *Peer, value A) { p.send(header{Name: string(n)}, &value) }
