package api

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/lootrig/lootrig/lab/api/access"
)

// recheckEvery is how soon a revoked token loses a WebSocket that is already open.
const recheckEvery = 5 * time.Second

func admit(route Route, identify func(*http.Request) (access.User, bool), w http.ResponseWriter, r *http.Request) error {
	header := w.Header()
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	c := &call{w: w, r: r.WithContext(ctx), ctx: ctx}
	if route.Role == "" {
		return route.answer(c)
	}
	// Another port of the same machine is the same site, and so is sent the cookie.
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	var known bool
	switch c.user, known = identify(r); {
	case !known:
		header.Set("WWW-Authenticate", "Bearer")
		return refused(http.StatusUnauthorized, "this needs a valid token; the daemon keeps one in the file %q of its data folder", access.ControlFile)
	case !c.user.Role.Allows(route.Role):
		return refused(http.StatusForbidden, "the token of %s is only for viewing", c.user.Name)
	}
	if r.Header.Get("Upgrade") != "" {
		if origin, err := url.Parse(r.Header.Get("Origin")); err != nil || origin.String() != "" && !strings.EqualFold(origin.Host, r.Host) {
			return refused(http.StatusForbidden, "a WebSocket from another site is refused")
		}
		go whileValid(ctx, cancel, func() bool { user, _ := identify(r); return user == c.user })
	}
	return route.answer(c)
}

func whileValid(ctx context.Context, cancel func(), valid func() bool) {
	defer cancel()
	for ticks := time.Tick(recheckEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			if !valid() {
				return
			}
		}
	}
}

// cookieName differs by host, since daemons on one machine share their cookies.
func (s *Server) cookieName() string { return "loot-" + s.host.ID }

func bearer(r *http.Request) (string, bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token, strings.EqualFold(scheme, "Bearer")
}

func (s *Server) identify(r *http.Request) (access.User, bool) {
	if token, given := bearer(r); given {
		return s.tokens.Check(token)
	}
	cookie, err := r.Cookie(s.cookieName())
	if err != nil {
		return access.User{}, false
	}
	return s.tokens.CheckSession(cookie.Value, time.Now())
}

func (s *Server) whoAmI(c *call) error { return c.reply(c.user, nil) }

func (s *Server) signIn(c *call) error {
	token, _ := bearer(c.r)
	session, ok := s.tokens.Session(token, time.Now())
	if !ok {
		return refused(http.StatusUnauthorized, "signing in takes a token, not a session")
	}
	s.setCookie(c, session, int(access.SessionLife.Seconds()))
	return c.reply(c.user, nil)
}

func (s *Server) signOut(c *call) error {
	s.setCookie(c, "", -1)
	if cookie, err := c.r.Cookie(s.cookieName()); err == nil {
		return c.done(s.tokens.EndSession(cookie.Value, time.Now()))
	}
	return c.done(nil)
}

func (s *Server) setCookie(c *call, value string, maxAge int) {
	http.SetCookie(c.w, &http.Cookie{
		Name: s.cookieName(), Value: value, Path: "/api/", MaxAge: maxAge, HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: c.r.TLS != nil || strings.HasPrefix(c.r.Header.Get("Origin"), "https:"),
	})
}
