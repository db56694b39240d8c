//go:build unix

package runner_test

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/trace"
)

// bytewise is a line that hands over one byte at a time in each direction, as a serial port may.
type bytewise struct{ *os.File }

func (b bytewise) Read(p []byte) (int, error) { return b.File.Read(p[:1]) }

func (b bytewise) Write(p []byte) (int, error) {
	for i := range p {
		if _, err := b.File.Write(p[i : i+1]); err != nil {
			return i, err
		}
		if len(p) < 200 {
			time.Sleep(100 * time.Microsecond) // lets the shell echo each byte by itself
		}
	}
	return len(p), nil
}

// shells runs a test with each real shell as the console of the node pc. It works in the folder home.
func shells(t *testing.T, test func(t *testing.T, l *lab, home string)) {
	for _, shell := range []string{"bash --norc", "dash", "zsh -f", "busybox sh", "mksh", "ksh93", "yash --norcfile"} {
		for _, c := range []struct {
			term  string
			width uint16
			slow  bool
		}{{"vt220", 80, true}, {"xterm", 23, false}, {"dumb", 37, true}, {"dumb", 80, false}} {
			words := strings.Fields(shell)
			t.Run(fmt.Sprint(words[0], "/", c), func(t *testing.T) {
				if _, err := exec.LookPath(words[0]); err != nil {
					t.Skip("needs " + words[0])
				}
				if testing.Short() && c.term != "xterm" {
					t.Skip("one terminal is enough for the race detector")
				}
				t.Parallel()
				l, home := newLab(t, "pc=sim://agenda"), t.TempDir()
				open := l.drivers["sim"]
				l.drivers["sim"] = func(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
					cmd := exec.Command(words[0], words[1:]...)
					cmd.Dir, cmd.Env = home, []string{"TERM=" + c.term, "PS1=pc# ", "YASH_PS1=pc# ", "LANG=C.UTF-8", "HOME=" + home, "HISTFILE=", "PATH=" + os.Getenv("PATH")}
					line, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: c.width})
					if err != nil {
						return rig.Devices{}, err
					}
					t.Cleanup(func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), line.Close() })
					devices, err := open(ctx, address, node)
					if devices.Console = power.NewConsole(line); c.slow {
						devices.Console = power.NewConsole(bytewise{line})
					}
					return devices, err
				}
				l.options.Timeout = time.Minute
				test(t, l, home)
			})
		}
	}
}

func readFile(l *lab, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	l.must(err)
	return string(data)
}

func TestCommandsRunOnRealShells(t *testing.T) {
	const awkward = "it's \"$HOME\" `x` !! \\ # é\tend"
	long := strings.Repeat("0123456789", 500)
	shells(t, func(t *testing.T, l *lab, home string) {
		results := l.run(t.Context(), `Test "commands" do
			Console.Wait("pc# ")
			r := Console.Run("echo one; echo two >&2; (exit 3)")
			Expect(r.Output == "one\ntwo"); Expect(r.Code == 3)
			Expect(Console.Run("printf '\\033[31mred\\033[0m' # no line end").Output == "red")
			Console.Run("mkdir sub && cd sub; kept=yes")
			Expect(Console.Run("echo $kept > state").Output == "")
			Expect(Console.Run("if then").Code != 0)
			Expect(Console.Run("echo $((1/0))").Code != 0 and Console.Run(". ./missing").Code != 0)
			Expect(Console.Run("no-such-program").Code == 127)
			Console.Run("cat > awkward <<'END'\n" + `+strconv.Quote(awkward)+` + "\nEND")
			Console.Run("echo `+long+` > long")
			Console.Write("echo size=$((1200+34))k; echo do''ne\n")
			size := Console.WaitMatch("^nothing", "size=(\\d+)")
			Expect(size.Index == 1); Expect(size.Group(1) == "1234")
			Expect(Console.WaitAny("failed", "done").Text == "done")
		endtest
		Test "a time-out" do
			Console.Run("echo 1; echo last\\ words")
			Console.Wait("login:", 10ms)
		endtest
		Test "a guard" do
			When Console.AppearMatch("^oops \\d+$") do Fail(Event) endwhen
			Console.Write("echo; echo oops $((6*7))\n")
			Time.Sleep(1m)
		endtest`)
		if results[2].Message != "oops 42" {
			t.Errorf("the guard gave %s: %s", results[2].Verdict, results[2].Message)
		}
		if results[0].Verdict != trace.Passed {
			t.Fatal(results[0].Message)
		}
		if results[1].Verdict != trace.Failed || !strings.Contains(results[1].Message, "| last words") {
			t.Errorf("%s: %s", results[1].Verdict, results[1].Message)
		}
		for name, want := range map[string]string{"state": "yes", "awkward": awkward, "long": long} {
			if got := readFile(l, home, "sub", name); got != want+"\n" {
				t.Errorf("the shell wrote %q to %s", got, name)
			}
		}
		if log := readFile(l, l.options.Dir, "console", "001-commands-pc.txt"); !strings.Contains(log, "\none\ntwo\n") || strings.ContainsAny(log, "\r\b\x1b") {
			t.Errorf("the log is %q", log)
		}
	})
}

func TestNoPieceOfASecretLeavesARealShell(t *testing.T) {
	secrets := map[string]string{"TOKEN": "QpZq7WunJer2XwKx9VaiYQBCDEFGHJKLMNPQRST", "SHORT": "Zv#qXk9J", "KEY": "KqvXoneJZW\nWzjYtwoQKX", "QUOTED": "Jx'Qz'Vk\"W"}
	shells(t, func(t *testing.T, l *lab, home string) {
		l.options.Lab.Secrets = map[string]configs.Secret{}
		for name, value := range secrets {
			path := filepath.Join(t.TempDir(), "secret")
			l.must(os.WriteFile(path, []byte(value), 0o600))
			l.options.Lab.Secrets[name] = configs.Secret{File: path}
		}
		results := l.run(t.Context(), `Test "secrets" do
			Console.Wait("pc# ")
			Console.Write("echo user=lab token=" + Secret("TOKEN") + " > token; echo en''d\n")
			Print(Console.Wait("end"))
			pad := ""
			while Len(pad) < 24 do
				pad = pad + "."
				Console.Wait("pc# ")
				Console.Write(": " + pad + Secret("SHORT") + " " + Secret("TOKEN") + "; echo en''d\n")
				piece := ""
				while not piece.Contains("end") do
					piece = Console.WaitAny("#", "9", "\n", "end").Output
					Print(piece)
				endwhile
			endwhile
			Console.Write("echo '" + Secret("KEY") + "' > key; echo en''d\n")
			Print(Console.Wait("end"))
			Console.Run("cat > quoted <<'END'\n" + Secret("QUOTED") + "\nEND")
			Print(Console.Run("cat token key quoted | fold -w 13"))
			Console.Write("echo " + Secret("TOKEN"))
			Console.Wait("login:", 300ms)
		endtest`)
		if !strings.Contains(results[0].Message, "login:") {
			t.Fatal(results[0].Message)
		}
		if got := readFile(l, home, "token") + readFile(l, home, "key") + readFile(l, home, "quoted"); got != "user=lab token="+secrets["TOKEN"]+"\n"+secrets["KEY"]+"\n"+secrets["QUOTED"]+"\n" {
			t.Errorf("the shell got %q", got)
		}
		evidence := results[0].Message + "\n" + strings.Join(results[0].Output, "\n")
		for entry, err := range trace.Read(l.options.Dir) {
			l.must(err)
			evidence += entry.Text + "\n"
		}
		logs, err := fs.Glob(os.DirFS(l.options.Dir), "console/*")
		l.must(err)
		evidence += readFile(l, l.options.Dir, logs[0])
		for line := range strings.Lines(evidence) {
			if strings.Contains(line, "loot") {
				continue // the marks of Run are random
			}
			for name, secret := range secrets {
				for i := range len(secret) - 3 {
					if strings.Contains(line, secret[i:i+4]) {
						t.Fatalf("%s shows in %q", name, line)
					}
				}
			}
		}
	})
}
