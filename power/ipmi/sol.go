package ipmi

import (
	"context"
	"fmt"
	"io"

	"github.com/bougou/go-ipmi/pkg/client"
	"github.com/bougou/go-ipmi/pkg/command/transport"
	"github.com/bougou/go-ipmi/pkg/types"
)

// alreadyActive is Activate Payload's answer when another session has the port (IPMI 2.0, table 24-2).
const alreadyActive = 0x80

// serialLine is serial-over-LAN, for as long as its stream runs.
type serialLine struct {
	io.Reader
	io.Writer
	stop  func()
	ended chan struct{}
}

// Console is a power.Connect. It takes the port from any other session, which is most often one that died.
func (c Controller) Console(ctx context.Context) (io.ReadWriteCloser, error) {
	session, err := c.signIn(ctx)
	if err != nil {
		return nil, err
	}
	err = activate(ctx, session)
	if refusal, ok := types.IsResponseError(err); ok && refusal.CompletionCode() == alreadyActive {
		deactivate(ctx, session)
		err = activate(ctx, session)
	}
	if err != nil {
		signOut(ctx, session)
		return nil, fmt.Errorf("serial-over-LAN did not start; check that it is enabled for this user: %w", err)
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	heard, printed := io.Pipe()
	taken, typed := io.Pipe()
	line := &serialLine{Reader: heard, Writer: typed, ended: make(chan struct{}), stop: func() { cancel(); heard.Close() }}
	go func() {
		defer close(line.ended)
		err := session.SOLStream(life, taken, printed, nil)
		closed := life.Err() != nil
		taken.CloseWithError(err)
		printed.CloseWithError(err)
		if closed { // or else the port may be somebody else's by now
			deactivate(life, session)
		}
		signOut(life, session)
	}()
	return line, nil
}

func activate(ctx context.Context, session *client.Client) error {
	_, err := session.ActivatePayload(ctx, &transport.ActivatePayloadRequest{PayloadType: types.PayloadTypeSOL, PayloadInstance: 1, EnableEncryption: true, EnableAuthentication: true})
	return err
}

func deactivate(ctx context.Context, session *client.Client) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
	defer cancel()
	_, _ = session.DeactivatePayload(ctx, &transport.DeactivatePayloadRequest{PayloadType: types.PayloadTypeSOL, PayloadInstance: 1}) // the next activation tells
}

func (l *serialLine) Close() error {
	l.stop()
	<-l.ended
	return nil
}
