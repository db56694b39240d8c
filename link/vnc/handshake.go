package vnc

import (
	"fmt"
	"image"

	"github.com/lootrig/lootrig/internal/status"
)

// version reads a greeting, and gives the minor version of RFB 3 to use: 3, 7 or 8. macOS calls its own 3.889.
func (w *wire) version() (use int, apple bool) {
	var major, minor int
	greeting := string(w.fill(make([]byte, 12)))
	if _, err := fmt.Sscanf(greeting, "RFB %3d.%3d\n", &major, &minor); err != nil {
		w.fail(status.Wrong.Errorf("this port does not speak VNC; a display :N is at port 5900+N"))
	}
	switch {
	case major > 3 || minor >= 8:
		return 8, minor == 889
	case minor == 7:
		return 7, false
	}
	return 3, false
}

func (m message) version(minor int) message { return fmt.Appendf(m, "RFB 003.%03d\n", minor) }

const textLimit = 256

func (w *wire) reason() string { return string(w.fill(make([]byte, min(w.u32(), textLimit)))) }

// desktop is what a server says of itself.
type desktop struct {
	size   image.Point
	format pixelFormat
	name   string
	apple  bool
}

// greet takes a client through the handshake.
func greet(s *signIn) (desktop, error) {
	in, write := s.in, s.write
	minor, apple := in.version()
	if in.err != nil {
		return desktop{}, in.err
	}
	write(message{}.version(minor))
	if err := s.run(minor); err != nil {
		return desktop{}, err
	}
	write(message{}.flag(true)) // shared, or the server drops its other viewers
	d, length := desktop{size: in.point(), format: in.pixelFormat(), apple: apple}, in.u32()
	d.name = string(in.fill(make([]byte, min(length, textLimit))))
	in.skip(int64(length) - int64(len(d.name)))
	return d, in.err
}
