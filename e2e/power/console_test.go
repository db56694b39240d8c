//go:build e2e

package power_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/link/linktest"
)

// machine is a shell. Once the line has dropped, it first calls until it is answered.
const machine = `cd "$(dirname "$0")"
if [ -e dropped ]; then
	while echo back; do sleep 0.2; done &
	read; kill $!; echo ready
fi
exec sh -i`

// serialPort gives each connection the machine, on a terminal.
func serialPort(t *testing.T, dir string) (port string) {
	listener, script := linktest.Listen(t), harness.Write(t, filepath.Join(dir, "machine"), machine)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			cmd := command(dir, "bash", script)
			terminal, err := pty.Start(cmd)
			if err != nil {
				return
			}
			go func() { _, _ = io.Copy(conn, terminal) }()
			go func() {
				_, _ = io.Copy(terminal, conn)
				_ = cmd.Process.Kill()
				_ = cmd.Wait()
			}()
		}
	}()
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	return port
}

// survives runs commands on a console before and after a drop, judged by the files that they write.
func survives(t *testing.T, dir, console string, drop func()) {
	run := start(t, dir, "console: "+console, `
		Expect(Console.Run("echo 'grüß ~. ÿ' | tee before; seq 300", 2m).Output.EndsWith("299\n300"))
		Exec("sh", "touch dropped")
		Console.Wait("back", 2m)
		Console.Write("\n")
		Console.Wait("ready", 2m)
		Expect(Console.Run("echo again >after; false", 2m).Code == 1)`)
	run.Await("the first command", func() bool {
		_, err := os.Stat(filepath.Join(dir, "dropped"))
		return err == nil
	})
	drop()
	run.Wait().Expect(t, 0)
	if written := harness.Read(filepath.Join(dir, "before")) + harness.Read(filepath.Join(dir, "after")); written != "grüß ~. ÿ\nagain\n" {
		t.Errorf("the shell wrote %q", written)
	}
}

func TestSer2net(t *testing.T) {
	for scheme, accepter := range map[string]string{"telnet": "telnet(rfc2217),tcp", "tcp": "tcp"} {
		t.Run(scheme, func(t *testing.T) {
			dir, address := t.TempDir(), harness.FreeAddress(t)
			harness.Write(t, filepath.Join(dir, "ser2net.yaml"), fmt.Sprintf(
				"connection: &port\n  accepter: %s,%s\n  connector: tcp,127.0.0.1,%s\n  options: {mdns: false}\n", accepter, strings.Replace(address, ":", ",", 1), serialPort(t, dir)))
			serve := func() *harness.Process {
				return harness.Start(t, command(dir, "/usr/sbin/ser2net", "-d", "-u", "-c", "./ser2net.yaml", "-P", "ser2net.pid"))
			}
			server := serve()
			awaitBound(t, server, address)
			survives(t, dir, `"`+scheme+"://"+address+`"`, func() {
				server.Stop()
				serve()
			})
		})
	}
}

// sshd lets in this user with the key "key", and has the two kinds of key of which "known" knows the second best.
func sshd(t *testing.T, dir string) (login string, cable *linktest.Cable) {
	me, err := user.Current()
	harness.Must(t, err)
	if me.Uid == "0" {
		harness.Must(t, os.MkdirAll("/run/sshd", 0o755)) // its service would make this
	}
	address := harness.FreeAddress(t)
	cable = linktest.NewCable(t, address)
	harness.Write(t, filepath.Join(dir, "machine"), machine)
	harness.Start(t, command(dir, "sh", "-ec", `
		for name in key other ed25519; do ssh-keygen -q -t ed25519 -N '' -f $name; done
		ssh-keygen -q -t ecdsa -N '' -f ecdsa
		echo "[127.0.0.1]:${0#*:} $(cat ecdsa.pub)" >known`, cable.Address)).Wait().Expect(t, 0)
	config := harness.Write(t, filepath.Join(dir, "sshd_config"), fmt.Sprintf(
		"ListenAddress %s\nHostKey %s/ed25519\nHostKey %[2]s/ecdsa\nAuthorizedKeysFile %[2]s/key.pub\nAuthenticationMethods publickey\nStrictModes no\nPidFile none\n", address, dir))
	harness.Start(t, command(dir, "/usr/sbin/sshd", "-D", "-e", "-f", config)).AwaitOutput("Server listening")
	return me.Username + "@" + cable.Address, cable
}

func TestOpenSSH(t *testing.T) {
	dir := t.TempDir()
	login, cable := sshd(t, dir)
	fingerprint := strings.Fields(harness.Start(t, command(dir, "ssh-keygen", "-lf", "ed25519.pub")).Wait().Stdout)[1]
	refuses(t, dir, `console: "ssh://`+login+`?key=key&known_hosts=absent"`, 2, "add ?fingerprint="+fingerprint)
	refuses(t, dir, `console: "ssh://`+login+`?key=other&fingerprint=`+fingerprint+`"`, 2, "refused the user")
	survives(t, dir, `"ssh://`+login+`?key=key&known_hosts=known&command=bash+`+dir+`/machine"`, cable.Cut)
}

func TestACommandAsAConsole(t *testing.T) {
	dir := t.TempDir()
	login, cable := sshd(t, dir)
	refuses(t, dir, `console: [./absent]`, 2, "no such file")
	survives(t, dir, `[ssh, -F, none, -t, -e, none, -i, key, -o, IdentitiesOnly=yes, -o, UserKnownHostsFile=known, "ssh://`+login+`", bash, "`+dir+`/machine"]`, cable.Cut)
}
