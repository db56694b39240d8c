package client

import (
	"bytes"
	"context"
	"encoding/json"
	"mime/multipart"
	"net/http"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
)

// outage is how long a follower waits for a daemon that has stopped answering.
const outage = 10 * time.Minute

// Submit queues a packed project. It is never sent twice, since its tests would run twice.
func (c *Client) Submit(ctx context.Context, spec queue.Spec, packed []byte) (run queue.Run, err error) {
	described, err := json.Marshal(spec)
	if err != nil {
		return run, err
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	// Writing to memory cannot fail.
	_ = form.WriteField("spec", string(described))
	file, _ := form.CreateFormFile("project", "project.tar.gz")
	_, _ = file.Write(packed)
	_ = form.Close()
	err = c.exchange(ctx, http.MethodPost, "/api/runs", form.FormDataContentType(), &body, decodeInto(&run))
	return run, err
}

// Follow shows all the news of a run, each item once, until it is done. It
// outlasts a restart of the daemon.
func (c *Client) Follow(ctx context.Context, id int64, show func(api.Feed)) (queue.Run, error) {
	var from, after int64
	var failing time.Time
	for {
		feed, err := Get[api.Feed](ctx, c, "/api/runs/%d/feed?from=%d&after=%d&limit=%d", id, from, after, history.MaxPage)
		gap := 50 * time.Millisecond
		switch {
		case err == nil:
			show(feed)
			if failing, after = (time.Time{}), feed.Seq; len(feed.Items) > 0 {
				from = feed.Items[len(feed.Items)-1].ID
			}
			if len(feed.Items) == history.MaxPage {
				after, gap = 0, 0
			} else if feed.Run.Stage == queue.Done {
				return feed.Run, nil
			}
		case status.Of(err) != status.Broken || ctx.Err() != nil:
			return feed.Run, err
		case failing.IsZero():
			zerolog.Ctx(ctx).Warn().Msgf("%v; run %d is stored, and this waits for it", err, id)
			failing = time.Now()
		case time.Since(failing) > outage:
			return feed.Run, err
		default:
			gap = time.Second / 2
		}
		if err := pause.For(ctx, gap); err != nil {
			return feed.Run, err
		}
	}
}
