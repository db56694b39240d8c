package kvmd

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
)

type socket struct{ *websocket.Conn }

const (
	sendLimit = 10 * time.Second
	// farewell passes between answering a socket's closing and acting on it.
	farewell = 5 * time.Millisecond
)

func (c *socket) send(kind string, event fields) {
	ctx, cancel := context.WithTimeout(context.Background(), sendLimit)
	defer cancel()
	_ = wsjson.Write(ctx, c.Conn, fields{"event_type": kind, "event": event}) // a failure closes it, which its reader sees
}

func (s *server) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // nobody is left to tell
	c := &socket{conn}
	if !s.join(c, r.FormValue("stream") != "0") {
		return
	}
	defer s.leave(c)
	for {
		_, data, err := conn.Read(s.life)
		if websocket.CloseStatus(err) == websocket.StatusNormalClosure {
			_ = pause.For(s.life, farewell) // it leaves either way
		}
		if err != nil {
			return
		}
		var message struct {
			Type  string `json:"event_type"`
			Event event
		}
		if json.Unmarshal(data, &message) != nil {
			continue // as kvmd drops an invalid event, in silence
		}
		s.mu.Lock()
		if message.Type == "ping" {
			c.send("pong", fields{})
		} else if report, ok := s.input.apply(message.Type, message.Event); ok {
			s.deliver(report)
		}
		s.mu.Unlock()
	}
}

func (s *server) join(c *socket, streams bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sockets == nil {
		return false
	}
	s.handlers.Add(1)
	c.send("loop", fields{"version": fields{"major": 4, "minor": 197}})
	s.clear()
	s.sockets[c] = streams
	c.send("hid", s.input.state())
	s.countClients()
	return true
}

func (s *server) leave(c *socket) {
	defer s.handlers.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sockets, c)
	s.clear()
	s.countClients()
}

// streamers counts the sockets that want the video.
func (s *server) streamers() (count int) {
	for _, streams := range s.sockets {
		if streams {
			count++
		}
	}
	return count
}

func (s *server) countClients() {
	if s.Comet {
		return
	}
	for c := range s.sockets {
		c.send("clients", fields{"count": s.streamers()})
	}
}

func (s *server) clear() {
	s.input.keys = hid.Report{}
	s.deliver(s.input.keys)
	if s.input.pointer.Buttons != 0 {
		s.input.pointer.Buttons = 0
		s.deliver(s.input.pointer)
	} else if s.input.mouseOnline != s.input.keyboardOnline {
		// kvmd sends this report too, but a system ignores one that changes nothing.
		s.input.mouseOnline = s.input.keyboardOnline
		s.broadcast()
	}
}

func (s *server) deliver(report hid.Report) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.life), sendLimit)
	defer cancel()
	online := &s.input.mouseOnline
	if report.Kind == hid.Keyboard {
		online = &s.input.keyboardOnline
	}
	if delivered := s.devices.Input.Send(ctx, report) == nil; delivered != *online {
		*online = delivered
		s.broadcast()
	}
}

func (s *server) showLEDs(leds hid.LEDs) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.input.leds = leds
	s.broadcast()
}

func (s *server) broadcast() {
	for c := range s.sockets {
		c.send("hid", s.input.state())
	}
}
