// Package ssh reaches a console through a controller's or a terminal server's SSH port.
package ssh

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

const (
	// A controller is slow to sign in.
	signInLimit = 30 * time.Second
	// A server is asked for a sign of life after each heartbeat, and has silence to give it.
	heartbeat, silence = 3 * time.Second, 10 * time.Second
)

// Options say how to reach a console.
type Options struct {
	dial.Endpoint
	// Password also unlocks the KeyFile, if that needs one.
	User, Password, KeyFile string
	// Fingerprint names the server's key as OpenSSH shows it. Without one, KnownHosts must have the key.
	Fingerprint, KnownHosts string
	// Command leads to the console; without one, the server's shell is the console.
	Command string
}

// Connector checks the options and reads the keys.
func Connector(options Options) (power.Connect, error) {
	config := &ssh.ClientConfig{User: options.User}
	var err error
	if config.Auth, err = credentials(options); err != nil {
		return nil, status.Wrong.Mark(err)
	}
	if err := trust(config, options); err != nil {
		return nil, status.Wrong.Mark(err)
	}
	return func(ctx context.Context) (io.ReadWriteCloser, error) {
		conn, err := options.Dial(ctx)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeoutCause(ctx, signInLimit, fmt.Errorf("no answer for %v", signInLimit))
		defer cancel()
		stop := context.AfterFunc(ctx, func() { conn.Close() })
		line, err := start(conn, config, options)
		if !stop() {
			err = context.Cause(ctx)
		}
		if err != nil {
			conn.Close()
			return nil, err
		}
		return line, nil
	}, nil
}

func credentials(options Options) (methods []ssh.AuthMethod, err error) {
	if options.KeyFile != "" {
		text, err := os.ReadFile(options.KeyFile)
		if err != nil {
			return nil, err
		}
		key, err := ssh.ParsePrivateKey(text)
		if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked && options.Password != "" {
			key, err = ssh.ParsePrivateKeyWithPassphrase(text, []byte(options.Password))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", options.KeyFile, err)
		}
		return []ssh.AuthMethod{ssh.PublicKeys(key)}, nil
	}
	if options.Password == "" {
		return nil, nil // some terminal servers ask for nothing
	}
	answer := func(_, _ string, questions []string, _ []bool) ([]string, error) {
		return slices.Repeat([]string{options.Password}, len(questions)), nil
	}
	return []ssh.AuthMethod{ssh.Password(options.Password), ssh.KeyboardInteractive(answer)}, nil
}

func start(conn net.Conn, config *ssh.ClientConfig, options Options) (io.ReadWriteCloser, error) {
	server, channels, requests, err := ssh.NewClientConn(conn, options.Address, config)
	// The package has no type for this.
	if err != nil && strings.Contains(err.Error(), "unable to authenticate") {
		return nil, status.Wrong.Errorf("the server refused the user, the password or the key; write USER@HOST, with ?password_secret=NAME or ?key=FILE")
	}
	if err != nil {
		return nil, err
	}
	client := ssh.NewClient(server, channels, requests)
	session, err := client.NewSession()
	if err != nil {
		return nil, err
	}
	in, _ := session.StdinPipe() // these fail only on a session that has started
	out, _ := session.StdoutPipe()
	const rows, columns = 24, 80
	if err := session.RequestPty("vt220", rows, columns, nil); err != nil {
		return nil, fmt.Errorf("asking for a terminal: %w", err)
	}
	if options.Command == "" {
		err = session.Shell()
	} else {
		err = session.Start(options.Command)
	}
	go keepAlive(client)
	return struct {
		io.Reader
		io.Writer
		io.Closer
	}{out, in, client}, err
}

// keepAlive closes the connection to a server that has gone without a word, as a controller does when it restarts.
func keepAlive(client *ssh.Client) {
	for range time.Tick(heartbeat) {
		overdue := time.AfterFunc(silence, func() { client.Close() })
		_, _, err := client.SendRequest("keepalive@openssh.com", true, nil)
		overdue.Stop()
		if err != nil {
			return
		}
	}
}
