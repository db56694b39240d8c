package host

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/lab/cluster/replica"
	"github.com/lootrig/lootrig/lab/queue"
)

const (
	tidyEvery = time.Minute
	// projectBudget bounds the stored projects, which are kept so that runs can be run again.
	projectBudget = 1 << 30
)

// tidy keeps the stored projects and events within their bounds.
func (h *Host) tidy(ctx context.Context) error {
	inUse := func(name string) (used bool) {
		h.Replica.Read(func(s *queue.State) { used = s.Uses(name) })
		return used
	}
	for {
		if err := h.EventLog.PruneProjects(ctx, projectBudget, inUse); err != nil && ctx.Err() == nil {
			zerolog.Ctx(ctx).Warn().Err(err).Msg("could not delete old projects")
		}
		// A refusal means that the oldest run is still going.
		err := h.Replica.Trim(ctx, h.Name, cmp.Or(h.EventQuota, math.MaxInt64))
		if _, refused := errors.AsType[replica.Refusal](err); err != nil && !refused && ctx.Err() == nil {
			zerolog.Ctx(ctx).Warn().Err(err).Msg("could not delete old events")
		}
		if err := pause.For(ctx, tidyEvery); err != nil {
			return err
		}
	}
}
