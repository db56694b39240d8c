package vnc

import (
	"image"
	"slices"
	"sync"
	"testing"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/link/linktest"
)

// peer is a server of a still screen, with the habits of some other program.
type peer struct {
	greeting string
	// neat is neatvnc 0.9: it sends a fence after each update, and reads nothing after one that comes while an update is asked for.
	neat bool

	mu        sync.Mutex
	keysyms   []uint32
	encodings []int32
}

func (p *peer) connect(t *testing.T) *Client {
	listener := linktest.Listen(t)
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		in, write := newWire(conn), func(m message) { _, _ = conn.Write(m) }
		write(message(p.greeting).u8(1, securityNone).u32(0).point(image.Pt(32, 16)).pixelFormat(bgrx).u32(0))
		in.skip(int64(len(p.greeting)) + 2)
		for in.err == nil {
			p.answer(in, write)
		}
	}()
	return connect(t, listener.Addr().String(), Options{})
}

func (p *peer) answer(in *wire, write func(message)) {
	kind := in.u8()
	p.mu.Lock()
	defer p.mu.Unlock()
	switch kind {
	case msgSetPixelFormat:
		in.skip(19)
	case msgSetEncodings:
		in.skip(1)
		for range in.u16() {
			p.encodings = append(p.encodings, int32(in.u32()))
		}
	case msgUpdateRequest:
		if incremental, area := in.u8() != 0, in.rect(); !incremental {
			write(message{msgUpdate, 0}.u16(1).point(area.Min).point(area.Size()).u32(0).u8(make([]byte, 4*area.Dx()*area.Dy())...))
			if p.neat {
				write(message{}.fence(fenceRequest|fenceBlockBefore, make([]byte, 8)))
			}
		}
	case msgKey:
		down := in.u8() != 0
		in.skip(2)
		if keysym := in.u32(); down {
			p.keysyms = append(p.keysyms, keysym)
		}
	case msgFence:
		if answer, _ := in.fence(); answer != nil {
			in.fail(errTryWithout) // any error will do: the test need not wait for the client to give up
		}
	}
}

func TestNeatVNCIsSentNoFence(t *testing.T) {
	client := (&peer{greeting: "RFB 003.008\n", neat: true}).connect(t)
	for range 3 {
		must(client.Play(t.Context(), []hid.Step{{Report: keyA}, {}}))
	}
}

func TestAltIsOptionOnAMac(t *testing.T) {
	const altL, superL, metaL = 0xFFE9, 0xFFEB, 0xFFE7
	for greeting, want := range map[string][]uint32{"RFB 003.008\n": {altL, superL}, "RFB 003.889\n": {metaL, superL}} {
		server := &peer{greeting: greeting}
		must(server.connect(t).Play(t.Context(), []hid.Step{{Report: hid.Report{Modifiers: hid.LeftAlt}}, {Report: hid.Report{Modifiers: hid.LeftMeta}}, {}}))
		server.mu.Lock()
		if !slices.Equal(server.keysyms, want) {
			t.Errorf("%q got %X", greeting, server.keysyms)
		}
		server.mu.Unlock()
	}
}

func TestZRLEIsTheLastChoice(t *testing.T) {
	server := &peer{greeting: "RFB 003.008\n"}
	server.connect(t)
	server.mu.Lock()
	defer server.mu.Unlock()
	if slices.Index(server.encodings, encodingZRLE) < slices.Index(server.encodings, encodingHextile) {
		t.Errorf("the offer is %d", server.encodings)
	}
}
