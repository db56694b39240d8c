package jetkvm

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/pion/webrtc/v4"

	"github.com/lootrig/lootrig/internal/rtc"
)

// signal answers one offer. The session does not end with the WebSocket.
func (s *Server) signal(w http.ResponseWriter, r *http.Request) {
	if !s.enter() {
		return
	}
	defer s.running.Done()
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer conn.CloseNow()                                                    //nolint:errcheck // nobody is left to tell
	send := func(message fields) { _ = wsjson.Write(s.life, conn, message) } // the client has gone
	send(fields{"type": "device-metadata", "data": fields{"deviceVersion": "0.4.7"}})
	var offer struct {
		Type string
		Data struct{ SD string }
	}
	for offer.Type != "offer" {
		if wsjson.Read(s.life, conn, &offer) != nil {
			return
		}
	}
	if err := s.answer(r.Context().Value(http.LocalAddrContextKey).(net.Addr), offer.Data.SD, send); err != nil {
		send(fields{"error": err.Error()})
	}
}

// answer returns when the session has ended.
func (s *Server) answer(local net.Addr, offer string, send func(fields)) error {
	socket, err := rtc.Listen(local)
	if err != nil {
		return err
	}
	peer, err := rtc.NewPeer(s.udp.Packets(socket))
	if err != nil {
		return err
	}
	defer peer.Close()
	track, err := addVideo(peer)
	if err != nil {
		return err
	}
	opened := make(chan *webrtc.DataChannel, 1)
	peer.OnDataChannel(func(channel *webrtc.DataChannel) {
		if channel.Label() == "rpc" {
			channel.OnOpen(func() { opened <- channel })
		}
	})
	peer.OnICECandidate(func(candidate *webrtc.ICECandidate) {
		if candidate != nil {
			send(fields{"type": "new-ice-candidate", "data": candidate.ToJSON()})
		}
	})
	peer.OnICEConnectionStateChange(func(state webrtc.ICEConnectionState) {
		if state == webrtc.ICEConnectionStateFailed {
			peer.Close()
		}
	})
	if err := peer.SetRemote(offer); err != nil {
		return err
	}
	answer, err := peer.CreateAnswer(nil)
	if err != nil {
		return err
	}
	if err := peer.SetLocalDescription(answer); err != nil {
		return err
	}
	send(fields{"type": "answer", "data": rtc.Pack(&answer)})

	connecting, cancel := context.WithTimeout(s.life, time.Minute)
	defer cancel()
	select {
	case channel := <-opened:
		messages, err := rtc.Detach(channel)
		if err == nil {
			s.Join(Peer{Messages: messages, Video: track, Closer: peer})
		}
		return err
	case <-connecting.Done():
		return connecting.Err()
	}
}

func addVideo(peer *rtc.Peer) (*webrtc.TrackLocalStaticRTP, error) {
	track, err := webrtc.NewTrackLocalStaticRTP(webrtc.RTPCodecCapability{MimeType: webrtc.MimeTypeH264}, "video", "kvm")
	if err != nil {
		return nil, err
	}
	sender, err := peer.AddTrack(track)
	if err != nil {
		return nil, err
	}
	// Reading RTCP sends lost packets again. It ends with the peer.
	go func() {
		for buffer, err := make([]byte, 1500), error(nil); err == nil; {
			_, _, err = sender.Read(buffer)
		}
	}()
	return track, nil
}
