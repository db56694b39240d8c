package simrig

import (
	"context"
	"crypto/rand"
	"fmt"
	"image"
	"net/url"
	"strconv"
	"sync"

	"github.com/lootrig/lootrig/frame/h264"
	simulated "github.com/lootrig/lootrig/hwsim/jetkvm"
	"github.com/lootrig/lootrig/internal/ffmpeg"
	"github.com/lootrig/lootrig/link/jetkvm"
	"github.com/lootrig/lootrig/rig"
)

func (s *site) jetKVM() error {
	if err := ffmpeg.Need("a simulated JetKVM"); err != nil {
		return err
	}
	listener, err := s.listenFaulty()
	if err != nil {
		return err
	}
	options := simulated.Options{Password: rand.Text(), Capture: s.capture()}
	if s.machine.Power != nil {
		options.Extension = "atx-power"
	}
	server := simulated.New(s.behindUSB(), options)
	s.run(func(ctx context.Context) error { return server.Serve(ctx, listener) })
	s.node.Link.URL = fmt.Sprintf("jetkvm+http://:%s@%v", options.Password, listener.Addr())
	s.node.Lag = lagOf(s.machine, s.kit.Faults)
	return nil
}

// attachJetKVM replaces WebRTC and ffmpeg, which do not run in a synctest bubble. The calls and the RTP packets are the real ones.
func (r *Rig) attachJetKVM(ctx context.Context, parts Parts) error {
	var pictures album
	var server *simulated.Server
	network := r.serveKVM(ctx, parts.Faults, func(machine rig.Devices) serve {
		server = simulated.New(machine, simulated.Options{Capture: parts.Dongle, NewEncoder: pictures.newEncoder})
		return server.Serve
	})
	connect := func(context.Context) (jetkvm.Peer, error) {
		calls, theirCalls := network.pipe()
		video, theirVideo := network.pipe()
		go server.Join(simulated.Peer{Messages: theirCalls, Video: lossy{theirVideo}, Closer: rig.Closers{theirCalls, theirVideo}})
		return jetkvm.Peer{Messages: calls, Video: video, Closer: rig.Closers{calls, video}}, nil
	}
	options := jetkvm.Options{URL: &url.URL{Scheme: "http", Host: "jetkvm"}, Client: network.client()}
	device, err := jetkvm.OpenOver(ctx, options, jetkvm.Transport{Connect: connect, NewDecoder: func() jetkvm.Decoder { return &albumCodec{album: &pictures} }})
	if err != nil {
		return err
	}
	r.useKVM(device.Devices(), parts)
	return nil
}

// album stands in for H.264. A unit has only the number under which the album keeps its picture.
type album struct {
	mu       sync.Mutex
	pictures []*image.YCbCr
}

func (a *album) newEncoder(_ image.Point, fps int) (simulated.Encoder, error) {
	return &albumCodec{album: a, keyEvery: fps}, nil
}

type albumCodec struct {
	*album
	keyEvery, frames int
	last             *image.YCbCr
}

// The NAL units that begin a key frame are parameters and a key slice. Other frames have a plain slice.
const keyFrame, otherFrame = "\x00\x00\x01\x67s\x00\x00\x01\x68p\x00\x00\x01\x65", "\x00\x00\x01\x41"

const numberWidth = 8

func (c *albumCodec) Encode(picture *image.YCbCr) ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if picture != c.last {
		c.last, c.pictures = picture, append(c.pictures, picture)
	}
	start := otherFrame
	if c.frames%c.keyEvery == 0 {
		start = keyFrame
	}
	c.frames++
	return fmt.Appendf(nil, "%s%0*d", start, numberWidth, len(c.pictures)-1), nil
}

func (c *albumCodec) Decode(unit []byte) (picture *image.YCbCr, change h264.Change, err error) {
	number, err := strconv.Atoi(string(unit[len(unit)-numberWidth:]))
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last != c.pictures[number] {
		change = h264.Large
	}
	c.last = c.pictures[number]
	return c.last, change, err
}

func (*albumCodec) Close() {}
