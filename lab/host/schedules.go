package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/schedule"
	"github.com/lootrig/lootrig/lab/store/history"
)

// reportFor is how long after a run its webhook is still tried.
const reportFor = time.Hour

// Schedules returns those of this host's lab file.
func (h *Host) Schedules() []schedule.Schedule {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.schedules
}

func (h *Host) schedule(name string) (schedule.Schedule, error) {
	var names []string
	for _, s := range h.Schedules() {
		if s.Name == name {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return schedule.Schedule{}, fmt.Errorf("schedule %q: %w%s", name, history.ErrNotFound, suggest.Hint(name, names))
}

// Fire starts a schedule's run now.
func (h *Host) Fire(ctx context.Context, by, name string) (int64, error) {
	s, err := h.schedule(name)
	if err != nil {
		return 0, err
	}
	return h.fire(ctx, by, s, time.Time{})
}

func (h *Host) submission(s schedule.Schedule, due time.Time) *queue.Submit {
	return &queue.Submit{Run: queue.Run{Spec: s.Spec, Schedule: s.Name, Host: h.ID}, Due: due, Report: s.Webhook != ""}
}

// fire always leaves a run in the history, and so a call of the webhook: a
// nightly run that cannot start must not go unnoticed.
func (h *Host) fire(ctx context.Context, by string, s schedule.Schedule, due time.Time) (int64, error) {
	submit := h.submission(s, due)
	run := &submit.Run
	h.Replica.Read(func(state *queue.State) {
		if at := slices.IndexFunc(state.Runs, func(r *queue.Run) bool { return r.Schedule == s.Name }); at >= 0 {
			run.Verdict, run.Message = queue.Cancelled, fmt.Sprintf("not started: run %d of this schedule is not over", state.Runs[at].ID)
		}
	})
	if run.Verdict == "" {
		packed, commit, err := s.Fetch(ctx, h.LabFile().Dir, h.Scratch())
		if run.Commit = commit; err == nil {
			err = h.prepare(ctx, run, packed)
		}
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		if err != nil {
			run.Jobs, run.Verdict, run.Message = nil, queue.Wrong, clip.To(h.Redactor.Text(err.Error()), 4000)
		}
	}
	return h.Ask(ctx, by, queue.Event{Submit: submit})
}

// catchUp records that a schedule's time was missed, and fires it for one that is due. Either may be zero.
func (h *Host) catchUp(ctx context.Context, s schedule.Schedule, missed, due time.Time) {
	by := "schedule " + s.Name
	complain := func(_ int64, err error) {
		if err != nil && !errors.Is(err, queue.ErrFired) {
			zerolog.Ctx(ctx).Error().Err(err).Msgf("%s did not fire", by)
		}
	}
	h.loops.Go(func() {
		if !missed.IsZero() {
			submit := h.submission(s, missed)
			submit.Run.Verdict = queue.Cancelled
			submit.Run.Message = fmt.Sprintf("not started: host %s was down, or took no work, at %s", h.Name, missed.Format("2006-01-02 15:04 MST"))
			complain(h.Ask(ctx, by, queue.Event{Submit: submit}))
		}
		if !due.IsZero() {
			complain(h.fire(ctx, by, s, due))
		}
	})
}

// watch returns the time up to which each schedule has missed nothing: when it last fired, or got its present times.
// It stores the latter, so that it outlasts a restart. Times that are new count from since.
func (h *Host) watch(ctx context.Context, schedules []schedule.Schedule, since time.Time) map[string]time.Time {
	var stored map[string]queue.Watched
	var fired map[string]time.Time
	h.Replica.Read(func(s *queue.State) { stored, fired = s.Watched[h.ID], maps.Clone(s.Fired) })
	watched, settled := map[string]queue.Watched{}, map[string]time.Time{}
	for name := range stored {
		watched[name] = queue.Watched{}
	}
	for _, s := range schedules {
		now := queue.Watched{Times: s.Cron + " " + s.Zone, Since: since}
		if old, known := stored[s.Name]; old.Times == now.Times {
			now = old
		} else if !known && !fired[s.Name].IsZero() {
			now.Since = fired[s.Name] // by another host, or by a release that stored no more
		}
		watched[s.Name], settled[s.Name] = now, latest(now.Since, fired[s.Name])
	}
	if !maps.Equal(watched, stored) {
		_, _ = h.Ask(ctx, h.Name, queue.Event{Watch: &queue.Watch{Host: h.ID, Schedules: watched}}) // or it is stored next time
	}
	return settled
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

func (h *Host) fireSchedules(ctx context.Context) error {
	// tried is the time up to which each schedule has been dealt with.
	tried := map[string]time.Time{}
	for looked := time.Now(); ; {
		schedules := h.Schedules()
		settled := h.watch(ctx, schedules, looked)
		now, next := time.Now(), recheck
		for _, s := range schedules {
			if since := latest(tried[s.Name], settled[s.Name]); h.Health() == nil && now.After(since) {
				tried[s.Name] = now
				h.catchUp(ctx, s, s.Missed(since, now), s.Due(since, now))
			}
			next = min(next, s.Next(now).Sub(now))
		}
		looked = now
		if err := pause.For(ctx, next); err != nil {
			return err
		}
	}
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

// report calls the webhook of each of this host's scheduled runs that is done,
// at least once, also if the run ended while the host was down.
func (h *Host) report(ctx context.Context) error {
	notBefore := map[int64]time.Time{}
	for {
		var done []int64
		changed := h.Replica.Read(func(s *queue.State) {
			for id, host := range s.Unreported {
				if host == h.ID && s.Run(id) == nil && time.Now().After(notBefore[id]) {
					done = append(done, id)
				}
			}
		})
		for _, id := range done {
			report, err := schedule.NewReport(ctx, h.History, id, h.URL)
			if err != nil || report.Run.Stage != queue.Done {
				continue // the history is a moment behind the state
			}
			if s, _ := h.schedule(report.Run.Schedule); s.Webhook != "" {
				err = s.Send(ctx, report)
				h.noteWebhook(ctx, s.Name, id, err, notBefore[id].IsZero())
			}
			if age := time.Since(report.Run.Ended); err != nil {
				zerolog.Ctx(ctx).Warn().Err(err).Msgf("the webhook of run %d failed", id)
				if notBefore[id] = time.Now().Add(min(age, reportFor/10)); age < reportFor {
					continue
				}
			}
			delete(notBefore, id)
			_, _ = h.Ask(ctx, h.Name, queue.Event{Reported: &id}) // or it is sent again
		}
		if err := pause.AtMost(ctx, recheck, changed); err != nil {
			return err
		}
	}
}
