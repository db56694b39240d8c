package api

import (
	"context"
	"net"
	"net/http"
	"net/http/httputil"
	"strings"
	"time"

	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/cluster/peer"
	"github.com/lootrig/lootrig/lab/host"
	"github.com/lootrig/lootrig/lab/node"
)

// PeerService is the name under which a host serves PeerHandler to the other hosts.
const PeerService = "http"

// userHeader tells a peer who is asking. Tokens never leave the host that checked them.
const userHeader = "Loot-User"

func vouch(request *http.Request, user access.User) {
	request.Header.Set(userHeader, string(user.Role)+" "+user.Name)
}

// PeerHandler is for the other hosts, whom the NATS server has already let in.
func (s *Server) PeerHandler() http.Handler {
	return s.mux(func(r *http.Request) (access.User, bool) {
		role, name, known := strings.Cut(r.Header.Get(userHeader), " ")
		return access.User{Name: name, Role: access.Role(role)}, known
	})
}

func peerTransport(h *host.Host) http.RoundTripper {
	return &http.Transport{
		// A request on a kept connection may be sent again, and one could be a key press.
		DisableKeepAlives: true, ResponseHeaderTimeout: 5 * time.Minute,
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			id, _, _ := net.SplitHostPort(address) // forward made it
			return peer.Dial(ctx, h.EventLog.Conn, id, PeerService)
		},
	}
}

func (s *Server) forward(c *call, to, what string) error {
	var failed error
	clear(c.w.Header()) // the peer sets the same ones
	(&httputil.ReverseProxy{
		Transport: s.peers,
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Scheme, p.Out.URL.Host = "http", to
			p.Out.Header.Del("Authorization")
			p.Out.Header.Del("Cookie")
			vouch(p.Out, c.user)
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) {
			failed = refused(http.StatusServiceUnavailable, "the host that has %s does not answer", what)
		},
	}).ServeHTTP(c.w, c.r)
	return failed
}

// atNode answers on the host that has the path's node.
func (s *Server) atNode(answer func(*call, *node.Node) error) handler {
	return func(c *call) error {
		name := c.r.PathValue("node")
		own, owner, err := s.host.Locate(name)
		switch {
		case err != nil:
			return coded{err, http.StatusNotFound}
		case own == nil:
			return s.forward(c, owner, name)
		}
		return answer(c, own)
	}
}
