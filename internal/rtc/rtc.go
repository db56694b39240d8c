// Package rtc makes WebRTC peers for H.264 within a lab's network. A peer has one UDP
// socket, which is its only candidate, and uses no STUN or TURN server and no mDNS.
package rtc

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net"

	"github.com/pion/datachannel"
	"github.com/pion/ice/v4"
	"github.com/pion/interceptor"
	"github.com/pion/logging"
	"github.com/pion/webrtc/v4"
)

// ClockRate is that of the time stamps of H.264 in RTP, by RFC 6184.
const ClockRate = 90000

// Stream is what a connected peer has. Each Read or Write is one whole message or RTP packet.
type Stream[V any] struct {
	Messages io.ReadWriter
	// Video is an io.Reader at one end, and an io.Writer at the other.
	Video V
	io.Closer
}

// Listen opens a UDP socket at the local address of a TCP connection, by which its other end is known to be reached.
func Listen(beside net.Addr) (net.PacketConn, error) {
	local, ok := beside.(*net.TCPAddr)
	if !ok {
		return nil, errors.New("WebRTC needs an IP address")
	}
	socket, err := net.ListenUDP("udp", &net.UDPAddr{IP: local.IP, Zone: local.Zone})
	if err != nil {
		return nil, err
	}
	// A key frame comes in one burst. What a smaller buffer loses is asked for again.
	_ = socket.SetReadBuffer(4 << 20)
	return socket, nil
}

// Peer is a PeerConnection whose data channels are for Detach.
type Peer struct {
	*webrtc.PeerConnection
	socket io.Closer
}

// NewPeer takes over a socket from Listen. A peer on loopback sends to loopback alone.
func NewPeer(socket net.PacketConn) (*Peer, error) {
	logs := &logging.DefaultLoggerFactory{Writer: io.Discard}
	mux := webrtc.NewICEUDPMux(logs.NewLogger("ice"), socket)
	onLoopback := socket.LocalAddr().(*net.UDPAddr).IP.IsLoopback()
	settings := webrtc.SettingEngine{LoggerFactory: logs}
	settings.SetICEUDPMux(mux)
	settings.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4, webrtc.NetworkTypeUDP6})
	settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	settings.SetIncludeLoopbackCandidate(onLoopback)
	settings.SetRemoteIPFilter(func(ip net.IP) bool { return ip.IsLoopback() == onLoopback })
	settings.DetachDataChannels()

	var media webrtc.MediaEngine
	var interceptors interceptor.Registry
	h264 := webrtc.RTPCodecCapability{MimeType: webrtc.MimeTypeH264, ClockRate: ClockRate, SDPFmtpLine: "level-asymmetry-allowed=1;packetization-mode=1;profile-level-id=42e01f"}
	const payloadType = 102 // any from 96 to 127
	err := errors.Join(
		media.RegisterCodec(webrtc.RTPCodecParameters{RTPCodecCapability: h264, PayloadType: payloadType}, webrtc.RTPCodecTypeVideo),
		webrtc.ConfigureNack(&media, &interceptors))
	peer := &Peer{socket: mux}
	if err == nil {
		api := webrtc.NewAPI(webrtc.WithSettingEngine(settings), webrtc.WithMediaEngine(&media), webrtc.WithInterceptorRegistry(&interceptors))
		peer.PeerConnection, err = api.NewPeerConnection(webrtc.Configuration{})
	}
	if err != nil {
		return nil, errors.Join(err, mux.Close())
	}
	return peer, nil
}

// Close closes the connection and its socket.
func (p *Peer) Close() error { return errors.Join(p.PeerConnection.Close(), p.socket.Close()) }

// Detach returns an open channel as a stream of text messages.
func Detach(channel *webrtc.DataChannel) (io.ReadWriter, error) {
	detached, err := channel.Detach()
	return text{detached}, err
}

type text struct{ datachannel.ReadWriteCloser }

func (t text) Write(p []byte) (int, error) { return t.WriteDataChannel(p, true) }

// Pack writes a session description as JSON within Base64.
func Pack(description *webrtc.SessionDescription) string {
	data, _ := json.Marshal(description) // it is two strings
	return base64.StdEncoding.EncodeToString(data)
}

// SetRemote takes the other peer's description, as Pack writes it.
func (p *Peer) SetRemote(packed string) error {
	var description webrtc.SessionDescription
	data, err := base64.StdEncoding.DecodeString(packed)
	if err == nil {
		err = json.Unmarshal(data, &description)
	}
	if err != nil {
		return err
	}
	return p.SetRemoteDescription(description)
}
