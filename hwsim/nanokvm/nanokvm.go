// Package nanokvm simulates a NanoKVM in front of any machine: the routes of its server of
// August 2026 for video, input, ATX power and images, with their habits. It shares no code with the driver.
// A refusal has the status 200, input is never acknowledged, and without a signal the stream is silent.
package nanokvm

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync"

	"github.com/coder/websocket"

	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/internal/kvm"
	"github.com/lootrig/lootrig/rig"
)

// Options set up the NanoKVM.
type Options struct {
	User, Password string
	// Capture describes the video hardware, which is always an HDMI bridge.
	Capture dongle.Options
	// Older is the application 2.5.0, which does not say whether there is a signal.
	Older bool
}

type server struct {
	Options
	devices rig.Devices
	capture *dongle.Dongle
	life    context.Context
	token   string
	// handlers counts the WebSockets, which http.Server forgets.
	handlers sync.WaitGroup

	mu      sync.Mutex
	sockets map[*websocket.Conn]bool
	// events has the latest message of each type, for a new WebSocket.
	events map[string][]byte
	// detects is frame detection, which the last browser may have left on.
	signal, detects, powered bool
	dir, mounted             string
}

type fields = map[string]any

// request has the arguments of every route.
type request struct {
	Username, Password, Type, File string
	Enabled, Cdrom                 bool
	Duration                       int
}

// Serve answers plain HTTP until ctx ends, when it returns nil, or the video
// fails. The machine must be on; its Power and Media may be nil.
func Serve(ctx context.Context, listener net.Listener, devices rig.Devices, options Options) error {
	defer listener.Close()
	dir, err := os.MkdirTemp("", "nanokvm")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	options.Capture.Bridge = true
	life, end := context.WithCancel(ctx)
	s := &server{
		Options: options, devices: devices, capture: dongle.New(devices.Video, options.Capture), life: life, token: rand.Text(),
		sockets: map[*websocket.Conn]bool{}, events: map[string][]byte{}, signal: true, detects: true, powered: true, dir: dir,
	}
	err = kvm.Run(life, listener, s.routes(), s.capture, devices, s.showLEDs)
	end()
	s.mu.Lock()
	s.sockets = nil // none joins after this
	s.mu.Unlock()
	if s.handlers.Wait(); ctx.Err() != nil {
		return nil
	}
	return err
}

const cookie = "nano-kvm-token"

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/ws", s.serveSocket)
	mux.HandleFunc("GET /api/stream/mjpeg", s.serveStream)
	mux.HandleFunc("POST /api/download/file", func(w http.ResponseWriter, r *http.Request) { reply(w, nil, s.receive(r)) })
	for route, call := range map[string]func(request) (fields, error){
		"POST /api/stream/mjpeg/detect": s.setDetection,
		"GET /api/vm/hdmi":              s.hdmi,
		"GET /api/vm/gpio": func(request) (fields, error) {
			return fields{"pwr": s.powered && s.devices.Power != nil, "hdd": false}, nil
		},
		"POST /api/vm/gpio":              s.press,
		"GET /api/storage/image":         s.images,
		"GET /api/storage/image/mounted": func(request) (fields, error) { return fields{"file": s.mounted}, nil },
		"POST /api/storage/image/mount":  s.mount,
		"POST /api/storage/image/delete": s.remove,
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			arguments := argumentsOf(r)
			s.mu.Lock()
			data, err := call(arguments)
			s.mu.Unlock()
			reply(w, data, err)
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch given, err := r.Cookie(cookie); {
		case r.URL.Path == "/api/auth/login":
			s.signIn(w, argumentsOf(r))
		case err != nil || given.Value != s.token:
			http.Error(w, `"unauthorized"`, http.StatusUnauthorized)
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

func argumentsOf(r *http.Request) (arguments request) {
	if r.Header.Get("Content-Type") == "application/json" {
		_ = json.NewDecoder(r.Body).Decode(&arguments) // each route refuses what it then lacks
	}
	return arguments
}

func reply(w http.ResponseWriter, data fields, err error) {
	answer := fields{"code": 0, "msg": "success", "data": data}
	if err != nil {
		answer = fields{"code": -2, "msg": err.Error(), "data": nil}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // the client has gone
}

func (s *server) signIn(w http.ResponseWriter, r request) {
	if r.Username != s.User || s.Password == "" || decrypt(r.Password) != s.Password {
		reply(w, nil, errors.New("invalid username or password"))
		return
	}
	http.SetCookie(w, &http.Cookie{Name: cookie, Value: s.token, Path: "/", HttpOnly: true})
	reply(w, nil, nil)
}

// decrypt undoes CryptoJS.AES.encrypt and encodeURIComponent, or returns nothing.
func decrypt(text string) string {
	text, _ = url.QueryUnescape(text)
	raw, _ := base64.StdEncoding.DecodeString(text)
	if !bytes.HasPrefix(raw, []byte("Salted__")) || len(raw) < 32 || len(raw)%aes.BlockSize != 0 {
		return ""
	}
	seed, data := "nanokvm-sipeed-2024"+string(raw[8:16]), raw[16:]
	first := md5.Sum([]byte(seed))
	second := md5.Sum(append(first[:], seed...))
	iv := md5.Sum(append(second[:], seed...))
	key, _ := aes.NewCipher(append(first[:], second[:]...)) // it has the right length
	cipher.NewCBCDecrypter(key, iv[:]).CryptBlocks(data, data)
	return string(data[:max(len(data)-int(data[len(data)-1]), 0)])
}
