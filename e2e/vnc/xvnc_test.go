//go:build e2e

// Package vnc_test has the VNC client and server meet TigerVNC and QEMU.
package vnc_test

import (
	"fmt"
	"image"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/linktest"
	"github.com/lootrig/lootrig/link/vnc"
)

var encodings = []string{"raw", "zrle", "hextile", "tight"}

func connect(t testing.TB, address string, options vnc.Options) *vnc.Client {
	t.Helper()
	options.Endpoint, options.Timeout = dial.Endpoint{Network: "tcp", Address: address}, harness.Patience
	client, err := vnc.Dial(t.Context(), options)
	harness.Must(t, err)
	t.Cleanup(func() { client.Close() })
	return client
}

func watchInEveryEncoding(t *testing.T, address string) (watchers []*linktest.Watcher) {
	for _, encoding := range encodings {
		watchers = append(watchers, linktest.Watch(t, connect(t, address, vnc.Options{Encoding: encoding})))
	}
	return watchers
}

// agree waits until every watcher has, to the last bit, the picture that a witness takes.
func agree(t *testing.T, watchers []*linktest.Watcher, witness func() *image.YCbCr) {
	t.Helper()
	for i, watcher := range watchers {
		harness.Eventually(t, "the true picture in "+encodings[i], func() bool {
			want, got := witness(), watcher.Fresh().Picture
			return got.Rect == want.Rect && slices.Equal(got.Y, want.Y) && slices.Equal(got.Cb, want.Cb) && slices.Equal(got.Cr, want.Cr)
		})
	}
}

func screenshot(t *testing.T, desktop *harness.Desktop) *image.YCbCr {
	desktop.Run("import", "-silent", "-window", "root", "-type", "TrueColor", "bmp3:shot.bmp")
	picture, err := frame.Load(filepath.Join(desktop.Home, "shot.bmp"))
	harness.Must(t, err)
	return picture
}

// run starts a program on a node. Its Pattern("absent") is on no screen here.
func run(t *testing.T, url, program string) *harness.Process {
	dir := t.TempDir()
	harness.Write(t, filepath.Join(dir, "patterns", "absent.png"), harness.Read(harness.Root("examples", "ovmf", "patterns", "logo.png")))
	harness.Write(t, filepath.Join(dir, "test.loot"), "program\n"+program+"\n")
	return harness.StartLoot(t, dir, "run", "--node", "sut="+url, "test.loot")
}

func play(t *testing.T, client *vnc.Client, steps ...hid.Step) {
	t.Helper()
	_, err := client.Play(t.Context(), steps)
	harness.Must(t, err)
}

func layout(t *testing.T, name string) *hid.Layout {
	found, err := hid.LayoutNamed(name)
	harness.Must(t, err)
	return found
}

func tap(key hid.Key) []hid.Step {
	return []hid.Step{{Report: hid.Report{Keys: [6]hid.Key{key}}, Pause: 20 * time.Millisecond}, {}}
}

// focus waits for a window and gives it the keyboard.
func focus(desktop *harness.Desktop, title string) (window string) {
	window = strings.Fields(desktop.Run("xdotool", "search", "--sync", "--onlyvisible", "--name", title))[0]
	desktop.Run("xdotool", "windowactivate", "--sync", window)
	return window
}

func TestThePictureIsTigerVNCsOwn(t *testing.T) {
	desktop := harness.StartXvnc(t)
	watchers := watchInEveryEncoding(t, desktop.Address)
	witness := func() *image.YCbCr { return screenshot(t, desktop) }

	desktop.Run("convert", "-seed", "1", "-size", "300x200", "plasma:", "(", "+clone", "-colors", "12", ")", "(", "+clone", "-colors", "3", ")", "-append", "art.png")
	desktop.Start("display", "-title", "art", "-geometry", "+600+50", "art.png")
	desktop.Start("xterm", "-T", "text", "-e", "sh", "-c", "ls -l --color /usr/bin | head -60; exec cat")
	art := focus(desktop, "^art$")
	focus(desktop, "^text$")
	agree(t, watchers, witness)
	for _, place := range [][2]string{{"590", "70"}, {"610", "40"}} { // copied rectangles, overlapping either way
		desktop.Run("xdotool", "windowmove", "--sync", art, place[0], place[1])
		agree(t, watchers, witness)
	}
	desktop.Run("xrandr", "-s", "800x600")
	agree(t, watchers, witness)
}

func TestTigerVNCsCursorIsNeitherPaintedNorDisplaced(t *testing.T) {
	desktop := harness.StartXvnc(t)
	desktop.Run("xdotool", "mousemove", "200", "300")
	watcher := linktest.Watch(t, connect(t, desktop.Address, vnc.Options{}))
	agree(t, []*linktest.Watcher{watcher}, func() *image.YCbCr { return screenshot(t, desktop) })
	harness.Eventually(t, "the pointer to be back", func() bool {
		return strings.HasPrefix(desktop.Run("xdotool", "getmouselocation"), "x:200 y:300 ")
	})
}

func TestTigerVNCTypesEachLayoutThoughCapsLockWasOn(t *testing.T) {
	for name, text := range map[string]string{"us": "Az09 ~`^|\\<>@\"'{}", "de": "zyÄöß @€{}|\\ é^ô~", "fr": "aqzw 1é0à @#{ê ¨"} {
		t.Run(name, func(t *testing.T) {
			desktop := harness.StartXvnc(t)
			desktop.Run("setxkbmap", name)
			desktop.Start("xterm", "-T", "typing", "-e", "sh", "-c", "exec cat >typed")
			focus(desktop, "^typing$")
			text = strings.Map(func(r rune) rune {
				if _, typeable := layout(t, name).Chords(r); typeable {
					return r
				}
				return -1
			}, text)
			desktop.Run("xdotool", "key", "Caps_Lock")
			run(t, desktop.URL, fmt.Sprintf("Keyboard.Layout(%q); Keyboard.Type(%q)", name, text+"\n")).Wait().Expect(t, 0)
			typed := func() string { return harness.Read(filepath.Join(desktop.Home, "typed")) }
			harness.Eventually(t, "the line", func() bool { return strings.HasSuffix(typed(), "\n") })
			if typed() != text+"\n" {
				t.Errorf("typed %q, want %q", typed(), text)
			}
		})
	}
}

func TestTigerVNCReportsCapsLock(t *testing.T) {
	client := connect(t, harness.StartXvnc(t).Address, vnc.Options{})
	var leds atomic.Uint32
	go func() { _ = client.WatchLEDs(t.Context(), func(now hid.LEDs) { leds.Store(uint32(now)) }) }()
	play(t, client, tap(hid.KeyCapsLock)...)
	harness.Eventually(t, "the lamp", func() bool { return hid.LEDs(leds.Load()) == hid.CapsLock })
}

func TestTigerVNCChecksThePassword(t *testing.T) {
	scramble := exec.Command("tigervncpasswd", "-f")
	scramble.Stdin = strings.NewReader("sesame 1\n")
	file := harness.Write(t, filepath.Join(t.TempDir(), "passwd"), harness.Start(t, scramble).Wait().Expect(t, 0).Stdout)
	desktop := harness.StartXvnc(t, "-SecurityTypes", "TLSVnc,VncAuth", "-PasswordFile", file)
	connect(t, desktop.Address, vnc.Options{Password: "sesame 1"})
	_, err := vnc.Dial(t.Context(), vnc.Options{Endpoint: dial.Endpoint{Network: "tcp", Address: desktop.Address}, Password: "wrong", Timeout: harness.Patience})
	if status.Of(err) != status.Wrong {
		t.Errorf("a wrong password gave %v", err)
	}
}

func TestTigerVNCsViewerWorksThroughTheServer(t *testing.T) {
	for _, encoding := range []string{"Raw", "ZRLE"} {
		t.Run(encoding, func(t *testing.T) {
			picture := frame.NewPicture(image.Pt(400, 300))
			for i := range picture.Y {
				picture.Y[i] = uint8(i % 400 / 2)
			}
			machine := &linktest.Machine{}
			machine.Show(nil)
			server, listener := &vnc.Server{Video: machine, Input: machine, Name: "served", Password: "sesame"}, linktest.Listen(t)
			go func() { _ = server.Serve(t.Context(), listener) }()

			desktop := harness.StartXvnc(t)
			viewer := desktop.Command("xtigervncviewer", "-AutoSelect=0", "-PreferredEncoding="+encoding, "-RemoteResize=0", "-MenuKey=", strings.Replace(listener.Addr().String(), ":", "::", 1))
			viewer.Env = append(viewer.Env, "VNC_PASSWORD=sesame")
			harness.Start(t, viewer)
			window := focus(desktop, "^served")
			machine.Show(picture)
			harness.Eventually(t, "the picture in the viewer", func() bool {
				desktop.Run("import", "-silent", "-window", window, "-type", "TrueColor", "bmp3:shot.bmp")
				shown, err := frame.Load(filepath.Join(desktop.Home, "shot.bmp"))
				return err == nil && slices.Equal(shown.Y, picture.Y)
			})

			desktop.Run("xdotool", "mousemove", "--window", window, "100", "50", "click", "3", "type", "Hi there!")
			harness.Eventually(t, "the text", func() bool { return machine.Typed(layout(t, "us")) == "Hi there!" && machine.Released() })
			if click := (hid.Report{Kind: hid.AbsolutePointer, Buttons: hid.RightButton, X: hid.ToAbsolute(100, 400), Y: hid.ToAbsolute(50, 300)}); !slices.Contains(machine.Reports(), click) {
				t.Errorf("no click in %+v", machine.Reports())
			}
		})
	}
}
