//go:build e2e

package classes_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

// labDisk makes the disk of the firmware example.
func labDisk(t *testing.T, menuSeconds int) string {
	harness.Need(t, "busybox", "cpio")
	disk := t.TempDir()
	prepare := exec.Command(harness.Root("examples", "firmware", "prepare.sh"), disk)
	prepare.Env = append(prepare.Environ(), fmt.Sprint("MENU_SECONDS=", menuSeconds))
	if out, err := prepare.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return disk
}

func TestTheFirmwareExampleGoesFromSetUpToAShell(t *testing.T) {
	// Other tests drive firmware over VNC, so a single round goes only through the dongle.
	// Its menus wait, so that a busy host cannot decide the verdict.
	links, setUpSeconds, menuSeconds := []string{"dongle"}, 60, 60
	if harness.Rounds(t) > 1 {
		links, setUpSeconds, menuSeconds = []string{"VNC", "dongle"}, 5, 1
	}
	loot, disk := harness.Binary(t, "loot"), labDisk(t, menuSeconds)
	for _, link := range links {
		for round := range harness.Rounds(t) {
			// Not in parallel: a machine that is short of time misses GRUB's one second.
			t.Run(fmt.Sprint(link, round+1), func(t *testing.T) {
				vm := harness.StartQEMU(t, harness.OVMF, "-m", "512", "-boot", fmt.Sprint("splash-time=", 1000*setUpSeconds), "-drive", "if=virtio,format=raw,readonly=on,file=fat:"+disk)
				run, node := []string{"run", "--out", t.ArtifactDir(), "--timeout", "1m", "--timeout-scale", "2", "boot.loot"}, "--node=vm="+vm.URL
				args := slices.Concat(run, []string{node})
				if link == "dongle" {
					lab := filepath.Join(t.TempDir(), "lab.yaml")
					args = slices.Concat([]string{"sim", "dongle", "ch9329", "--size", "1920x1080", node, "--save", lab, "--", loot}, run, []string{"--lab", lab})
				}
				harness.Loot(t, harness.Root("examples", "firmware"), args...).Expect(t, 0)

				vm.AwaitLog("/tmp BOOT_IMAGE=/linux cryptomgr.notests quiet entry=normal lab=edited")
				// The firmware announces its set-up program at each start.
				boots := strings.Split(vm.Log(), `BdsDxe: starting Boot0000 "UiApp"`)
				if len(boots) != 3 || strings.Contains(boots[1], "<Standard English>") == strings.Contains(boots[2], "<Standard English>") ||
					!strings.Contains(boots[2], "<English>") || !strings.Contains(boots[2], "iqn.2027-01.lab:a") {
					t.Errorf("the firmware did not show the new settings after a reset, in %d starts", len(boots)-1)
				}
			})
		}
	}
}

func TestAShellsOutputIsTrueOrRefused(t *testing.T) {
	t.Parallel()
	harness.Binary(t, "loot")
	disk := labDisk(t, 1)
	vm := harness.StartQEMU(t, harness.SeaBIOS, "-kernel", filepath.Join(disk, "linux"), "-initrd", filepath.Join(disk, "initrd"), "-append", "quiet", "-boot", "menu=off")
	got := drive(t, vm, `
		pc.Wait("built-in shell")
		Show(pc.Run("cd /tmp; seq -s- 60 | tee a # this command is also longer than a row of the screen"))
		Show(pc.Run("for i in $(seq 30); do echo row $i; sleep .2; done | tee -a a", 2m))
		Show(pc.Run("(echo one; sleep .2; echo '<0>loud' >/dev/kmsg; echo two) | tee -a a"))
		Expect(pc.Execute("(sleep 1; echo '<0>late' >/dev/kmsg) & seq 999; (exit 3)").Code == 3)
		pc.Wait("late")
		try
			Show(pc.Run("yes | head -999"))
		catch e
			Expect(e.Contains("is not known"), e)
		endtry
		Expect(pc.Run("(echo '<<'; cat a; echo '>>') >/dev/ttyS0").Replace(" ", "").Matches("^(.1.*Done.*)?$"))`)
	vm.AwaitLog("\n>>")
	if want := "<<\r\n" + strings.Join(got, "\r\n") + "\r\n>>"; !strings.Contains(vm.Log(), want) || len(got) != 33 {
		t.Errorf("read:\n%s\nthe machine has:\n%s", want, vm.Log())
	}
}
