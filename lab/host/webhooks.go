package host

import (
	"context"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/schedule"
)

// reportFor is how long after a run its webhook is still tried.
const reportFor = time.Hour

// report calls the webhook of each of this host's scheduled runs that is done, at least once, also
// if the run ended while the host was down. The calls are side by side, so one that hangs delays no other.
func (h *Host) report(ctx context.Context) error {
	started := map[int64]bool{}
	for {
		done := map[int64]bool{}
		changed := h.Replica.Read(func(s *queue.State) {
			for id, host := range s.Unreported {
				if host == h.ID && s.Run(id) == nil {
					done[id] = true
				}
			}
		})
		for id := range done {
			if !started[id] {
				h.loops.Go(func() { h.reportRun(ctx, id) })
			}
		}
		started = done
		if err := pause.Until(ctx, changed); err != nil {
			return err
		}
	}
}

// reportRun tries a run's webhook, ever more rarely, until it answers or the run is too old.
func (h *Host) reportRun(ctx context.Context, id int64) {
	// The history is a moment behind the state.
	var seq int64
	h.Replica.Read(func(s *queue.State) { seq = s.Seq })
	h.Replica.Settled(ctx, seq-1)
	for first := true; ; first = false {
		age, err := h.callWebhook(ctx, id, first)
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			zerolog.Ctx(ctx).Warn().Err(err).Msgf("the webhook of run %d failed", id)
		}
		if err == nil || age >= reportFor {
			_, _ = h.Replica.Ask(ctx, queue.Event{By: h.Name, Reported: &id}) // or it is sent again at the next start
			return
		}
		if pause.For(ctx, min(max(age, recheck), reportFor/10)) != nil {
			return
		}
	}
}

// callWebhook also gives the time since the run ended.
func (h *Host) callWebhook(ctx context.Context, id int64, first bool) (age time.Duration, err error) {
	report, err := schedule.NewReport(ctx, h.History, id, h.URL)
	if s, _ := h.schedule(report.Run.Schedule); err == nil && s.Webhook != "" {
		err = s.Send(ctx, report)
		h.noteWebhook(ctx, s.Name, id, err, first)
	}
	return time.Since(report.Run.Ended), err
}

// WebhookFault says why the last call of a schedule's webhook failed. It is empty if that worked.
func (h *Host) WebhookFault(schedule string) string {
	stored, _ := h.webhookFaults.Load(schedule)
	fault, _ := stored.(string)
	return fault
}

// noteWebhook keeps the outcome of a call, and puts the first failure for each run into the log.
func (h *Host) noteWebhook(ctx context.Context, schedule string, run int64, err error, first bool) {
	if err == nil {
		h.webhookFaults.Delete(schedule)
		return
	}
	fault := clip.To(h.Redactor.Text(fmt.Sprintf("run %d: %v", run, err)), 500)
	h.webhookFaults.Store(schedule, fault)
	if first {
		_, _ = h.Ask(ctx, "schedule "+schedule, queue.Event{Act: &queue.Act{Action: "could not call its webhook", Detail: fault}}) // the Lab page still has it
	}
}
