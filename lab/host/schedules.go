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
