package peer

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/lootrig/lootrig/lab/cluster/eventlog"
)

func connect(t *testing.T) *nats.Conn {
	t.Helper()
	j, err := eventlog.Open(t.Context(), eventlog.Server{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(j.Close)
	return j.Conn
}

func TestAStreamCarriesBytesBothWaysAndThenItsEnd(t *testing.T) {
	nc := connect(t)
	sent := make([]byte, 3<<20)
	rand.Read(sent)
	listener, err := Listen(nc, "far", "echo")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = io.CopyN(conn, conn, int64(len(sent)))
			conn.Close()
		}
	}()
	conn, err := Dial(t.Context(), nc, "far", "echo")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	go func() { _, _ = conn.Write(sent) }()
	if got, err := io.ReadAll(conn); err != nil || !bytes.Equal(got, sent) {
		t.Fatalf("%d of %d bytes came back: %v", len(got), len(sent), err)
	}
	if _, err := Dial(t.Context(), nc, "gone", "echo"); !errors.Is(err, ErrUnreachable) {
		t.Fatalf("a host that is not there: %v", err)
	}
}

// The test sends all the beats itself, so that their order decides and no clock does.
func TestOnlyAHostThatMissesEveryBeatIsSilent(t *testing.T) {
	nc := connect(t)
	subscribed := nc.NumSubscriptions()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	round, named := 0, make(chan string, 100)
	others := func() []string {
		round++
		return []string{"steady", "slow", "dead"}
	}
	go func() {
		_ = Heartbeat(ctx, nc, "self", time.Hour, others, func(host string) { named <- fmt.Sprint(host, " in round ", round) })
	}()
	for nc.NumSubscriptions() == subscribed {
		time.Sleep(time.Millisecond)
	}
	for range 3 {
		for _, host := range append(slices.Repeat([]string{"self", "steady"}, beats), "slow") {
			if err := nc.Publish(heartbeatSubject, []byte(host)); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, want := range []string{"dead in round 7", "dead in round 14"} {
		if got := <-named; got != want {
			t.Errorf("%s; want %s", got, want)
		}
	}
}

func TestAHostSendsItsOwnBeats(t *testing.T) {
	nc := connect(t)
	heard, err := nc.SubscribeSync(heartbeatSubject)
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = Heartbeat(t.Context(), nc, "self", 30*time.Millisecond, func() []string { return nil }, nil)
	}()
	if beat, err := heard.NextMsg(time.Minute); err != nil || string(beat.Data) != "self" {
		t.Errorf("%v, %v", beat, err)
	}
}
