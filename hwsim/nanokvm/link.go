package nanokvm

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/lootrig/lootrig/hid"
)

const (
	sendLimit = 10 * time.Second
	// idleLimit ends a WebSocket that sends no message. Pings do not count.
	idleLimit = 90 * time.Second
)

func (s *server) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // nobody is left to tell
	if !s.join(conn) {
		return
	}
	defer s.leave(conn)
	var held [3]hid.Report
	for err == nil {
		var message []byte
		ctx, cancel := context.WithTimeout(s.life, idleLimit)
		_, message, err = conn.Read(ctx)
		cancel()
		if report, ok := reportOf(message); ok {
			held[report.Kind] = report
			s.deliver(report)
		}
	}
	for _, report := range held {
		if report.Holds() {
			s.deliver(report.Released())
		}
	}
}

// reportOf tells the two pointers apart by their length.
func reportOf(m []byte) (report hid.Report, ok bool) {
	switch {
	case len(m) == 9 && m[0] == 1:
		report.Modifiers = hid.Modifiers(m[1])
		for i, usage := range m[3:] {
			report.Keys[i] = hid.Key(usage)
		}
	case len(m) == 5 && m[0] == 2:
		report = hid.Report{Kind: hid.RelativePointer, Buttons: hid.Buttons(m[1]), X: int16(int8(m[2])), Y: int16(int8(m[3])), Wheel: int8(m[4])}
	case len(m) == 7 && m[0] == 2:
		x, y := binary.LittleEndian.Uint16(m[2:]), binary.LittleEndian.Uint16(m[4:])
		report = hid.Report{Kind: hid.AbsolutePointer, Buttons: hid.Buttons(m[1]), X: int16(x), Y: int16(y), Wheel: int8(m[6])}
	default:
		return report, false
	}
	return report, true
}

func (s *server) deliver(report hid.Report) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.life), sendLimit)
	defer cancel()
	_ = s.devices.Input.Send(ctx, report) // the server only logs a failure
}

func (s *server) join(conn *websocket.Conn) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sockets == nil {
		return false
	}
	s.handlers.Add(1)
	s.sockets[conn] = true
	for _, message := range s.events {
		s.send(conn, message)
	}
	return true
}

func (s *server) leave(conn *websocket.Conn) {
	defer s.handlers.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sockets, conn)
}

func (s *server) send(conn *websocket.Conn, message []byte) {
	ctx, cancel := context.WithTimeout(s.life, sendLimit)
	defer cancel()
	_ = conn.Write(ctx, websocket.MessageText, message) // a failure closes it, which its reader sees
}

// announce tells every WebSocket of an event that differs from the last of its type.
func (s *server) announce(kind string, event fields) {
	data, _ := json.Marshal(event) // these are plain values
	message, _ := json.Marshal(fields{"type": kind, "data": string(data)})
	s.mu.Lock()
	defer s.mu.Unlock()
	if bytes.Equal(s.events[kind], message) {
		return
	}
	s.events[kind] = message
	for conn := range s.sockets {
		s.send(conn, message)
	}
}

func (s *server) showLEDs(leds hid.LEDs) {
	s.announce("hid-led-status", fields{"known": true, "numLock": leds&hid.NumLock != 0, "capsLock": leds&hid.CapsLock != 0, "scrollLock": leds&hid.ScrollLock != 0})
}

// serveStream sends its headers only with the first picture, and no time stamps.
func (s *server) serveStream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=frame")
	var last []byte
	for capture := range s.capture.Captures(r.Context()) {
		s.mu.Lock()
		detects := s.detects
		s.signal = capture.JPEG != nil
		s.mu.Unlock()
		if capture.JPEG == nil || capture.Stuck {
			s.announce("capture-status", fields{"mode": "mjpeg", "ok": false, "result": -1})
			continue
		}
		s.announce("capture-status", fields{"mode": "mjpeg", "ok": true, "result": 0})
		if detects && bytes.Equal(last, capture.JPEG) {
			continue
		}
		last = append(last[:0], capture.JPEG...)
		fmt.Fprintf(w, "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n", len(capture.JPEG), capture.JPEG)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
	}
}

func (s *server) setDetection(r request) (fields, error) {
	s.detects = r.Enabled
	return nil, nil
}

func (s *server) hdmi(request) (fields, error) {
	if s.Older {
		return fields{"enabled": true}, nil
	}
	return fields{"enabled": true, "signal": s.signal}, nil
}
