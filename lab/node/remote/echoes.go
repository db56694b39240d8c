package remote

import (
	"context"
	"encoding/json"
	"io"
	"net"

	"github.com/lootrig/lootrig/mask"
	"github.com/lootrig/lootrig/rig"
)

// What a node's screen shows of secrets stays with its own host. A client starts with a
// copy, and sends it back at each change, so that it outlasts a client that dies.

func followEchoes(ctx context.Context, dial func(context.Context) (net.Conn, error), asked request) (*mask.Memory, io.Closer, error) {
	stream, _, err := ask(ctx, dial, asked)
	if err != nil {
		return nil, nil, err
	}
	echoes := new(mask.Memory)
	if err := receive(stream, echoes); err != nil {
		stream.Close()
		return nil, nil, err
	}
	sharing := echoes.Share(func(memory []byte) error {
		if err := send(stream, json.RawMessage(memory)); err != nil {
			return err
		}
		return receive(stream, new(reply))
	})
	return echoes, rig.Closers{stream, sharing}, nil
}

func serveEchoes(stream net.Conn, echoes *mask.Memory) error {
	defer echoes.Abandon()
	err := send(stream, echoes)
	for err == nil {
		if err = receive(stream, echoes); err == nil {
			err = send(stream, reply{})
		}
	}
	return err
}
