package jetkvm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/pion/webrtc/v4"

	"github.com/lootrig/lootrig/internal/rtc"
)

// connect signs in, and sets up WebRTC over the signalling WebSocket.
func (w *web) connect(ctx context.Context) (Peer, error) {
	if err := w.signIn(ctx); err != nil {
		return Peer{}, err
	}
	var local net.Addr
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) { local = got.Conn.LocalAddr() }})
	signalling, response, err := websocket.Dial(traced, w.base.JoinPath("webrtc/signaling/client").String(), &websocket.DialOptions{HTTPClient: &w.client}) //nolint:bodyclose // Dial closes it
	if err != nil {
		if response != nil && response.StatusCode == http.StatusOK { // every unknown path gets the web page
			return Peer{}, errors.New("the server is no JetKVM, or one whose application is too old to have a signalling WebSocket")
		}
		return Peer{}, explain(response, err)
	}
	c := &connection{signalling: signalling, track: make(chan *webrtc.TrackRemote, 1)}
	c.life, c.end = context.WithCancel(context.WithoutCancel(ctx))
	messages, err := c.negotiate(ctx, local)
	if err != nil {
		c.Close()
		return Peer{}, err
	}
	return Peer{Messages: messages, Video: c, Closer: c}, nil
}

// connection reads as the RTP packets of the video.
type connection struct {
	signalling *websocket.Conn
	peer       *rtc.Peer
	life       context.Context
	end        context.CancelFunc
	// track gives the video once its first packet has come, which needs a signal.
	track chan *webrtc.TrackRemote
	video *webrtc.TrackRemote
}

func (c *connection) negotiate(ctx context.Context, local net.Addr) (io.ReadWriter, error) {
	socket, err := rtc.Listen(local)
	if err != nil {
		return nil, err
	}
	if c.peer, err = rtc.NewPeer(socket); err != nil {
		return nil, err
	}
	c.peer.OnTrack(func(track *webrtc.TrackRemote, _ *webrtc.RTPReceiver) {
		select {
		case c.track <- track:
		default:
		}
	})
	channel, err := c.peer.CreateDataChannel("rpc", nil)
	if err != nil {
		return nil, err
	}
	opened, refused := make(chan struct{}), make(chan error, 1)
	channel.OnOpen(func() { close(opened) })
	if err := c.offer(ctx); err != nil {
		return nil, err
	}
	go func() { refused <- c.listen() }() // it ends with the connection
	select {
	case <-opened:
		return rtc.Detach(channel)
	case err := <-refused:
		return nil, fmt.Errorf("setting up WebRTC: %w", err)
	case <-ctx.Done():
		return nil, fmt.Errorf("WebRTC did not connect; it needs UDP between this host and the JetKVM, which a proxy or an SSH tunnel does not carry: %w", context.Cause(ctx))
	}
}

// offer sends our only candidate within the offer.
func (c *connection) offer(ctx context.Context) error {
	if _, err := c.peer.AddTransceiverFromKind(webrtc.RTPCodecTypeVideo, webrtc.RTPTransceiverInit{Direction: webrtc.RTPTransceiverDirectionRecvonly}); err != nil {
		return err
	}
	offer, err := c.peer.CreateOffer(nil)
	if err != nil {
		return err
	}
	gathered := webrtc.GatheringCompletePromise(c.peer.PeerConnection)
	if err := c.peer.SetLocalDescription(offer); err != nil {
		return err
	}
	<-gathered
	return wsjson.Write(ctx, c.signalling, fields{"type": "offer", "data": fields{"sd": rtc.Pack(c.peer.LocalDescription())}})
}

// listen takes the answer and the candidates, which come in any order, and then answers the server's pings.
func (c *connection) listen() error {
	var waiting []webrtc.ICECandidateInit
	for answered := false; ; {
		var message struct {
			Type        string
			Data, Error json.RawMessage
		}
		err := wsjson.Read(c.life, c.signalling, &message)
		switch {
		case err != nil:
		case message.Error != nil:
			err = fmt.Errorf("the JetKVM refused the offer: %.300s", message.Error)
		case message.Type == "answer":
			var packed string
			_ = json.Unmarshal(message.Data, &packed) // SetRemote refuses an empty one
			answered, err = true, c.peer.SetRemote(packed)
		case message.Type == "new-ice-candidate":
			waiting = append(waiting, webrtc.ICECandidateInit{})
			err = json.Unmarshal(message.Data, &waiting[len(waiting)-1])
		}
		if err != nil {
			return err
		}
		for ; answered && len(waiting) > 0; waiting = waiting[1:] {
			_ = c.peer.AddICECandidate(waiting[0]) // another may do
		}
	}
}

func (c *connection) Read(packet []byte) (int, error) {
	if c.video == nil {
		select {
		case c.video = <-c.track:
		case <-c.life.Done():
			return 0, net.ErrClosed
		}
	}
	n, _, err := c.video.Read(packet)
	return n, err
}

func (c *connection) Close() error {
	c.end()
	defer c.signalling.CloseNow() //nolint:errcheck // it may have ended long ago
	if c.peer == nil {
		return nil
	}
	return c.peer.Close()
}
