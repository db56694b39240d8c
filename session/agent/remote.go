package agent

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/lootrig/lootrig/session/lines"
	"github.com/lootrig/lootrig/session/protocol"
)

// saveAtClient is the Save of a server on a daemon, which has only a copy of the client's folder.
func (t *transport) saveAtClient(path, text string) error {
	t.conn.Send(lines.Message{Method: protocol.SaveTest, Params: lines.Marshal(protocol.File{Path: path, Data: []byte(text)})})
	select {
	case params := <-t.saved:
		var outcome protocol.Outcome
		if err := json.Unmarshal(params, &outcome); err != nil || outcome.Error == "" {
			return err
		}
		return errors.New(outcome.Error)
	case <-t.closed:
		return io.EOF
	}
}
