//go:build e2e

package parts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/e2e/harness"
)

func TestTheOVMFExamplePassesThroughADongleAndACH9329(t *testing.T) {
	loot := harness.Binary(t, "loot")
	for round := range harness.Rounds(t) {
		t.Run(fmt.Sprint(round+1), func(t *testing.T) {
			vm, lab := harness.StartQEMU(t, harness.OVMF), filepath.Join(t.TempDir(), "lab.yaml")
			harness.Loot(t, harness.Root("examples", "ovmf"), "sim", "dongle", "ch9329", "--node", "vm="+vm.URL, "--save", lab, "--",
				loot, "run", "--lab", lab, "--out", t.TempDir(), "--timeout", "2m", "setup.loot").Expect(t, 0)
			vm.AwaitLog("Change Boot Order")
			if strings.Contains(vm.Log(), "UEFI Interactive") {
				t.Error("the firmware booted its shell")
			}
		})
	}
}

func TestDoctorPairsAndCalibratesSimulatedParts(t *testing.T) {
	dir := t.TempDir()
	sim := harness.StartLoot(t, dir, "sim", "--node", "a=sim://agenda?seed=1", "--node", "b=sim://agenda?seed=2", "--fault", "squeezed-range=2", "--fault", "lag=250ms")
	sim.AwaitOutput("is ready")
	served, err := configs.Load(filepath.Join(dir, "lab.sim.yaml"))
	harness.Must(t, err)
	a, b := served.Nodes[0], served.Nodes[1]
	harness.Loot(t, dir, "doctor", "--write", "--video", a.Video.URL, "--video", b.Video.URL, "--input", b.Input.URL, "--input", a.Input.URL).Expect(t, 0)
	found, err := configs.Load(filepath.Join(dir, "lab.yaml"))
	harness.Must(t, err)
	if len(found.Nodes) != 2 {
		t.Fatalf("the lab has %d nodes", len(found.Nodes))
	}
	for i, want := range []configs.Node{b, a} {
		if got := found.Nodes[i]; got.Input.URL != want.Input.URL || got.Video.URL != want.Video.URL+"&levels=30-218" || got.Lag < 250*time.Millisecond {
			t.Errorf("%s has %s and %s, with a lag of %v", got.Name, got.Video.URL, got.Input.URL, got.Lag)
		}
	}
	sim.Signal(os.Interrupt)
	sim.Wait().Expect(t, 0)
	if _, err := os.Stat(filepath.Join(dir, "lab.sim.yaml")); err == nil {
		t.Error("loot sim left its lab file behind")
	}
}
