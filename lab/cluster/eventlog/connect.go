package eventlog

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/api/access"
)

// Server says which NATS server keeps the event log.
type Server struct {
	// URL is one or more external servers, separated by commas. When it is
	// empty, a server that listens on no port runs in this process, in Dir.
	URL string
	Dir string
	// Room, if set, says whether the disk of Dir has room.
	Room func() bool
	// Credentials and CA are files for an external server.
	Credentials, CA string
	// Replicas is how many servers of a cluster keep a copy of a new event log.
	Replicas int
}

func (s Server) dial(ctx context.Context) (*nats.Conn, error) {
	log := zerolog.Ctx(ctx)
	options := []nats.Option{
		nats.Name("loot serve"), nats.MaxReconnects(-1), nats.ReconnectWait(500 * time.Millisecond),
		nats.PingInterval(10 * time.Second), nats.Timeout(10 * time.Second),
		// Nothing sent while the link is down may arrive late: it could be a key press.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				log.Warn().Err(err).Msg("lost the NATS server; no test starts until it is back")
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info().Msg("the NATS server is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Debug().Err(err).Msg("NATS") }),
	}
	encrypted, err := needsTLS(s.URL)
	if err != nil {
		return nil, err
	}
	if encrypted {
		options = append(options, nats.Secure())
	} else {
		// A cluster may advertise addresses that are off loopback.
		options = append(options, nats.IgnoreDiscoveredServers())
	}
	if s.Credentials != "" {
		options = append(options, nats.UserCredentials(s.Credentials))
	}
	if s.CA != "" {
		options = append(options, nats.RootCAs(s.CA))
	}
	conn, err := nats.Connect(s.URL, options...)
	if errors.Is(err, nats.ErrSecureConnWanted) {
		return nil, status.Wrong.Errorf("--nats: a server off loopback must have TLS, since keys and screens pass through it")
	}
	if err != nil {
		return nil, status.Broken.Errorf("--nats: %w", err)
	}
	return conn, nil
}

// needsTLS reports whether any of the servers is off loopback.
func needsTLS(urls string) (bool, error) {
	needs := false
	for text := range strings.SplitSeq(urls, ",") {
		address, err := url.Parse(strings.TrimSpace(text))
		if err != nil || address.Host == "" {
			// The text is not repeated: it may hold a password.
			return false, status.Wrong.Errorf("--nats takes URLs such as tls://nats.example:4222")
		}
		needs = needs || !access.Loopback(address.Hostname())
	}
	return needs, nil
}
