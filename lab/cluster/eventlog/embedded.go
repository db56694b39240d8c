package eventlog

import (
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/pause"
)

const healthEvery = time.Second

// embedded is the NATS server in this process.
type embedded struct {
	where    Server
	stop     context.CancelFunc
	watching sync.WaitGroup

	mu     sync.Mutex
	server *server.Server
}

func embed(ctx context.Context, where Server) (*embedded, error) {
	started, err := startServer(where.Dir)
	if err != nil {
		return nil, err
	}
	e := &embedded{where: where, server: started}
	ctx, e.stop = context.WithCancel(context.WithoutCancel(ctx))
	e.watching.Go(func() { e.watch(ctx) })
	return e, nil
}

func startServer(dir string) (*server.Server, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	started, err := server.NewServer(&server.Options{
		DontListen: true, NoSigs: true, NoLog: true,
		JetStream: true, StoreDir: dir,
		// A start must be on the disk before its test has any effect.
		SyncAlways: true,
		// A run of the most scripts is one event.
		MaxPayload: 8 << 20,
		// Left alone, the limit would follow the space that was free at start-up.
		JetStreamMaxStore: 1 << 50, JetStreamMaxMemory: 64 << 20,
	})
	if err != nil {
		return nil, err
	}
	started.Start()
	if !started.ReadyForConnections(time.Minute) || !started.JetStreamEnabled() {
		started.Shutdown()
		return nil, fmt.Errorf("the queue in %s did not start", dir)
	}
	return started, nil
}

// InProcessConn implements nats.InProcessConnProvider.
func (e *embedded) InProcessConn() (net.Conn, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.server.InProcessConn()
}

// watch starts the server again after a full disk, once there is room. Until then NATS
// takes no write and answers none, so only its health tells.
func (e *embedded) watch(ctx context.Context) {
	for pause.For(ctx, healthEvery) == nil {
		if e.failed() && (e.where.Room == nil || e.where.Room()) {
			zerolog.Ctx(ctx).Warn().Err(e.restart()).Msg("the queue could not write, and is started again")
		}
	}
}

func (e *embedded) failed() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return !e.server.JetStreamEnabled() || slices.ContainsFunc(e.server.Healthz(&server.HealthzOptions{Details: true}).Errors,
		func(fault server.HealthzError) bool { return strings.Contains(fault.Error, "write error") })
}

func (e *embedded) restart() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.server.Shutdown()
	e.server.WaitForShutdown()
	started, err := startServer(e.where.Dir)
	if err == nil {
		e.server = started
	}
	return err
}

func (e *embedded) close() {
	e.stop()
	e.watching.Wait()
	e.server.Shutdown()
	e.server.WaitForShutdown()
}
