//go:build guest && linux

package guest_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sys/unix"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/firmware/correlator"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns"
)

// emptyBus gives spidev the bus that spi-butterfly makes of the parallel port, which has nothing on it.
func emptyBus(t *testing.T) correlator.Wiring {
	const device = "spi42.1"
	harness.Must(t, os.WriteFile("/sys/bus/spi/devices/"+device+"/driver_override", []byte("spidev"), 0))
	harness.Must(t, os.WriteFile("/sys/bus/spi/drivers/spidev/bind", []byte(device), 0))
	t.Cleanup(func() { harness.Must(t, os.WriteFile("/sys/bus/spi/drivers/spidev/unbind", []byte(device), 0)) })
	return correlator.Wiring{Bus: 42, ChipSelect: 1, Hertz: 16e6}
}

func TestSpidevCarriesTheCommandsAndSoftwareSearchesWithoutABoard(t *testing.T) {
	const tracing = "/sys/kernel/tracing"
	harness.Must(t, unix.Mount("tracefs", tracing, "tracefs", 0, ""))
	harness.Must(t, os.WriteFile(tracing+"/events/spi/enable", []byte("1"), 0))
	var log bytes.Buffer
	watcher, closer, err := correlator.Open(zerolog.New(&log).WithContext(t.Context()), emptyBus(t))
	harness.Must(t, err)

	pattern, err := patterns.New(login.Label, login.Picture())
	harness.Must(t, err)
	watcher.Watch(pattern)
	watcher.Update(frame.Of(screenWith(login), time.Now()))
	if places, _ := watcher.Matches(pattern); len(places) != 1 || places[0].Engine == correlator.Engine {
		t.Errorf("found %+v", places)
	}
	harness.Must(t, closer.Close())
	if !strings.Contains(log.String(), "no answer, or a garbled one") {
		t.Errorf("the log has %s", &log)
	}

	// Each command is a message of its own, so that chip select rises between them.
	seen, err := os.ReadFile(tracing + "/trace")
	harness.Must(t, err)
	rest := string(seen)
	for _, want := range []string{"setup mode 0", "len=5 tx=[01-00-00-00-00]", "spi_message_done", "len=5 tx=[04-00-00-00-00]", "spi_message_done"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("the kernel saw no %q in its turn:\n%s", want, seen)
		}
	}
}

func TestAMissingInterruptLineIsNamedAndLeavesSpidevClosed(t *testing.T) {
	wiring := emptyBus(t)
	wiring.InterruptChip, wiring.InterruptLine = "gpiochip9", 25
	before, _ := os.ReadDir("/proc/self/fd")
	_, _, err := correlator.Open(t.Context(), wiring)
	after, _ := os.ReadDir("/proc/self/fd")
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "line 25 of gpiochip9") || len(after) > len(before) {
		t.Errorf("%v; %d files were open, and %d are", err, len(before), len(after))
	}
}
