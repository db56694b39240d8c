package commands

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/lab/store/project"
)

const repeats = 5

// visit is one round of every route.
type visit struct {
	*daemon
	// words fill in the routes' patterns.
	words map[string]string
	took  map[string][]time.Duration
}

// BenchmarkRoutes asks a daemon that has finished one run of the suite, and gives the median wall time of each route.
func BenchmarkRoutes(b *testing.B) {
	var times table
	routes := new(api.Server).Routes()
	for _, scale := range scales {
		dir := generate(b, scale)
		v := visit{daemon: serve(b, dir), took: map[string][]time.Duration{}}
		packed, err := project.Pack(filepath.Join(dir, "suite"))
		harness.Must(b, err)
		v.fill(packed)
		missed := v.miss(dir)
		for range repeats {
			v.reserved()
			v.runs(packed)
			v.draft(missed)
			for _, route := range routes {
				if strings.HasPrefix(route.Pattern, "GET") && !slices.Contains(sockets, route.Pattern) {
					v.ask(route.Pattern, nil, nil)
				}
			}
			v.ask("DELETE /api/drafts/{name}/files/{file...}", nil, nil)
			v.ask("DELETE /api/drafts/{name}", nil, nil)
		}
		for _, route := range routes {
			took := slices.Sorted(slices.Values(v.took[route.Pattern]))
			if len(took) == 0 {
				b.Fatalf("%s is not timed", route.Pattern)
			}
			times.add(route.Pattern, took[len(took)/2])
		}
		v.Stop()
	}
	times.print(b, "ms of wall time")
}

var sockets = []string{"GET /api/nodes/{node}/watch", "GET /api/nodes/{node}/drive"}

func (v *visit) fill(packed []byte) {
	ctx := v.b.Context()
	run, err := v.Submit(ctx, queue.Spec{Suite: "suite"}, packed)
	harness.Must(v.b, err)
	v.await(run)
	results, err := client.Get[[]history.Result](ctx, v.Client, "/api/runs/%d/results", run.ID)
	harness.Must(v.b, err)
	v.words = map[string]string{
		"{$}": "", "/console/": "/console/main.js", "{node}": "pc0", "{name}": "nightly",
		"evidence/{file...}": "evidence/report.html", "files/{file...}": "files/a.loot",
		"runs/{id}":     fmt.Sprint("runs/", run.ID),
		"tests/{id}":    fmt.Sprint("tests/", results[0].TestID),
		"attempts/{id}": fmt.Sprint("attempts/", results[0].Attempt),
	}
}

func (v *visit) reserved() {
	v.ask("POST /api/session", nil, nil)
	v.ask("DELETE /api/session", nil, nil)
	v.ask("POST /api/reload", nil, nil)
	v.ask("PUT /api/nodes/{node}/aside", map[string]any{"reason": "timing"}, nil)
	v.ask("DELETE /api/nodes/{node}/aside", nil, nil)

	var lease leases.Lease
	v.ask("POST /api/leases", map[string]any{"nodes": []string{"pc0"}, "seconds": 600}, &lease)
	v.words["leases/{id}"] = fmt.Sprint("leases/", lease.ID)
	for _, operation := range []string{"/input", "/power", "/media", "/drive", "/recording", "/patterns"} {
		v.words[operation] = fmt.Sprint(operation, "?lease=", lease.ID)
	}
	v.ask("POST /api/leases/{id}/renew", map[string]any{"seconds": 600}, nil)
	v.ask("POST /api/nodes/{node}/patterns", map[string]any{"draft": "nightly", "name": "corner", "w": 200, "h": 40}, nil)
	v.ask("POST /api/nodes/{node}/recording", map[string]any{"draft": "nightly", "script": "recorded"}, nil)
	v.ask("POST /api/nodes/{node}/input", map[string]any{"press": []string{"Esc"}}, nil)
	v.ask("DELETE /api/nodes/{node}/recording", nil, nil)
	v.ask("POST /api/nodes/{node}/power", map[string]any{"action": "on"}, nil)
	v.ask("POST /api/nodes/{node}/media", map[string]any{}, nil)
	for _, pattern := range sockets {
		v.time(pattern, func(_, path string) error {
			header := http.Header{"Authorization": {"Bearer " + v.token}}
			socket, _, err := websocket.Dial(v.b.Context(), v.URL+path, &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // the socket has it
			if err != nil {
				return err
			}
			defer socket.CloseNow() //nolint:errcheck // its time has been taken
			if strings.HasSuffix(path, "/watch") {
				_, _, err = socket.Reader(v.b.Context())
			}
			return err
		})
	}
	v.ask("DELETE /api/leases/{id}", nil, nil)
}

// runs starts a run in each of the three ways, and cancels it.
func (v *visit) runs(packed []byte) {
	var run queue.Run
	v.time("POST /api/runs", func(_, _ string) (err error) {
		run, err = v.Submit(v.b.Context(), queue.Spec{Suite: "suite"}, packed)
		return err
	})
	v.cancel(run)
	v.ask("POST /api/runs/{id}/rerun", map[string]any{}, &run)
	v.cancel(run)
	v.ask("POST /api/schedules/{name}/run", nil, &run)
	v.cancel(run)
}

func (v *visit) cancel(run queue.Run) {
	v.time("POST /api/runs/{id}/cancel", func(method, _ string) error {
		err := v.Call(v.b.Context(), method, fmt.Sprintf("/api/runs/%d/cancel", run.ID), nil, nil)
		if client.HasCode(err, http.StatusConflict) {
			return nil // a small run is over at once
		}
		return err
	})
	v.await(run)
}

func (v *visit) await(run queue.Run) {
	_, err := v.Follow(v.b.Context(), run.ID, func(api.Feed) {})
	harness.Must(v.b, err)
}

// miss returns the path of a run whose pattern was not found.
func (v *visit) miss(dir string) string {
	folder := v.b.TempDir()
	harness.Must(v.b, os.CopyFS(filepath.Join(folder, "patterns"), os.DirFS(filepath.Join(dir, "patterns"))))
	harness.Write(v.b, filepath.Join(folder, "missed.loot"), harness.Read(filepath.Join(dir, "missed.loot")))
	packed, err := project.Pack(folder)
	harness.Must(v.b, err)
	run, err := v.Submit(v.b.Context(), queue.Spec{Suite: "missed", On: "dark"}, packed)
	harness.Must(v.b, err)
	v.await(run)
	return fmt.Sprint("/api/runs/", run.ID)
}

func (v *visit) draft(missed string) {
	ctx := v.b.Context()
	var proposals []map[string]any
	var repaired queue.Draft
	v.time("POST /api/runs/{id}/repairs", func(method, _ string) error { return v.Call(ctx, method, missed+"/repairs", nil, &proposals) })
	v.time("POST /api/runs/{id}/repairs/approve", func(method, _ string) error {
		return v.Call(ctx, method, missed+"/repairs/approve", map[string]any{"ids": []any{proposals[0]["id"]}}, &repaired)
	})
	// With the repair in its draft, the next round would have none to propose.
	harness.Must(v.b, v.Call(ctx, http.MethodDelete, "/api/drafts/"+url.PathEscape(repaired.Name), nil, nil))
	v.time("PUT /api/drafts/{name}/files/{file...}", func(method, path string) error {
		request, _ := http.NewRequestWithContext(ctx, method, v.URL+path, strings.NewReader("program Print(1)")) // the daemon's own URL
		request.Header.Set("Authorization", "Bearer "+v.token)
		response, err := http.DefaultClient.Do(request)
		if err == nil {
			response.Body.Close() // running the file shows whether it arrived
		}
		return err
	})
	var run queue.Run
	v.ask("POST /api/drafts/{name}/run", map[string]any{"paths": []string{"a.loot"}}, &run)
	v.await(run)
}

func (v *visit) ask(pattern string, body, into any) {
	v.time(pattern, func(method, path string) error {
		if method == http.MethodGet {
			return v.Download(v.b.Context(), path, io.Discard)
		}
		return v.Call(v.b.Context(), method, path, body, into)
	})
}

func (v *visit) time(pattern string, request func(method, path string) error) {
	method, path, _ := strings.Cut(pattern, " ")
	for word, value := range v.words {
		path = strings.Replace(path, word, value, 1)
	}
	began := time.Now()
	if err := request(method, path); err != nil {
		v.b.Fatalf("%s: %v", pattern, err)
	}
	v.took[pattern] = append(v.took[pattern], time.Since(began))
}
