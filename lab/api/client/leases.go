package client

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/queue"
)

// Hold keeps a lease so far ahead of the clock until ctx ends, and then releases it.
func (c *Client) Hold(ctx context.Context, lease int64, ahead time.Duration) error {
	path := fmt.Sprintf("/api/leases/%d", lease)
	for ticks := time.Tick(ahead / 4); ; {
		select {
		case <-ctx.Done():
			return c.Call(context.WithoutCancel(ctx), http.MethodDelete, path, nil, nil)
		case <-ticks:
		}
		err := c.Call(ctx, http.MethodPost, path+"/renew", api.Reservation{For: queue.SecondsOf(ahead)}, nil)
		if status.Of(err) == status.Wrong {
			return status.Broken.Errorf("lease %d: %w", lease, err)
		}
		if status.Of(err) == status.Broken {
			zerolog.Ctx(ctx).Warn().Msg(err.Error())
		}
	}
}
