// Package kvmd simulates a PiKVM in front of any machine: the routes of kvmd
// 4.197 for video, input, ATX power and mass storage, with their habits. The
// streamer runs only while a WebSocket wants it, any WebSocket that opens or
// closes releases all keys, and a device stays offline until a report gets through.
package kvmd

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/internal/kvm"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

// Options set up the PiKVM.
type Options struct {
	User, Password string
	// RelativeMouse is kvmd's usb_rel output, in place of its absolute one.
	RelativeMouse bool
	// V4 has both mice, of which one works at a time, and can unplug its USB port.
	V4 bool
	// Capture describes the video hardware, which is an HDMI bridge unless USBDongle is set.
	Capture   dongle.Options
	USBDongle bool
	// Comet is GL.iNet's kvmd, which reports the power by a word and never by the LED, and does not count its clients.
	Comet bool
}

type server struct {
	Options
	devices rig.Devices
	capture *dongle.Dongle
	life    context.Context
	// handlers counts the requests under way, as http.Server forgets WebSockets.
	handlers sync.WaitGroup

	mu      sync.Mutex
	sockets map[*socket]bool
	input   input
	powered bool
	storage storage
}

type fields = map[string]any

// Serve answers plain HTTP until ctx ends, when it returns nil, or the video
// fails. The machine must be on; its Power and Media may be nil.
func Serve(ctx context.Context, listener net.Listener, devices rig.Devices, options Options) error {
	defer listener.Close()
	dir, err := os.MkdirTemp("", "kvmd")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	options.Capture.Bridge = !options.USBDongle
	life, end := context.WithCancel(ctx)
	s := &server{
		Options: options, devices: devices, capture: dongle.New(devices.Video, options.Capture), life: life,
		sockets: map[*socket]bool{}, input: newInput(options.RelativeMouse, options.V4), powered: true, storage: storage{dir: dir, changed: map[string]time.Time{}, cdrom: true, seenAsCD: true},
	}
	err = kvm.Run(life, listener, s.routes(), s.capture, devices, s.showLEDs)
	end()
	s.mu.Lock() // no request joins after this
	s.sockets = nil
	s.mu.Unlock()
	if s.handlers.Wait(); ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/ws", s.serveSocket)
	mux.HandleFunc("GET /streamer/stream", s.serveStream)
	for route, call := range map[string]func(*http.Request) (fields, error){
		"GET /api/hid":                func(*http.Request) (fields, error) { return s.input.state(), nil },
		"POST /api/hid/set_params":    s.chooseMouse,
		"GET /api/gpio":               s.gpioState,
		"POST /api/gpio/switch":       s.switchUSB,
		"GET /api/info":               s.info,
		"GET /api/atx":                s.atxState,
		"POST /api/atx/power":         s.atxPower,
		"GET /api/msd":                s.storageState,
		"POST /api/msd/write":         s.whileDisconnected(s.write),
		"POST /api/msd/remove":        s.whileDisconnected(s.remove),
		"POST /api/msd/set_params":    s.whileDisconnected(s.choose),
		"POST /api/msd/set_connected": s.connect,
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			result, err := call(r)
			s.mu.Unlock()
			reply(w, http.StatusBadRequest, result, err)
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch user, password := r.Header.Get("X-KVMD-User"), r.Header.Get("X-KVMD-Passwd"); {
		case user == "":
			reply(w, http.StatusUnauthorized, nil, errors.New("unauthorized"))
		case user != s.User || subtle.ConstantTimeCompare([]byte(password), []byte(s.Password)) != 1:
			reply(w, http.StatusForbidden, nil, errors.New("forbidden"))
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

func reply(w http.ResponseWriter, failure int, result fields, err error) {
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		w.WriteHeader(failure)
		result = fields{"error": "OperationError", "error_msg": err.Error()}
	}
	_ = json.NewEncoder(w).Encode(fields{"ok": err == nil, "result": result}) // the client has gone
}

func (s *server) serveStream(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	wanted := s.streamers() > 0
	s.mu.Unlock()
	if !wanted {
		http.Error(w, "Bad Gateway", http.StatusBadGateway)
		return
	}
	s.capture.ServeHTTP(w, r)
}

func (s *server) info(*http.Request) (fields, error) {
	video := "hdmi"
	if s.USBDongle {
		video = "hdmiusb"
	}
	return fields{"hw": fields{"platform": fields{"video": video}}}, nil
}

func (s *server) atxState(*http.Request) (fields, error) {
	state := fields{"enabled": s.devices.Power != nil, "busy": false, "leds": fields{"power": s.powered && !s.Comet, "hdd": false}}
	if s.Comet {
		state["power"] = map[bool]string{true: "on", false: "off"}[s.powered]
	}
	return state, nil
}

// atxPower presses a button only if the power LED calls for it.
func (s *server) atxPower(r *http.Request) (fields, error) {
	action, known := map[string]power.Action{"on": power.On, "off": power.Shutdown, "off_hard": power.Off, "reset_hard": power.Reset}[r.FormValue("action")]
	switch {
	case !known:
		return nil, errors.New("the argument is not a valid ATX power action")
	case s.devices.Power == nil:
		return nil, errors.New("ATX is disabled")
	case s.powered == (action == power.On):
		return fields{}, nil
	}
	err := s.devices.Power.Power(r.Context(), action)
	if err == nil {
		s.powered = action == power.On || action == power.Reset
	}
	return fields{}, err
}
