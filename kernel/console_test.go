package kernel_test

import (
	"context"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/power"
	hardware "github.com/lootrig/lootrig/rig"
)

func TestEachScriptOnAConsoleHearsAllOfItsOwnOutputAndNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		line, machine := net.Pipe()
		devices := hardware.Devices{Console: power.NewConsole(line)}
		login, _ := kernel.Literal("login:")
		for range 3 {
			node := kernel.New(t.Context(), devices, kernel.Options{})
			go func() {
				for _, piece := range []string{"lo", "g", "in: rest"} {
					time.Sleep(ms)
					_, _ = io.WriteString(machine, piece)
				}
			}()
			if printed, err := node.Console.Wait(t.Context(), time.Second, login); printed.Output != "login:" {
				t.Fatalf("heard %q: %v", printed.Output, err)
			}
			node.Close()
			_, _ = io.WriteString(machine, "stale login:")
			synctest.Wait()
		}
		machine.Close()
		synctest.Wait()
		node := kernel.New(t.Context(), devices, kernel.Options{})
		defer node.Close()
		if _, err := node.Console.Wait(t.Context(), time.Second, login); status.Of(err) != status.Broken {
			t.Errorf("a lost line gave %v", err)
		}
	})
}

// wire is a node with only a console, on the fake clock.
type wire struct {
	*kernel.Node
	t       *testing.T
	machine net.Conn
	secrets redact.Redactor

	mu  sync.Mutex
	log string
}

func onWire(t *testing.T, test func(*wire)) {
	synctest.Test(t, func(t *testing.T) {
		line, machine := net.Pipe()
		w := &wire{t: t, machine: machine}
		w.Node = kernel.New(t.Context(), hardware.Devices{Console: power.NewConsole(line)}, kernel.Options{Observer: w, Redactor: &w.secrets})
		defer machine.Close()
		defer w.Close()
		go func() { _, _ = io.Copy(io.Discard, machine) }()
		test(w)
	})
}

func (*wire) Frame(*frame.Frame) {}

func (w *wire) Event(e kernel.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if e.Kind == kernel.EventConsole {
		w.log += e.Text + "\n"
	}
}

// prints has the machine print each piece 50 ms after the last.
func (w *wire) prints(pieces ...string) {
	go func() {
		for _, piece := range pieces {
			time.Sleep(50 * ms)
			_, _ = io.WriteString(w.machine, piece)
		}
	}()
}

func (w *wire) phrase(of func(string) (kernel.Phrase, error), text string) kernel.Phrase {
	phrase, err := of(text)
	if err != nil {
		w.t.Fatal(err)
	}
	return phrase
}

func (w *wire) guard(text string) *kernel.Handler {
	h, err := w.Arm(w.t.Context(), kernel.When{Trigger: kernel.Prints(w.phrase(kernel.Literal, text)), Run: func(_ context.Context, what kernel.Occurrence) error {
		return status.Failed.Errorf("heard %s", what.Line)
	}})
	if err != nil {
		w.t.Fatal(err)
	}
	return h
}

func TestAnExpressionWaitsForTheRestOfItsMatch(t *testing.T) {
	onWire(t, func(w *wire) {
		w.prints("up 1", "2", "34")
		printed, err := w.Console.Wait(w.t.Context(), time.Second, w.phrase(kernel.Expression, `^up (\d+)`))
		if err != nil || printed.Groups[1] != "1234" {
			w.t.Errorf("%v, %v", printed.Groups, err)
		}
	})
}

func TestAConsoleGuardHearsWhatIsStillOnItsWayAndOnlyOnce(t *testing.T) {
	onWire(t, func(w *wire) {
		ctx, h := w.t.Context(), w.guard("Kernel panic")
		_, _ = w.Console.Write(ctx, "rmmod all\n", false)
		w.prints("[1.5] Ker", "nel \x1b[1mpa", "nic - no init\r\n")
		if err := w.Disarm(ctx, h); status.Of(err) != status.Failed || err.Error() != "heard [1.5] Kernel panic - no init" {
			w.t.Errorf("got %v", err)
		}
		if err := w.Disarm(ctx, w.guard("Kernel panic")); err != nil {
			w.t.Errorf("the next guard gave %v", err)
		}
	})
}

func TestAGuardOverALostConsoleIsABrokenRig(t *testing.T) {
	onWire(t, func(w *wire) {
		h := w.guard("Kernel panic")
		w.machine.Close()
		synctest.Wait()
		if err := w.Disarm(w.t.Context(), h); status.Of(err) != status.Broken {
			w.t.Errorf("got %v", err)
		}
	})
}

func TestASecretThatComesInPiecesReachesNeitherWaitsNorObservers(t *testing.T) {
	for _, pieces := range [][]string{{"t=QP\r\r\n", "Z7W", "UN\r\r\n", "JER\r\n"}, {"t=QPZ7W[1.5] usb 1-1: new device\r\n", "UNJER\r\n"}} {
		onWire(t, func(w *wire) {
			w.secrets.Add("QPZ7WUNJER")
			w.prints(append(pieces, "done\n")...)
			var heard string
			for !strings.Contains(heard, "done") {
				printed, err := w.Console.Wait(w.t.Context(), time.Second, w.phrase(kernel.Literal, "\n"))
				if err != nil {
					w.t.Fatal(err)
				}
				heard += printed.Output
			}
			w.Close()
			if strings.ContainsAny(heard+w.log, "QPZ7WUNJER") || !strings.HasSuffix(w.log, "done\n") {
				w.t.Errorf("waits gave %q, and the log is %q", heard, w.log)
			}
		})
	}
}

func TestAGapInAConsoleIsWaitedOutButProvesNothing(t *testing.T) {
	login, _ := kernel.Literal("login:")
	for name, c := range map[string]struct {
		after   string
		guarded bool
		want    status.Code
	}{
		"the text comes":         {"login:", false, status.OK},
		"its two halves come":    {"in:", false, status.Broken},
		"a guard could not hear": {"login:", true, status.Broken},
	} {
		synctest.Test(t, func(t *testing.T) {
			says := []string{"log", "", "", c.after} // "" is an attempt that fails
			console, closer, _ := power.OpenConsole(t.Context(), 0, func(context.Context) (io.ReadWriteCloser, error) {
				text, last := says[0], len(says) == 1
				if says = says[1:]; text == "" {
					return nil, io.ErrClosedPipe
				}
				line, machine := net.Pipe()
				time.AfterFunc(time.Second, func() {
					if _, _ = io.WriteString(machine, text); !last {
						machine.Close()
					}
				})
				return line, nil
			})
			defer closer.Close()
			w := &wire{t: t, Node: kernel.New(t.Context(), hardware.Devices{Console: console}, kernel.Options{})}
			defer w.Close()
			if c.guarded {
				w.guard("panic")
			}
			if _, err := w.Console.Wait(t.Context(), time.Minute, login); status.Of(err) != c.want {
				t.Errorf("%s: got %v", name, err)
			}
			if c.want != status.OK {
				return
			}
			if _, err := w.Console.Wait(t.Context(), time.Minute, login); status.Of(err) != status.Failed {
				t.Errorf("%s: a wait that began after the gap gave %v", name, err)
			}
		})
	}
}
