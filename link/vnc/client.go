package vnc

import (
	"cmp"
	"context"
	"crypto/tls"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/internal/tether"
	"github.com/lootrig/lootrig/rig"
)

// Options say how to reach a server. Only Endpoint is needed.
type Options struct {
	dial.Endpoint
	// WebSocket, if set, is the ws or wss URL at the Endpoint that carries the protocol.
	WebSocket      *url.URL
	User, Password string
	// Fingerprint names the server's certificate, as dial.Trust takes it. Nothing is then sent without that certificate.
	Fingerprint string
	// Layout is the machine's, unless hid.WithLayout names another; nil is us.
	Layout *hid.Layout
	// Encoding is the one to prefer: tight (the default), zrle, hextile or raw, which are lossless, or jpeg.
	Encoding string
	// Timeout is how long the server may be silent, and then how long it may be away.
	Timeout time.Duration
}

// ZRLE comes last unless it is asked for, as an iDRAC's is reported to repeat frames and break the stream.
var pixelEncodings = map[string][]int32{
	"raw": {encodingRaw}, "hextile": {encodingHextile}, "zrle": {encodingZRLE, encodingHextile},
	"tight": {encodingTight, encodingHextile, encodingZRLE}, "jpeg": {encodingTight, encodingBestJPEG},
}

// Client is a machine behind a VNC server: a frame.Source, hid.Device and
// hid.Player. While it reconnects it delivers nothing, and then counts the gap as skipped frames.
type Client struct {
	*tether.Link[*session]
	options Options
	trust   *tls.Config
	frames  frame.Relay
	// refresh outlasts a session, so that the next one answers.
	refresh chan struct{}
	// encodings are those to offer, best first.
	encodings []int32
}

// Dial connects, and returns once it has the first picture.
func Dial(ctx context.Context, options Options) (*Client, error) {
	preferred, known := pixelEncodings[cmp.Or(options.Encoding, "tight")]
	if !known {
		return nil, status.Wrong.Errorf("there is no VNC encoding %q; use %s", options.Encoding, strings.Join(slices.Sorted(maps.Keys(pixelEncodings)), ", "))
	}
	if options.Layout == nil {
		options.Layout, _ = hid.LayoutNamed("") // the default always exists
	}
	trust, err := dial.Trust(options.Fingerprint)
	if err != nil {
		return nil, err
	}
	host, _, _ := net.SplitHostPort(options.Address)
	trust.ServerName = cmp.Or(host, "localhost") // for a Unix socket
	options.Timeout = cmp.Or(options.Timeout, tether.DefaultTimeout)
	c := &Client{Link: tether.New[*session]("vnc://"+options.Address, options.Timeout), options: options, trust: trust, encodings: slices.Concat(preferred, otherEncodings), refresh: make(chan struct{}, 1)}
	if err := c.Open(ctx, options.Patience, c.connect); err != nil {
		return nil, err
	}
	return c, nil
}

var otherEncodings = []int32{
	encodingCopyRect, encodingCompressFast, encodingDesktopSize, encodingFence,
	// A client that takes the cursor's shape does not get it painted into the picture.
	encodingCursor,
	// A client that takes the LEDs does not get lock keys pressed on its behalf.
	encodingLEDs, encodingScancodes, encodingPointerType,
}

// offer is the SetEncodings message. Tight is read only with 8 bits to a colour.
func offer(encodings []int32, format pixelFormat) message {
	encodings = slices.DeleteFunc(slices.Clone(encodings), func(e int32) bool { return e == encodingTight && format != bgrx })
	m := message{msgSetEncodings, 0}.u16(len(encodings))
	for _, encoding := range encodings {
		m = m.u32(uint32(encoding))
	}
	return m
}

// Devices are the machine's video and input.
func (c *Client) Devices() rig.Devices {
	var qemu bool // it follows positions alone
	s := c.Session()
	s.locked(func() { qemu = s.server.qemu })
	return rig.Devices{Video: c, Lag: c.Lag, Input: c, Symbols: !qemu, Lamps: c.WatchLEDs, Check: c.Check, Excuse: c.Excuse, Closer: c}
}

// Stream implements frame.Source. Any number of streams may run at once.
func (c *Client) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	ctx, unbind := c.Bind(ctx)
	defer unbind()
	return c.frames.Follow(ctx, deliver)
}

// Refresh implements frame.Source, by a round trip: no answer, no frame.
func (c *Client) Refresh() {
	select {
	case c.refresh <- struct{}{}:
	default:
	}
}

// Excuse lets the server be silent until done is called, and for one more timeout.
func (c *Client) Excuse() (done func()) {
	const ever = 24 * time.Hour
	s := c.Session()
	s.excuse(time.Now().Add(ever))
	return func() { s.excuse(time.Now().Add(c.options.Timeout)) }
}

// Lag is how long input can take to show: a round trip and a few frames.
func (c *Client) Lag() time.Duration {
	s := c.Session()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.timing.lag()
}
