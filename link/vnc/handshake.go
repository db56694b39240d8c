package vnc

import (
	"fmt"
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/status"
)

// version reads a greeting, and gives the minor version of RFB 3 to use: 3, 7 or 8.
func (w *wire) version() int {
	var major, minor int
	greeting := string(w.fill(make([]byte, 12)))
	if _, err := fmt.Sscanf(greeting, "RFB %3d.%3d\n", &major, &minor); err != nil {
		w.fail(status.Wrong.Errorf("this port does not speak VNC; a display :N is at port 5900+N"))
	}
	switch {
	case major > 3 || minor >= 8:
		return 8
	case minor == 7:
		return 7
	}
	return 3
}

func (m message) version(minor int) message { return fmt.Appendf(m, "RFB 003.%03d\n", minor) }

const textLimit = 256

func (w *wire) reason() string { return string(w.fill(make([]byte, min(w.u32(), textLimit)))) }

// desktop is what a server says of itself.
type desktop struct {
	size   image.Point
	format pixelFormat
	name   string
}

// greet takes a client through the handshake.
func greet(in *wire, write func(message), password string) (desktop, error) {
	minor := in.version()
	if in.err != nil {
		return desktop{}, in.err
	}
	write(message{}.version(minor))
	if err := authenticate(in, write, minor, password); err != nil {
		return desktop{}, err
	}
	write(message{}.flag(true)) // shared, or the server drops its other viewers
	d, length := desktop{size: in.point(), format: in.pixelFormat()}, in.u32()
	d.name = string(in.fill(make([]byte, min(length, textLimit))))
	in.skip(int64(length) - int64(len(d.name)))
	return d, in.err
}

func authenticate(in *wire, write func(message), minor int, password string) error {
	var offered []byte
	if minor > 3 {
		offered = in.fill(make([]byte, in.u8()))
	} else if dictated := in.u32(); dictated != 0 {
		offered = []byte{uint8(dictated)}
	}
	var chosen uint8
	switch {
	case in.err != nil:
		return in.err
	case len(offered) == 0:
		return fmt.Errorf("the server refuses connections: %q", in.reason())
	case slices.Contains(offered, securityPassword) && password != "":
		chosen = securityPassword
	case slices.Contains(offered, securityNone):
		chosen = securityNone
	case slices.Contains(offered, securityPassword):
		return status.Wrong.Errorf("the server wants a password; add ?password_secret=NAME or ?password_file=PATH to the URL")
	default:
		return fmt.Errorf("the server offers only security types %v; enable plain VNC authentication on it, behind an SSH tunnel if need be", offered)
	}
	if minor > 3 {
		write(message{chosen})
	}
	if chosen == securityPassword {
		write(answerChallenge(in.fill(make([]byte, challengeSize)), password))
	} else if minor < 8 {
		return nil
	}
	if in.u32() == 0 {
		return in.err
	}
	if chosen == securityPassword {
		return status.Wrong.Errorf("the server refused the password")
	}
	return fmt.Errorf("the server refused the connection: %q", in.reason())
}
