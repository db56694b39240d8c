//go:build guest && linux

// Package guest_test runs inside the QEMU guest of run.sh, where one kernel is
// both the pod and the machine under test.
package guest_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

func read(path string) string { return strings.TrimSpace(harness.Read(path)) }

func glob(pattern string) []string {
	paths, _ := filepath.Glob(pattern) // the patterns are well formed
	return paths
}

// eventNodes waits for the gadget's three devices: the keyboard, the relative mouse and the absolute one.
func eventNodes(t *testing.T) (nodes [3]string) {
	t.Helper()
	harness.Eventually(t, "the gadget's event devices", func() bool {
		for i := range nodes {
			found := glob(fmt.Sprintf("/sys/bus/usb/devices/1-1:1.%d/*/input/input*/event*", i))
			if len(found) == 0 {
				return false
			}
			nodes[i] = "/dev/input/" + filepath.Base(found[0])
			if _, err := os.Stat(nodes[i]); err != nil {
				return false
			}
		}
		return true
	})
	return nodes
}

// witness lists what the machine's kernel makes of the gadget, as "key 30=1", "rel 0=5" or "abs 1=200".
type witness struct {
	mu     sync.Mutex
	events []string
}

func listen(t *testing.T, nodes ...string) *witness {
	w := &witness{}
	for _, node := range nodes {
		device, err := os.Open(node)
		harness.Must(t, err)
		t.Cleanup(func() { device.Close() })
		go func() {
			var event struct {
				_          [16]byte
				Type, Code uint16
				Value      int32
			}
			for binary.Read(device, binary.LittleEndian, &event) == nil {
				// The guest repeats a held key by itself, which is value 2.
				if kind := map[uint16]string{1: "key", 2: "rel", 3: "abs"}[event.Type]; kind != "" && (kind != "key" || event.Value != 2) {
					w.mu.Lock()
					w.events = append(w.events, fmt.Sprintf("%s %d=%d", kind, event.Code, event.Value))
					w.mu.Unlock()
				}
			}
		}()
	}
	return w
}

func (w *witness) seen() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.events)
}

func (w *witness) has(event string) bool { return slices.Contains(w.seen(), event) }

// expect waits for the last of the events, and requires all that came to be exactly these.
func (w *witness) expect(t *testing.T, events string) {
	t.Helper()
	want := strings.Split(events, ", ")
	harness.Eventually(t, events, func() bool { return len(w.seen()) >= len(want) || w.has(want[len(want)-1]) })
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(w.events, want) {
		t.Errorf("the machine got\n%s\nand should have got\n%s", strings.Join(w.events, ", "), events)
	}
	w.events = nil
}
