// Package api is a daemon's HTTP interface, which docs/api.md describes.
package api

import (
	"net/http"
	"sync"

	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/console"
	"github.com/lootrig/lootrig/lab/console/studio"
	"github.com/lootrig/lootrig/lab/host"
	"github.com/lootrig/lootrig/lab/node/liveview"
)

// Server answers for the whole lab. It passes a request about another host's
// node or evidence on to that host.
type Server struct {
	host   *host.Host
	studio *studio.Studio
	tokens access.Tokens
	// uploads bounds the projects that are in memory at once.
	uploads chan struct{}
	metrics http.Handler
	peers   http.RoundTripper
	// drivers maps a node to the context.CancelFunc that unseats whoever drove it last.
	drivers    sync.Map
	broadcasts liveview.Broadcasts
}

// New serves a host.
func New(h *host.Host, tokens access.Tokens) *Server {
	return &Server{host: h, studio: studio.New(h), tokens: tokens, uploads: make(chan struct{}, 4), metrics: metricsOf(h), peers: peerTransport(h)}
}

// Close saves the recordings under way.
func (s *Server) Close() { s.studio.Close() }

// Route is one thing that the server answers.
type Route struct {
	Pattern string
	// Role is the least that a token needs; empty for no token.
	Role   access.Role
	answer handler
}

// Routes lists all that the server answers.
func (s *Server) Routes() []Route {
	const open, view, control = "", access.View, access.Control
	return []Route{
		{"GET /{$}", open, plain(console.Handler())},
		{"GET /console/", open, plain(console.Handler())},
		{"GET /healthz", open, s.health},
		{"GET /metrics", view, plain(s.metrics)},

		{"GET /api/session", view, s.whoAmI},
		{"POST /api/session", view, s.signIn},
		{"DELETE /api/session", view, s.signOut},

		{"GET /api/hosts", view, s.hosts},
		{"POST /api/reload", control, s.reload},
		{"GET /api/audit", view, s.audit},

		{"GET /api/nodes", view, s.nodes},
		{"GET /api/nodes/{node}", view, s.node},
		{"PUT /api/nodes/{node}/aside", control, s.setAside},
		{"DELETE /api/nodes/{node}/aside", control, s.putBack},
		{"GET /api/nodes/{node}/screen.png", view, s.atNode(s.viewed(s.screenshot))},
		{"GET /api/nodes/{node}/watch", view, s.atNode(s.viewed(s.watch))},
		{"GET /api/nodes/{node}/drive", control, s.atNode(s.leased(s.drive))},
		{"GET /api/nodes/{node}/locator", control, s.atNode(s.leased(s.locator))},
		{"GET /api/nodes/{node}/session", control, s.atNode(s.leased(s.converse))},
		{"POST /api/nodes/{node}/input", control, s.atNode(s.leased(s.input))},
		{"POST /api/nodes/{node}/power", control, s.atNode(s.leased(s.power))},
		{"POST /api/nodes/{node}/media", control, s.atNode(s.leased(s.media))},
		{"POST /api/nodes/{node}/recording", control, s.atNode(s.leased(s.startRecording))},
		{"DELETE /api/nodes/{node}/recording", control, s.atNode(s.leased(s.stopRecording))},
		{"POST /api/nodes/{node}/patterns", control, s.atNode(s.viewed(s.cut))},

		{"GET /api/leases", view, s.leases},
		{"POST /api/leases", control, s.reserve},
		{"POST /api/leases/{id}/renew", control, s.renew},
		{"DELETE /api/leases/{id}", control, s.release},

		{"GET /api/runs", view, s.runs},
		{"POST /api/runs", control, s.submit},
		{"GET /api/runs/{id}", view, s.run},
		{"GET /api/runs/{id}/results", view, s.results},
		{"GET /api/runs/{id}/feed", view, s.feed},
		{"GET /api/runs/{id}/final", view, s.final},
		{"GET /api/runs/{id}/junit.xml", view, s.junit},
		{"POST /api/runs/{id}/cancel", control, s.cancel},
		{"POST /api/runs/{id}/rerun", control, s.rerun},
		{"POST /api/runs/{id}/repairs", control, s.proposeRepairs},
		{"POST /api/runs/{id}/repairs/approve", control, s.approveRepairs},
		{"GET /api/attempts/{id}/evidence.zip", view, s.atAttempt(s.evidenceZip)},
		{"GET /api/attempts/{id}/evidence/{file...}", view, s.atAttempt(s.evidenceFile)},

		{"GET /api/tests", view, s.tests},
		{"GET /api/tests/{id}", view, s.test},
		{"GET /api/tests/{id}/results", view, s.testResults},

		{"GET /api/drafts", view, s.drafts},
		{"GET /api/drafts/{name}", view, s.draft},
		{"DELETE /api/drafts/{name}", control, s.deleteDraft},
		{"POST /api/drafts/{name}/run", control, s.runDraft},
		{"GET /api/drafts/{name}/files.zip", view, s.inDraft(s.draftZip)},
		{"GET /api/drafts/{name}/files/{file...}", view, s.inDraft(s.draftFile)},
		{"PUT /api/drafts/{name}/files/{file...}", control, s.putDraftFile},
		{"POST /api/drafts/{name}/check/{file...}", control, s.checkDraftFile},
		{"DELETE /api/drafts/{name}/files/{file...}", control, s.deleteDraftFile},

		{"GET /api/schedules", view, s.schedules},
		{"POST /api/schedules/{name}/run", control, s.fire},
	}
}

// Handler is for people and their programs.
func (s *Server) Handler() http.Handler {
	origins := http.NewCrossOriginProtection()
	origins.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.fail(w, r, refused(http.StatusForbidden, "a request from another site is refused"))
	}))
	return origins.Handler(s.mux(s.identify))
}

func (s *Server) mux(identify func(*http.Request) (access.User, bool)) *http.ServeMux {
	mux := http.NewServeMux()
	for _, route := range s.Routes() {
		mux.HandleFunc(route.Pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := admit(route, identify, w, r); err != nil {
				s.fail(w, r, err)
			}
		})
	}
	return mux
}
