// Package remote lets a job use a node of another host. That host acts as a pod
// for it: patterns are searched for and keys are timed beside the machine, and
// a client that falls silent has its keys released.
package remote

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/rs/zerolog"

	firmware "github.com/lootrig/lootrig/firmware/pod"
	"github.com/lootrig/lootrig/internal/ipc"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/pod"
	"github.com/lootrig/lootrig/link/pod/wire"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

// watchdog allows for two busy hosts and a server between them.
const watchdog = 3 * time.Second

// request opens a stream. The pod link needs a key, though the NATS server has
// already said who may talk, so the client makes one up.
type request struct {
	Lease int64    `json:"lease"`
	Node  string   `json:"node"`
	Key   wire.Key `json:"key"`
	// Console asks for the serial line, which the pod link does not carry.
	Console bool `json:"console,omitempty"`
	// Echoes asks for what the screen shows of secrets.
	Echoes bool `json:"echoes,omitempty"`
	// Action asks for one use of the Snapshot of that name.
	Action   power.SnapshotAction `json:"action,omitempty"`
	Snapshot string               `json:"snapshot,omitempty"`
}

type reply struct {
	Refusal      string `json:"refusal,omitempty"`
	HasConsole   bool   `json:"has_console,omitempty"`
	HasEchoes    bool   `json:"has_echoes,omitempty"`
	HasSnapshots bool   `json:"has_snapshots,omitempty"`
	// Failure is that of an Action.
	Failure *ipc.Error `json:"failure,omitempty"`
}

// Open connects to a node of the host that dial reaches.
func Open(ctx context.Context, dial func(context.Context) (net.Conn, error), lease int64, node string) (rig.Devices, error) {
	asked := request{Lease: lease, Node: node, Key: wire.NewKey()}
	stream, answer, err := ask(ctx, dial, asked)
	if err != nil {
		return rig.Devices{}, status.Broken.Mark(err)
	}
	client, err := pod.Open(ctx, stream, asked.Key, true)
	if err != nil {
		return rig.Devices{}, status.Broken.Mark(err)
	}
	devices, parts := client.Devices(), rig.Closers{client}
	if answer.HasSnapshots {
		devices.Snapshots = func(ctx context.Context, action power.SnapshotAction, name string) error {
			stream, answer, err := ask(ctx, dial, request{Lease: lease, Node: node, Action: action, Snapshot: name})
			if err != nil {
				return status.Broken.Mark(err)
			}
			stream.Close()
			return answer.Failure.Err()
		}
	}
	if answer.HasConsole {
		if stream, _, err = ask(ctx, dial, request{Lease: lease, Node: node, Console: true}); err == nil {
			devices.Console, parts = power.NewConsole(stream), append(parts, stream)
		}
	}
	if answer.HasEchoes && err == nil {
		var sender io.Closer
		if devices.Echoes, sender, err = followEchoes(ctx, dial, request{Lease: lease, Node: node, Echoes: true}); err == nil {
			parts = append(parts, sender)
		}
	}
	if err != nil {
		_ = parts.Close() // the first error is the one to fix
		return rig.Devices{}, status.Broken.Mark(err)
	}
	devices.Closer = parts
	return devices, nil
}

func ask(ctx context.Context, dial func(context.Context) (net.Conn, error), asked request) (stream net.Conn, answer reply, err error) {
	conn, err := dial(ctx)
	if err != nil {
		return nil, answer, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err = send(conn, asked); err == nil {
		err = receive(conn, &answer)
	}
	if err == nil && answer.Refusal != "" {
		err = errors.New(answer.Refusal)
	}
	if err != nil {
		conn.Close()
		return nil, answer, err
	}
	return conn, answer, nil
}

// Server serves clients.
type Server struct {
	// Hold returns the fenced devices of a leased node, and a context that ends with the lease.
	Hold func(lease int64, node string) (rig.Devices, context.Context, error)
	// Images returns the folder for the disk images that clients copy to a node.
	Images func(node string) string
}

// Serve attends to each stream of a listener, until that is closed.
func (s Server) Serve(ctx context.Context, listener net.Listener) {
	for {
		stream, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer stream.Close()
			if err := s.attend(ctx, stream); err != nil {
				zerolog.Ctx(ctx).Debug().Err(err).Msg("the use of a node by another host has ended")
			}
		}()
	}
}

func (s Server) attend(ctx context.Context, stream net.Conn) error {
	var asked request
	if err := receive(stream, &asked); err != nil {
		return err
	}
	devices, lease, err := s.Hold(asked.Lease, asked.Node)
	if err != nil {
		return send(stream, reply{Refusal: err.Error()})
	}
	if asked.Action != "" {
		failure := power.ErrUnsupported
		if devices.Snapshots != nil {
			failure = devices.Snapshots(lease, asked.Action, asked.Snapshot)
		}
		return send(stream, reply{Failure: ipc.Pack(failure)})
	}
	if err := send(stream, reply{HasConsole: devices.Console != nil, HasEchoes: devices.Echoes != nil, HasSnapshots: devices.Snapshots != nil}); err != nil {
		return err
	}
	if asked.Echoes {
		defer context.AfterFunc(lease, func() { stream.Close() })()
		return serveEchoes(stream, devices.Echoes)
	}
	if asked.Console {
		defer context.AfterFunc(lease, func() { stream.Close() })()
		defer devices.Console.Listen(func(output []byte, lost error) {
			if _, err := stream.Write(output); err != nil || lost != nil {
				stream.Close() // the client sees the line end
			}
		})()
		_, err := io.Copy(devices.Console, stream)
		return err
	}
	lease = zerolog.Ctx(ctx).Level(zerolog.WarnLevel).WithContext(lease)
	listener := onceListener{waiting: make(chan io.ReadWriteCloser, 1)}
	listener.closed, listener.shut = context.WithCancel(ctx)
	listener.waiting <- stream
	return firmware.Run(lease, devices, firmware.Options{Key: asked.Key, Watchdog: watchdog, Images: s.Images(asked.Node)}, listener)
}

// onceListener accepts a single client.
type onceListener struct {
	waiting chan io.ReadWriteCloser
	closed  context.Context
	shut    context.CancelFunc
}

func (d onceListener) Accept() (io.ReadWriteCloser, error) {
	select {
	case stream := <-d.waiting:
		return stream, nil
	case <-d.closed.Done():
		return nil, net.ErrClosed
	}
}

func (d onceListener) Close() error {
	d.shut()
	return nil
}

// send and receive frame a message by its length, so that nothing after it is read.
func send(stream io.Writer, message any) error {
	data, err := json.Marshal(message)
	if err == nil {
		_, err = stream.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), data...))
	}
	return err
}

func receive(stream io.Reader, message any) error {
	var length uint32
	if err := binary.Read(stream, binary.BigEndian, &length); err != nil {
		return fmt.Errorf("the other host hung up: %w", err)
	}
	data, err := io.ReadAll(io.LimitReader(stream, int64(length)))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, message)
}
