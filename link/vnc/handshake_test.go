package vnc

import (
	"bytes"
	"encoding/hex"
	"image"
	"strings"
	"testing"
)

func TestEachVersionOfTheHandshake(t *testing.T) {
	const ok, challenge = "\x00\x00\x00\x00", "0123456789abcdef"
	// From: printf 0123456789abcdef | openssl enc -des-ecb -nopad -K cea6ce86b6a60000, which is "sesame" mirrored.
	answer := string(must(hex.DecodeString("c14aa7653f8799b6cb44bef207c34bbf")))
	size := image.Pt(640, 480)
	for _, c := range []struct{ server, client, failure string }{
		{"RFB 003.003\n\x00\x00\x00\x01", "RFB 003.003\n\x01", ""},
		{"RFB 003.005\n\x00\x00\x00\x02" + challenge + ok, "RFB 003.003\n" + answer + "\x01", ""},
		{"RFB 003.007\n\x01\x01", "RFB 003.007\n\x01\x01", ""},
		{"RFB 003.008\n\x01\x01" + ok, "RFB 003.008\n\x01\x01", ""},
		{"RFB 003.889\n\x02\x1e\x02" + challenge + ok, "RFB 003.008\n\x02" + answer + "\x01", ""},
		{"RFB 003.008\n\x01\x13", "RFB 003.008\n", "offers only security types [19]"},
		{"RFB 003.008\n\x00\x00\x00\x00\x04busy", "RFB 003.008\n", `refuses connections: "busy"`},
		{"SSH-2.0-OpenSSH_9.2\r\n", "", "does not speak VNC"},
	} {
		var said []byte
		in := newWire(bytes.NewReader(message(c.server).point(size).pixelFormat(bgrx).text("name")))
		got, err := greet(in, func(m message) { said = append(said, m...) }, "sesame")
		if string(said) != c.client || c.failure == "" && (err != nil || got != desktop{size, bgrx, "name"}) || c.failure != "" && (err == nil || !strings.Contains(err.Error(), c.failure)) {
			t.Errorf("to %q it said %q, and got %v, %v", c.server, said, got, err)
		}
	}
}
