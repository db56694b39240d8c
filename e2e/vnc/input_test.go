//go:build e2e

package vnc_test

import (
	"net"
	"regexp"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/link/linktest"
	"github.com/lootrig/lootrig/link/vnc"
)

var keyPress = regexp.MustCompile(`KeyPress.*\n.*\n\s*state (\w+), keycode \d+ \(keysym \w+, (\w+)\)`)

// pressed runs a program and then presses Esc, and lists the keys but Shift that xev saw, with their modifiers' bits.
func pressed(t *testing.T, desktop *harness.Desktop, url, program string) (keys string) {
	events := desktop.Start("xev", "-name", "events", "-event", "keyboard")
	focus(desktop, "^events$")
	run(t, url, program+`; Keyboard.Press("Esc")`).Wait().Expect(t, 0)
	events.AwaitOutput("Escape")
	for _, match := range keyPress.FindAllStringSubmatch(events.Stdout(), -1) {
		if !strings.HasPrefix(match[2], "Shift") {
			keys += match[1] + ":" + match[2] + " "
		}
	}
	return keys
}

// startX11vnc serves a desktop a second time, and returns the URL.
func startX11vnc(t *testing.T, desktop *harness.Desktop) string {
	address := harness.FreeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	desktop.Start("x11vnc", "-xkb", "-listen", host, "-rfbport", port, "-no6", "-noipv6", "-rfbportv6", "-1", "-nopw", "-quiet").AwaitOutput("PORT=")
	return "vnc://" + address
}

func TestCharactersThatTheLayoutLacksArrive(t *testing.T) {
	const text = "éa Ärger ß€ Жук 日本 ✓😀"
	for _, server := range []string{"TigerVNC", "x11vnc"} {
		t.Run(server, func(t *testing.T) {
			desktop := harness.StartXvnc(t)
			url := desktop.URL
			if server == "x11vnc" {
				url = startX11vnc(t, desktop)
			}
			application := desktop.Start("/usr/bin/python3", harness.Root("e2e", "vnc", "testdata", "field.py"))
			focus(desktop, "^field$")
			run(t, url, `Keyboard.Type("`+text+`\n")`).Wait().Expect(t, 0)
			if application.AwaitOutput(">"); !strings.Contains(application.Stdout(), "<"+text+">") {
				t.Errorf("GTK got %s", application.Stdout())
			}
		})
	}
}

func TestX11vncKeepsShift(t *testing.T) {
	desktop := harness.StartXvnc(t)
	got := pressed(t, desktop, startX11vnc(t, desktop), `for key in ["Tab", "F10", "Backspace", "Home"] do Keyboard.Press("Shift+" + key) loop`)
	if want := "0x1:ISO_Left_Tab 0x1:F10 0x1:BackSpace 0x1:Home 0x0:Escape "; got != want {
		t.Errorf("xev saw %s, want %s", got, want)
	}
}

func TestTigerVNCsKeypadFollowsNumLock(t *testing.T) {
	desktop := harness.StartXvnc(t)
	got := pressed(t, desktop, desktop.URL, `for key in ["Numpad7", "NumLock", "Numpad7"] do Keyboard.Press(key) loop`)
	if want := "0x0:Num_Lock 0x10:KP_7 0x10:Num_Lock 0x0:KP_Home 0x0:Escape "; got != want {
		t.Errorf("xev saw %s, want %s", got, want)
	}
}

func TestTigerVNCWithSixteenBits(t *testing.T) {
	desktop := harness.StartXvnc(t, "-depth", "16")
	desktop.Run("xsetroot", "-solid", "rgb:ff/00/00")
	for _, encoding := range encodings {
		picture := linktest.Watch(t, connect(t, desktop.Address, vnc.Options{Encoding: encoding})).Fresh().Picture
		if r, g, b, _ := picture.At(5, 5).RGBA(); r>>8 < 250 || g>>8 > 5 || b>>8 > 5 {
			t.Errorf("%s: red came as %v", encoding, picture.At(5, 5))
		}
	}
}
