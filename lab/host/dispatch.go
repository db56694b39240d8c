package host

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/runner"
)

// jobs are the attempts that run on this host.
type jobs struct {
	ctx       context.Context
	interrupt context.CancelFunc
	running   sync.WaitGroup
}

// dispatch claims what the plan gives this host, and starts each attempt that it
// holds. It goes by the state, not by answers, which a broken link may lose.
func (h *Host) dispatch(ctx context.Context) error {
	started := map[int64]bool{}
	for {
		var claims []queue.Claim
		held := map[int64]bool{}
		self := h.Self()
		changed := h.Replica.Read(func(s *queue.State) {
			claims = slices.DeleteFunc(s.Plan(), func(c queue.Claim) bool { return c.Host.Session != self.Session || self.Paused != "" })
			for _, lease := range s.Lab.Leases {
				if _, job, err := s.Attempt(lease.ID); err == nil && job.Attempt.Host == h.ID {
					held[lease.ID] = true
				}
			}
		})
		for id := range held {
			if !started[id] {
				h.jobs.running.Go(func() { h.worker.Run(h.jobs.ctx, id) })
			}
		}
		started = held
		// A refusal means that the plan was out of date; the next one will not be.
		var asking sync.WaitGroup
		for _, claim := range claims {
			asking.Go(func() { _, _ = h.Ask(ctx, h.Name, queue.Event{Claim: &claim}) })
		}
		asking.Wait()
		if err := pause.AtMost(ctx, recheck, changed); err != nil {
			return err
		}
	}
}

// expire ends the reservations and the runs whose time is up. Any host may: the
// queue judges by its server's clock, and refuses a host that is early or second.
func (h *Host) expire(ctx context.Context) error {
	for {
		var overdue []queue.Event
		next := recheck
		consider := func(deadline time.Time, event queue.Event) {
			if left := time.Until(deadline); left > 0 {
				next = min(next, left)
			} else {
				overdue = append(overdue, event)
			}
		}
		changed := h.Replica.Read(func(s *queue.State) {
			for _, lease := range s.Lab.Leases {
				if lease.Run == 0 {
					consider(lease.Until, queue.Event{Release: &queue.Release{Lease: lease.ID, Expired: true}})
				}
			}
			for _, run := range s.Runs {
				if run.Verdict == "" {
					consider(run.Deadline(), queue.Event{Stop: &queue.Stop{Run: run.ID, Overdue: true}})
				}
			}
		})
		for _, event := range overdue {
			if _, err := h.Ask(ctx, h.Name, event); err != nil {
				changed = nil // the refusal is itself a change
			}
		}
		if err := pause.AtMost(ctx, next, changed); err != nil {
			return err
		}
	}
}

// drain returns once no job uses this host or its nodes.
func (h *Host) drain(hurry <-chan struct{}) {
	idle := func(s *queue.State) bool {
		return !slices.ContainsFunc(s.Lab.Leases, func(lease *leases.Lease) bool {
			_, job, err := s.Attempt(lease.ID)
			return err == nil && (job.Attempt.Host == h.ID || slices.ContainsFunc(lease.Nodes, func(name string) bool {
				node, err := s.Lab.Node(name)
				return err == nil && node.Host == h.ID
			}))
		})
	}
	h.Replica.Read(func(s *queue.State) {
		if !idle(s) {
			zerolog.Ctx(h.life).Info().Msg("waiting for the tests under way to end; signal again to interrupt them")
		}
	})
	ctx, giveUp := context.WithCancel(h.life)
	defer giveUp()
	go func() {
		select {
		case <-hurry:
			h.jobs.interrupt()
			_ = pause.For(ctx, runner.DefaultTeardownLimit) // either way, it is time to go
			giveUp()
		case <-ctx.Done():
		}
	}()
	_ = h.Replica.Await(ctx, idle) // what is left is interrupted when the host leaves
}
