package agent

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lootrig/lootrig/session/lines"
	"github.com/lootrig/lootrig/session/protocol"
)

// transport stands in for the SDK's own, which ends the session at the first line that it cannot decode.
type transport struct {
	conn     *lines.Conn
	messages chan jsonrpc.Message
	// saved has the params of the answer that saveAtClient waits for.
	saved  chan json.RawMessage
	closed chan struct{}
	close  func()
}

// newTransport calls gone at the end of the input, which is how a client ends an MCP session.
func newTransport(conn *lines.Conn, gone func()) *transport {
	t := &transport{conn: conn, messages: make(chan jsonrpc.Message), saved: make(chan json.RawMessage, 1), closed: make(chan struct{})}
	t.close = sync.OnceFunc(func() { close(t.closed) })
	go func() {
		defer gone()
		defer t.close()
		for {
			m, line, err := conn.Read()
			if err != nil {
				return
			}
			if m.Method == protocol.TestSaved && len(t.saved) == 0 {
				t.saved <- m.Params
				continue
			}
			message, err := jsonrpc.DecodeMessage(line)
			if err != nil {
				conn.Refuse(m.ID, &lines.Error{Code: lines.InvalidRequest, Message: `a message needs "jsonrpc": "2.0", and its fields must have their types`})
				continue
			}
			select {
			case t.messages <- message:
			case <-t.closed:
				return
			}
		}
	}()
	return t
}

func (t *transport) Connect(context.Context) (mcp.Connection, error) { return t, nil }
func (t *transport) SessionID() string                               { return "" }
func (t *transport) Close() error                                    { t.close(); return nil }

func (t *transport) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-t.messages:
		return message, nil
	case <-t.closed:
		return nil, io.EOF
	}
}

func (t *transport) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return t.conn.WriteLine(line)
}
