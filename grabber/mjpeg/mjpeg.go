// Package mjpeg grabs video from a multipart stream of JPEG pictures over
// HTTP, as ustreamer, PiKVM, mjpg-streamer and ffmpeg serve it.
package mjpeg

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/jpeg"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/pause"
)

const (
	// silence ends a connection. ustreamer sends a frame a second at its slowest.
	silence = 5 * time.Second
	// patience is how long a stream may go without a good frame before it is lost.
	patience   = 12 * time.Second
	retryPause = 200 * time.Millisecond
)

// Config says where the stream is.
type Config struct {
	// URL may hold a user and password for basic authentication.
	URL string
	// Client must have no Timeout. With nil, the URL's option fingerprint may name a certificate.
	Client *http.Client
	Header http.Header
}

// Source is a frame.Source. It always reads the stream, keeping only the
// newest picture, so a slow consumer skips frames and never falls behind.
type Source struct {
	config Config
	name   string
	stop   context.CancelFunc
	done   chan struct{}
	ready  chan struct{}

	mu      sync.Mutex
	newest  part
	unread  int
	trouble error
	// fed is when a Fed source last had news.
	fed time.Time
}

// Open connects, and returns once the server has begun to stream.
func Open(ctx context.Context, config Config) (*Source, error) {
	address, err := url.Parse(config.URL)
	if err != nil {
		return nil, errors.New("the stream's URL is malformed")
	}
	// Only on request does ustreamer say which pictures are its own "no signal".
	if options := address.Query(); strings.HasSuffix(address.Path, "/stream") && !options.Has("extra_headers") {
		options.Set("extra_headers", "1")
		address.RawQuery = options.Encode()
	}
	if options := address.Query(); config.Client == nil {
		if config.Client, err = dial.HTTPClient(options.Get("fingerprint")); err != nil {
			return nil, err
		}
		if options.Has("fingerprint") {
			options.Del("fingerprint")
			address.RawQuery = options.Encode()
		}
	}
	config.URL = address.String()
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	s := &Source{config: config, name: address.Host + address.Path, stop: stop, done: make(chan struct{}), ready: make(chan struct{}, 1)}
	defer context.AfterFunc(ctx, stop)()
	first, err := connect(life, config)
	if err != nil {
		stop()
		return nil, fmt.Errorf("MJPEG stream %s: %w", s.name, err)
	}
	go s.receive(life, first)
	return s, nil
}

// Close ends the connection, and any Stream.
func (s *Source) Close() error {
	s.stop()
	<-s.done
	return nil
}

// Refresh does nothing: the server sends frames unasked.
func (s *Source) Refresh() {}

func (s *Source) receive(ctx context.Context, c *connection) {
	defer close(s.done)
	var spare part
	var dates dating
	for {
		err := s.drain(c, &spare, &dates)
		dates.cut = true
		zerolog.Ctx(ctx).Debug().Err(err).Str("stream", s.name).Msg("MJPEG connection ended")
		for err != nil {
			s.mu.Lock()
			s.trouble = err
			s.mu.Unlock()
			if pause.For(ctx, retryPause) != nil {
				return
			}
			c, err = connect(ctx, s.config)
		}
	}
}

func (s *Source) drain(c *connection, spare *part, dates *dating) error {
	defer c.close()
	for {
		if err := c.read(spare); err != nil {
			return err
		}
		s.offer(spare, dates.date(spare, time.Now()))
	}
}

// offer swaps a part in as the newest, if it is news.
func (s *Source) offer(p *part, news bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trouble = nil
	if p.stale {
		s.trouble = errFrozen
	}
	if !news {
		return
	}
	s.unread += 1 + p.missed
	s.newest, *p = *p, s.newest
	select {
	case s.ready <- struct{}{}:
	default:
	}
}

// take swaps the newest part into p, and returns how many came or were missed since the last call.
func (s *Source) take(p *part) (arrived int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if arrived, s.unread = s.unread, 0; arrived > 0 {
		s.newest, *p = *p, s.newest
	}
	return arrived
}

// Stream implements frame.Source. It rides out lost connections and broken
// frames, but not twelve seconds of them.
func (s *Source) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	var (
		current part
		decoder frameDecoder
		started bool
		broken  error
	)
	lost := time.NewTimer(patience)
	defer lost.Stop()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.done:
			return fmt.Errorf("MJPEG stream %s is closed", s.name)
		case <-lost.C:
			s.mu.Lock()
			defer s.mu.Unlock()
			return errors.Join(fmt.Errorf("MJPEG stream %s: no picture for %v", s.name, patience), s.trouble, broken)
		case <-s.ready:
		}
		arrived := s.take(&current)
		if arrived == 0 {
			continue
		}
		if started {
			decoder.skipped += arrived - 1
		}
		started = true
		var f *frame.Frame
		if f, broken = decoder.decode(&current); broken == nil {
			deliver(f)
		}
		if broken == nil && !current.stale {
			lost.Reset(patience)
		}
	}
}

// frameDecoder turns parts into frames, allocating nothing for each.
type frameDecoder struct {
	jpeg    jpeg.Decoder
	frame   frame.Frame
	skipped int
}

func (d *frameDecoder) decode(p *part) (*frame.Frame, error) {
	next := frame.Frame{Captured: p.captured, Skipped: d.skipped, Changed: d.frame.Changed[:0]}
	if p.online {
		picture, changed, err := d.jpeg.Decode(p.data)
		if err != nil {
			d.skipped++
			return nil, err
		}
		next.Picture, next.Size, next.Signal = picture, picture.Rect.Size(), true
		if changed || !d.frame.Signal {
			next.Changed = append(next.Changed, picture.Rect)
		}
	}
	d.frame, d.skipped = next, 0
	return &d.frame, nil
}
