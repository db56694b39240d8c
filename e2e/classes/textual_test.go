//go:build e2e

package classes_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

// drive runs a program with a ScrollTextual called pc, and returns the lines that it printed between "<<" and ">>".
func drive(t *testing.T, vm *harness.VM, program string) []string {
	dir := t.TempDir()
	harness.Write(t, filepath.Join(dir, "test.loot"), `
		procedure Show(text: String) { Print("<<\n" + text + "\n>>") }
		program
		pc: ScrollTextual
		`+program)
	out := harness.Loot(t, dir, "run", "--node", "pc="+vm.URL, "--timeout", "2m", "--out", t.TempDir(), "test.loot").Expect(t, 0).Stdout
	var lines []string
	for _, shown := range regexp.MustCompile(`(?s)<<\n(.*?)\n>>`).FindAllStringSubmatch(out, -1) {
		lines = append(lines, strings.Split(shown[1], "\n")...)
	}
	return lines
}

// inLog holds each stretch of the lines to what the firmware says that it wrote.
func inLog(t *testing.T, vm *harness.VM, lines []string, least int) {
	t.Helper()
	log := regexp.MustCompile("\x1b\\[[0-9;=]*[A-Za-z]").ReplaceAllString(vm.Log(), "")
	characters := 0
	for _, line := range lines {
		// The serial log spells arrows and frames otherwise.
		for _, stretch := range regexp.MustCompile(`  +|[←-⇿─-◿]+`).Split(line, -1) {
			if stretch = strings.TrimSpace(stretch); !strings.Contains(log, stretch) {
				t.Errorf("the firmware did not write %q", stretch)
			}
			characters += len(stretch)
		}
	}
	if t.Logf("%d characters", characters); characters < least {
		t.Errorf("only %d characters were read:\n%s", characters, strings.Join(lines, "\n"))
	}
}

func TestSeaBIOSReadsAsItsLogHasIt(t *testing.T) {
	t.Parallel()
	harness.Binary(t, "loot")
	vm := harness.StartQEMU(t, harness.SeaBIOS)
	inLog(t, vm, drive(t, vm, `pc.Wait("No bootable device"); Show(pc.Read())`), 150)
}

func TestOVMFIsWalkedAndReadsAsItsLogHasIt(t *testing.T) {
	t.Parallel()
	harness.Binary(t, "loot")
	vm := harness.StartQEMU(t, harness.OVMF)
	lines := drive(t, vm, `
		Keyboard.Pace("slow")
		Keyboard.TapUntil("F2", pc.Words("Select Language"), 500ms)
		Expect(pc.Value("Select Language") == "<Standard English>")
		pc.Select("Boot Maintenance Manager")
		pc.Set("Auto Boot Time-out", "47")
		Expect(pc.Current() == "Auto Boot Time-out")
		Keyboard.Press("Esc")
		pc.Wait("Save Changes and exit?")
		Keyboard.Press("Y")
		pc.Highlight("Boot Manager")
		Show(pc.Read())
		Keyboard.Press("Enter")
		pc.Select("EFI Internal Shell")
		pc.Wait("Shell>")
		Expect(pc.Run("echo 0O1lI rn m 8B 5S") == "0O1lI rn m 8B 5S")
		Expect(pc.Execute("cd nowhere:").Code != 0 and pc.Execute("ver").Code == 0)
		Show(pc.Read())`)
	inLog(t, vm, lines, 400)
	if !strings.Contains(vm.Log(), "[47]") {
		t.Error("the firmware never showed the new time-out")
	}
}

// linuxInit fills the console with printable ASCII in several colours, and copies the kernel's own record of it to the serial port.
const linuxInit = `#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t devtmpfs dev /dev
exec >/dev/tty1
printf '\033[H\033[2J'
for colour in 0 1 7 32 '1;33;44' 31; do
	printf '\033[%sm' "$colour"
	awk 'BEGIN { for (c = 33; c < 127; c++) printf "%c%s", c, c == 80 ? "\n" : "" }'
	printf '\033[0m\n'
done
printf 'all shown'
sleep 1
{ echo '<<'; fold -w "$(stty size </dev/tty1 | cut -d' ' -f2)" /dev/vcs1; echo; echo '>>'; } >/dev/ttyS0
sleep 600
`

func TestALinuxConsoleReadsAsItsKernelHasIt(t *testing.T) {
	t.Parallel()
	cache, _ := os.UserCacheDir()
	kernels, _ := filepath.Glob(filepath.Join(cache, "lootrig", "guest-kernel", "boot", "vmlinuz-*"))
	if kernels == nil {
		t.Skip("no kernel has been unpacked; make test-guest does that")
	}
	harness.Need(t, "busybox", "cpio")
	root, initrd := t.TempDir(), filepath.Join(t.TempDir(), "initrd")
	harness.Must(t, os.Chmod(harness.Write(t, filepath.Join(root, "init"), linuxInit), 0o755))
	pack := exec.Command("sh", "-c", `mkdir bin dev && cp "$(command -v busybox)" bin && find . | cpio --quiet -o -H newc >"$0"`, initrd)
	pack.Dir = root
	harness.Must(t, pack.Run())
	for name, firmware := range map[string]harness.Firmware{"text mode": harness.SeaBIOS, "frame buffer": harness.OVMF} {
		t.Run(name, func(t *testing.T) {
			vm := harness.StartQEMU(t, firmware, "-kernel", kernels[0], "-initrd", initrd, "-append", "quiet", "-boot", "menu=off")
			got := strings.Join(drive(t, vm, `pc.Wait("all shown"); Show(pc.Read())`), "\n")
			vm.AwaitLog("\n>>")
			_, record, _ := strings.Cut(vm.Log(), "<<\r\n")
			record, _, _ = strings.Cut(record, "\n>>")
			if want := strings.TrimSpace(regexp.MustCompile(` *\r`).ReplaceAllString(record, "")); got != want || len(want) < 500 {
				t.Errorf("read:\n%s\nthe kernel has:\n%s", got, want)
			}
		})
	}
}
