package lab

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue/leases"
)

// drive takes over the node a as a browser does, and makes some gestures.
func (l *testLab) drive(lease leases.Lease, gestures ...api.Gesture) {
	socket, _, err := websocket.Dial(l.t.Context(), fmt.Sprintf("%s/api/nodes/a/drive?lease=%d", l.Address, lease.ID), //nolint:bodyclose // the socket owns it
		&websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + l.token(access.ControlFile)}}})
	if err != nil {
		l.t.Fatal(err)
	}
	l.t.Cleanup(func() { _ = socket.CloseNow() })
	socket.CloseRead(l.t.Context()) // which answers pings
	for _, gesture := range gestures {
		if err := wsjson.Write(l.t.Context(), socket, gesture); err != nil {
			l.t.Fatal(err)
		}
	}
}

func TestADriverWhoFallsSilentHasTheirKeysReleased(t *testing.T) {
	l := newLab(t, twoNodes).start()
	l.drive(l.reserve("a"), api.Gesture{Key: "KeyQ", Down: true})
	l.eventually("a press and its release", func() bool { state := l.state("a"); return strings.HasPrefix(state.Typed, "q") && state.Released() })
}

func TestADriverKeepsAReservationThatIsAboutToEnd(t *testing.T) {
	l := newLab(t, twoNodes).start()
	var lease leases.Lease
	if err := l.Call(t.Context(), http.MethodPost, "/api/leases", api.Reservation{Nodes: []string{"a"}, For: 14}, &lease); err != nil {
		t.Fatal(err)
	}
	l.drive(lease)
	l.eventually("a longer lease", func() bool {
		now := l.node("a").Lease
		return now != nil && now.Until.After(lease.Until.Add(30*time.Second))
	})
}

func TestADriverWorksAMouseThatTakesOnlyMovement(t *testing.T) {
	l := newLab(t, `nodes: {a: {link: "sim://relative"}}`).start()
	l.drive(l.reserve("a"),
		api.Gesture{Pointer: &api.Pointer{X: 0.9, Y: 0.9, DX: 5, DY: -300}},
		api.Gesture{Pointer: &api.Pointer{X: 0.9, Y: 0.9, Buttons: hid.LeftButton}},
		api.Gesture{Release: true})
	l.eventually("three reports", func() bool { m := l.machine("a"); return m != nil && len(m.Inputs()) >= 3 })
	var got []hid.Report
	for _, input := range l.machine("a").Inputs() {
		got = append(got, input.Report)
	}
	want := []hid.Report{{Kind: hid.RelativePointer, X: 5, Y: -127}, {Kind: hid.RelativePointer, Buttons: hid.LeftButton}, {Kind: hid.RelativePointer}}
	if !slices.Equal(got, want) {
		t.Errorf("the machine got %+v", got)
	}
}

func TestADriverInsertsOnlyTheLabsImages(t *testing.T) {
	l := newLab(t, `images: {rescue: rescue.iso}
nodes:
  a: {link: "sim://a", media: {insert: [sh, -c, 'cp "$0" drive'], eject: [rm, drive]}}
  b: {link: "sim://b"}`)
	l.write("rescue.iso", "boots")
	lease := l.start().reserve("a", "b")
	change := func(node, image string) error {
		return l.Call(t.Context(), http.MethodPost, fmt.Sprintf("/api/nodes/%s/media?lease=%d", node, lease.ID), map[string]string{"image": image}, nil)
	}
	inDrive := func() string { content, _ := os.ReadFile(filepath.Join(l.dir, "drive")); return string(content) }
	if path, noDrive := change("a", "rescue.iso"), change("b", "rescue"); !client.HasCode(path, http.StatusBadRequest) || !client.HasCode(noDrive, http.StatusConflict) || inDrive() != "" {
		t.Errorf("a path: %v; a node without a drive: %v", path, noDrive)
	}
	if err := change("a", "rescue"); err != nil || inDrive() != "boots" {
		t.Errorf("the drive has %q: %v", inDrive(), err)
	}
	if err := change("a", ""); err != nil || inDrive() != "" {
		t.Errorf("after ejecting, the drive has %q: %v", inDrive(), err)
	}
}
