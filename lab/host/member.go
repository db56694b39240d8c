package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/lab/cluster/peer"
	"github.com/lootrig/lootrig/lab/cluster/replica"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
)

// recheck is how often the loops look at what no event tells them of: the disk and the clock.
const recheck = 5 * time.Second

// join tells the lab of this host and the nodes of a lab file. The caller holds announcing.
func (h *Host) join(ctx context.Context, lab *configs.Lab) error {
	join := &queue.Join{Host: h.Self()}
	for _, node := range lab.Nodes {
		join.Machines = append(join.Machines, leases.MachineOf(node))
	}
	_, err := h.Replica.Ask(ctx, queue.Event{Join: join})
	return err
}

// announce corrects what the lab believes of this host, if need be.
func (h *Host) announce(ctx context.Context) error {
	h.announcing.Lock()
	defer h.announcing.Unlock()
	room := h.reserve.Check()
	var known leases.Host
	var online bool
	h.Replica.Read(func(s *queue.State) { known, online = s.Lab.Host(h.ID) })

	if online && known.Session != h.Self().Session {
		return replica.Refuse(fmt.Errorf("host %s has this host's ID; after copying a data folder, delete host-id in the copy", known.Name))
	}

	h.mu.Lock()
	switch h.paused = ""; {
	case h.draining:
		h.paused = "it is shutting down"
	case !room:
		h.paused = "its disk is full"
	}
	if !online && !h.draining {
		zerolog.Ctx(ctx).Warn().Msg("the lab gave this host up for dead; joining it again")
		h.session = rand.Text()
	}
	gone := !online && h.draining
	h.mu.Unlock()
	if self := h.Self(); known == self || gone {
		return nil
	} else if self.Paused != "" && self.Paused != known.Paused {
		zerolog.Ctx(ctx).Info().Msgf("this host starts no more tests: %s", self.Paused)
	}
	ctx, cancel := context.WithTimeout(ctx, 2*recheck)
	defer cancel()
	return h.join(ctx, h.LabFile())
}

func (h *Host) stayJoined(ctx context.Context) error {
	for {
		err := h.announce(ctx)
		if _, refused := errors.AsType[replica.Refusal](err); refused {
			return err
		}
		next := min(recheck, h.Patience/4)
		if h.Paused() != "" {
			next = min(next, time.Second) // so that work goes on soon after there is room
		}
		if err := pause.For(ctx, next); err != nil {
			return err
		}
	}
}

// heartbeat ends the sessions of hosts that have fallen silent.
func (h *Host) heartbeat(ctx context.Context) error {
	known := map[string]leases.Host{}
	others := func() (ids []string) {
		before := known
		known = map[string]leases.Host{}
		h.Replica.Read(func(s *queue.State) {
			for _, other := range s.Lab.Hosts {
				// A host that has just come back is left out once, so that its old silence is forgotten.
				if known[other.ID] = other; other.ID != h.ID && before[other.ID].Session == other.Session {
					ids = append(ids, other.ID)
				}
			}
		})
		return ids
	}
	return peer.Heartbeat(ctx, h.EventLog.Conn, h.ID, h.Patience, others, func(id string) {
		silent := known[id]
		zerolog.Ctx(ctx).Warn().Msgf("host %s has been silent for %v; its leases end", silent.Name, h.Patience)
		// If this is lost, the host is found silent again.
		h.loops.Go(func() { _, _ = h.Ask(ctx, h.Name, queue.Event{Leave: &silent}) })
	})
}
