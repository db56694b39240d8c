package peer

import (
	"context"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	heartbeatSubject = "loot.pulse"
	// beats is how many of its own a host must hear before another counts as silent.
	beats = 6
)

// Heartbeat tells the lab that a host is alive, and calls silent for each of the
// others that it has not heard for the length of patience. Time is counted in
// the host's own beats as they come back from the server, so a host that is
// itself stalled or cut off accuses nobody.
func Heartbeat(ctx context.Context, nc *nats.Conn, self string, patience time.Duration, others func() []string, silent func(host string)) error {
	heard := make(chan *nats.Msg, 1024)
	subscription, err := nc.ChanSubscribe(heartbeatSubject, heard)
	if err != nil {
		return err
	}
	defer subscription.Unsubscribe() //nolint:errcheck // the connection may be closed already
	ticker := time.NewTicker(patience / beats)
	defer ticker.Stop()
	missed := map[string]int{}
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-ticker.C:
			_ = nc.Publish(heartbeatSubject, []byte(self)) // a beat that is not sent is not counted either
		case beat := <-heard:
			if string(beat.Data) != self {
				delete(missed, string(beat.Data))
				continue
			}
			before := missed
			missed = map[string]int{}
			for _, host := range others() {
				if missed[host] = before[host] + 1; missed[host] > beats {
					delete(missed, host)
					silent(host)
				}
			}
		}
	}
}
