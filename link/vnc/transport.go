package vnc

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"github.com/coder/websocket"

	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
)

// open puts TLS and a WebSocket on the socket as the options and the server ask, and goes through the handshake.
func (s *session) open(in *wire, withoutVeNCrypt bool) (desktop, error) {
	o, trust := &s.client.options, s.client.trust
	start := signIn{in: in, write: s.write, encrypt: s.encrypt, user: o.User, password: o.Password, trust: trust, pinned: o.Fingerprint != "", withoutVeNCrypt: withoutVeNCrypt}
	if o.WebSocket != nil {
		if o.WebSocket.Scheme == "wss" {
			if err := s.encrypt(trust); err != nil {
				return desktop{}, err
			}
			start.pinned = false // the certificate has been seen
		}
		if err := s.upgrade(o); err != nil {
			return desktop{}, err
		}
	}
	return greet(&start)
}

func (s *session) encrypt(trust *tls.Config) error {
	ctx, cancel := context.WithTimeout(s.Context(), s.client.options.Timeout)
	defer cancel()
	encrypted := tls.Client(s.conn, trust)
	s.conn = encrypted
	return dial.ExplainTLS(encrypted.HandshakeContext(ctx))
}

// upgrade turns the connection into a WebSocket.
func (s *session) upgrade(o *Options) error {
	ctx, cancel := context.WithTimeout(s.Context(), o.Timeout)
	defer cancel()
	conn := s.conn
	client := &http.Client{
		Transport:     &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil }},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	request := http.Request{Header: http.Header{}}
	if o.User != "" {
		request.SetBasicAuth(o.User, o.Password)
	}
	place := url.URL{Scheme: "ws", Host: o.WebSocket.Host, Path: o.WebSocket.Path}                                                                                       // any TLS is under it already
	socket, answer, err := websocket.Dial(ctx, place.String(), &websocket.DialOptions{HTTPClient: client, HTTPHeader: request.Header, Subprotocols: []string{"binary"}}) //nolint:bodyclose // the library does
	switch {
	case err == nil:
		context.AfterFunc(s.Context(), func() { _ = socket.CloseNow() })
		s.conn = websocket.NetConn(s.Context(), socket, websocket.MessageBinary)
		return nil
	case answer == nil:
		return fmt.Errorf("this port does not speak WebSockets: %w", errors.Unwrap(err))
	case answer.StatusCode == http.StatusUnauthorized || answer.StatusCode == http.StatusForbidden:
		return status.Wrong.Errorf("the server answers %s; write the URL as vnc+%s://USER@HOST/PATH?password_secret=NAME, and check both", answer.Status, o.WebSocket.Scheme)
	}
	return fmt.Errorf("the server answers %s to a WebSocket at %s", answer.Status, place.Path)
}
