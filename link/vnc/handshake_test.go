package vnc

import (
	"bytes"
	"crypto/aes"
	"crypto/md5"
	"encoding/hex"
	"image"
	"math/big"
	"slices"
	"strings"
	"testing"
)

func TestEachVersionOfTheHandshake(t *testing.T) {
	const ok, challenge = "\x00\x00\x00\x00", "0123456789abcdef"
	const veNCrypt = "RFB 003.008\n\x01\x13\x00\x02\x00"
	// From: printf 0123456789abcdef | openssl enc -des-ecb -nopad -K cea6ce86b6a60000, which is "sesame" mirrored.
	answer := string(must(hex.DecodeString("c14aa7653f8799b6cb44bef207c34bbf")))
	size := image.Pt(640, 480)
	for _, c := range []struct{ server, client, failure string }{
		{"RFB 003.003\n\x00\x00\x00\x01", "RFB 003.003\n\x01", ""},
		{"RFB 003.005\n\x00\x00\x00\x02" + challenge + ok, "RFB 003.003\n" + answer + "\x01", ""},
		{"RFB 003.007\n\x01\x01", "RFB 003.007\n\x01\x01", ""},
		{"RFB 003.008\n\x01\x01" + ok, "RFB 003.008\n\x01\x01", ""},
		{"RFB 003.889\n\x02\x1e\x02" + challenge + ok, "RFB 003.008\n\x02" + answer + "\x01", ""},
		{"RFB 003.008\n\x02\x05\x81", "RFB 003.008\n", "offers only RA2, type 129"},
		{"RFB 003.889\n\x01\x1e", "RFB 003.008\n", "wants a user name and a password"},
		{veNCrypt + "\x02\x00\x00\x01\x02\x00\x00\x00\x02" + challenge + ok, "RFB 003.008\n\x13\x00\x02\x00\x00\x00\x02" + answer + "\x01", ""},
		{veNCrypt + "\x01\x00\x00\x01\x02", "RFB 003.008\n\x13\x00\x02", "offers only TLSVnc"},
		{"RFB 003.008\n\x00\x00\x00\x00\x04busy", "RFB 003.008\n", `refuses connections: "busy"`},
		{"SSH-2.0-OpenSSH_9.2\r\n", "", "does not speak VNC"},
	} {
		var said []byte
		in := newWire(bytes.NewReader(message(c.server).point(size).pixelFormat(bgrx).text("name")))
		got, err := greet(&signIn{in: in, write: func(m message) { said = append(said, m...) }, password: "sesame"})
		if string(said) != c.client || c.failure == "" && (err != nil || got != desktop{size, bgrx, "name", strings.Contains(c.server, ".889")}) || c.failure != "" && (err == nil || !strings.Contains(err.Error(), c.failure)) {
			t.Errorf("to %q it said %q, and got %v, %v", c.server, said, got, err)
		}
	}
}

func TestAServerCanReadTheCredentialsOfApplesSignIn(t *testing.T) {
	const size = 16
	prime, secret := new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), 107), big.NewInt(1)), big.NewInt(123456789)
	power := func(base *big.Int) []byte { return new(big.Int).Exp(base, secret, prime).FillBytes(make([]byte, size)) }
	half := message{}.u16(3).u16(size).u8(prime.FillBytes(make([]byte, size))...).u8(power(big.NewInt(3))...)

	answer := answerApple(newWire(bytes.NewReader(half)), "zoë", "sesame")
	key := md5.Sum(power(new(big.Int).SetBytes(answer[128:])))
	for block := range slices.Chunk(answer[:128], aes.BlockSize) {
		must(aes.NewCipher(key[:])).Decrypt(block, block)
	}
	if len(answer) != 128+size || !bytes.HasPrefix(answer, []byte("zoë\x00")) || !bytes.HasPrefix(answer[64:], []byte("sesame\x00")) {
		t.Errorf("the server read %q", answer)
	}
}
