package ssh_test

import (
	"crypto/ed25519"
	"errors"
	"io"
	"sync/atomic"
	"testing"

	peer "golang.org/x/crypto/ssh"

	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/linktest"
	"github.com/lootrig/lootrig/power/ssh"
)

// OpenSSH checks passwords only against the system's accounts, so these are tried on Go's server.
func TestAPasswordGoesOnlyToAKnownServer(t *testing.T) {
	key, _ := peer.NewSignerFromKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	var told atomic.Bool
	config := &peer.ServerConfig{KeyboardInteractiveCallback: func(_ peer.ConnMetadata, ask peer.KeyboardInteractiveChallenge) (*peer.Permissions, error) {
		answers, err := ask("", "", []string{"Password: "}, []bool{false})
		if told.Store(true); err != nil || answers[0] != "sesame" {
			return nil, errors.New("refused")
		}
		return &peer.Permissions{}, nil
	}}
	config.AddHostKey(key)
	listener := linktest.Listen(t)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, channels, _, err := peer.NewServerConn(conn, config)
			if err != nil {
				continue
			}
			session, requests, _ := (<-channels).Accept()
			for range 2 { // a terminal, and a shell
				_ = (<-requests).Reply(true, nil)
			}
			_, _ = io.WriteString(session, "login:")
			session.Close()
		}
	}()
	right := peer.FingerprintSHA256(key.PublicKey())
	for _, c := range []struct {
		fingerprint, password string
		told                  bool
		printed               string
	}{{"", "sesame", false, ""}, {"SHA256:another", "sesame", false, ""}, {right, "wrong", true, ""}, {right, "sesame", true, "login:"}} {
		connect, err := ssh.Connector(ssh.Options{
			Endpoint: dial.Endpoint{Network: "tcp", Address: listener.Addr().String()},
			User:     "admin", Password: c.password, Fingerprint: c.fingerprint, KnownHosts: t.TempDir() + "/absent",
		})
		if err != nil {
			t.Fatal(err)
		}
		var printed []byte
		line, err := connect(t.Context())
		if err == nil {
			printed, _ = io.ReadAll(line)
			line.Close()
		}
		if string(printed) != c.printed || told.Load() != c.told || err != nil && status.Of(status.Broken.Mark(err)) != status.Wrong {
			t.Errorf("%+v: printed %q, told %v, %v", c, printed, told.Load(), err)
		}
	}
}
