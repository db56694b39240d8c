// Package jetkvm simulates a JetKVM in front of any machine: its application 0.4.7, with its habits.
// It serves one session, runs calls in any order, keeps keys down when a session ends, sends no video
// without a signal and no key frame on request, and stamps each picture with the time of the one before.
package jetkvm

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"image"
	"net"
	"net/http"
	"os"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/hwsim/internal/kvm"
	"github.com/lootrig/lootrig/hwsim/x264"
	"github.com/lootrig/lootrig/rig"
)

// Options set up the JetKVM.
type Options struct {
	// With no Password it asks for none.
	Password string
	// Capture describes the video hardware, which is always an HDMI bridge. Its faults of the link are also those of UDP.
	Capture dongle.Options
	// Extension is "atx-power", "dc-power" or none.
	Extension string
	// NewEncoder, if set, stands in for H.264.
	NewEncoder func(size image.Point, fps int) (Encoder, error)
}

// Encoder is an x264.Encoder, or what stands in for one.
type Encoder interface {
	Encode(*image.YCbCr) (unit []byte, err error)
	Close()
}

// Server is a JetKVM.
type Server struct {
	Options
	devices rig.Devices
	capture *dongle.Dongle
	udp     *fault.Link
	life    context.Context
	end     context.CancelFunc
	// running counts the sessions, their calls and the WebSockets, which http.Server forgets.
	running sync.WaitGroup

	mu      sync.Mutex
	token   string
	current *session
	video   fields
	leds    hid.LEDs
	// pointer is the last report of a mouse, with which the wheel goes.
	pointer hid.Report
	powered bool
	dir     string
	mounted fields
	uploads map[string]upload
}

type fields = map[string]any

// New returns a JetKVM for Serve. The machine must be on; its Power and Media may be nil.
func New(devices rig.Devices, options Options) *Server {
	options.Capture.Bridge = true
	if options.NewEncoder == nil {
		options.NewEncoder = func(size image.Point, fps int) (Encoder, error) { return x264.New(size, fps) }
	}
	s := &Server{
		Options: options, devices: devices, capture: dongle.New(devices.Video, options.Capture), udp: options.Capture.Faults.Fast().Link(),
		video: fields{"ready": false}, powered: true, uploads: map[string]upload{},
	}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Serve answers plain HTTP until ctx ends, when it returns nil, or the video fails.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer listener.Close()
	dir, err := os.MkdirTemp("", "jetkvm")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s.locked(func() { s.dir = dir })
	group, life := errgroup.WithContext(ctx)
	group.Go(func() error { return kvm.Run(life, listener, s.routes(), s.capture, s.devices, s.showLEDs) })
	group.Go(func() error { return s.stream(life) })
	err = group.Wait()
	s.locked(s.end)
	s.running.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// enter counts a goroutine in, unless the server has ended.
func (s *Server) enter() (ok bool) {
	s.locked(func() {
		ok = s.life.Err() == nil
		if ok {
			s.running.Add(1)
		}
	})
	return ok
}

const cookie = "authToken"

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /auth/login-local", s.signIn)
	mux.HandleFunc("GET /webrtc/signaling/client", s.protected(s.signal))
	mux.HandleFunc("POST /storage/upload", s.protected(s.receive))
	return mux
}

// signIn ends the sign-in before it, as there is one token.
func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	var given struct{ Password string }
	switch err := json.NewDecoder(r.Body).Decode(&given); {
	case err != nil || s.Password == "":
		http.Error(w, `{"error":"no sign-in"}`, http.StatusBadRequest)
	case given.Password != s.Password:
		http.Error(w, `{"error":"wrong password"}`, http.StatusUnauthorized)
	default:
		token := rand.Text()
		s.locked(func() { s.token = token })
		http.SetCookie(w, &http.Cookie{Name: cookie, Value: token, Path: "/", HttpOnly: true})
	}
}

func (s *Server) protected(handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var token string
		s.locked(func() { token = s.token })
		if given, err := r.Cookie(cookie); s.Password != "" && (err != nil || token == "" || given.Value != token) {
			http.Error(w, `{"error":"not signed in"}`, http.StatusUnauthorized)
			return
		}
		handler(w, r)
	}
}
