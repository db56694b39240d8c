// Package lab is the daemon of loot serve: a shared lab with a queue, a history
// and a web console. docs/daemon.md says how its parts fit together.
package lab

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/cluster/peer"
	"github.com/lootrig/lootrig/lab/host"
)

// DefaultListen is where a daemon listens, and where clients look for one.
const DefaultListen = "127.0.0.1:7420"

// Options are a daemon's settings.
type Options struct {
	host.Options
	Listen string
	// Certificate and Key are PEM files. Off loopback, the daemon makes its own without them.
	Certificate, Key string
}

// Daemon is a host and its HTTP servers.
type Daemon struct {
	*host.Host
	// Address is the URL at which it listens.
	Address string
	api     *api.Server
	servers []*http.Server
	hangUp  context.CancelFunc
}

// Start returns once the daemon has joined the lab and answers requests.
func Start(ctx context.Context, options Options) (_ *Daemon, err error) {
	if err := os.MkdirAll(options.Data, 0o700); err != nil {
		return nil, err
	}
	tokens := access.Tokens{Dir: options.Data}
	if err := tokens.Create(); err != nil {
		return nil, err
	}
	listener, address, err := listen(options)
	if err != nil {
		return nil, err
	}
	d := &Daemon{Address: address}
	options.URL = cmp.Or(options.URL, address)
	if d.Host, err = host.Open(ctx, options.Options); err != nil {
		listener.Close()
		return nil, err
	}
	requests, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	d.hangUp = hangUp
	d.api = api.New(d.Host, tokens)
	d.serve(requests, listener, d.api.Handler())
	peers, err := peer.Listen(d.EventLog.Conn, d.ID, api.PeerService)
	if err != nil {
		d.Close(nil)
		return nil, err
	}
	d.serve(requests, peers, d.api.PeerHandler())
	return d, nil
}

func listen(options Options) (listener net.Listener, address string, err error) {
	encryption, err := access.ServerTLS(options.Listen, options.Certificate, options.Key, options.Data)
	if err != nil {
		return nil, "", err
	}
	if listener, err = net.Listen("tcp", options.Listen); err != nil {
		return nil, "", status.Broken.Mark(err)
	}
	name, _, _ := net.SplitHostPort(options.Listen) // ServerTLS has checked it
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	if ip := net.ParseIP(name); name == "" || ip.IsUnspecified() {
		name, _ = os.Hostname() // it is only for links
	}
	if encryption == nil {
		return listener, "http://" + net.JoinHostPort(name, port), nil
	}
	return tls.NewListener(listener, encryption), "https://" + net.JoinHostPort(name, port), nil
}

func (d *Daemon) serve(ctx context.Context, listener net.Listener, handler http.Handler) {
	server := &http.Server{
		Handler: handler, BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: log.New(zerolog.Ctx(ctx).With().Str(zerolog.LevelFieldName, "warn").Logger(), "", 0),
	}
	d.servers = append(d.servers, server)
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			d.Fail(status.Broken.Errorf("serve %s: %w", listener.Addr(), err))
		}
	}()
}

// Close stops the daemon as host.Host.Leave does, and answers requests meanwhile.
func (d *Daemon) Close(hurry <-chan struct{}) {
	d.Leave(hurry)
	d.api.Close()
	d.hangUp()
	for _, server := range d.servers {
		server.Close()
	}
	d.Host.Close()
}
