//go:build e2e

package vnc_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

// counter is a boot sector that counts keys. It writes "~0" to the serial port, then "~1" after a key, and so on.
const counter = "\xb3\x30" + // mov bl, '0'
	"\xba\xf8\x03\xb0\x7e\xee\x88\xd8\xee" + // again: write '~' and bl to COM1
	"\x30\xe4\xcd\x16" + // wait for a key
	"\xfe\xc3\xeb\xef" // inc bl; jmp again

func TestASnapshotTakesQEMUBackAndASuiteResumesThere(t *testing.T) {
	dir := t.TempDir()
	disk := harness.Write(t, filepath.Join(dir, "disk.img"), counter+strings.Repeat("\x00", 510-len(counter))+"\x55\xaa"+strings.Repeat("\x00", 1<<20))
	// snapshot=on puts a qcow2 layer over the image.
	vm := harness.StartQEMU(t, harness.SeaBIOS, "-S", "-boot", "menu=off", "-drive", "format=raw,snapshot=on,file="+disk)
	harness.Write(t, filepath.Join(dir, "lab.yaml"), fmt.Sprintf("nodes: {vm: {link: %q, power: %q, console: %q}}", vm.URL, vm.QMP, vm.Console))
	harness.Write(t, filepath.Join(dir, "t.loot"), `procedure Count() { Keyboard.Press("a"); Console.WaitMatch("~\\d") }
Test "boots" milestone "booted" do Power.On(); Console.Wait("~0"); Count() endtest
Test "counts" after "boots" do
    Count(); Power.SaveSnapshot("two"); Count(); Count()
    Power.Off(); Power.LoadSnapshot("two"); Count()
endtest`)
	run := func(args ...string) harness.Result {
		return harness.Loot(t, dir, append([]string{"run", "--timeout", "2m", "t.loot"}, args...)...)
	}
	if missing := run("--from", "booted").Expect(t, 2); !strings.Contains(missing.Stdout+missing.Stderr, "has no snapshots") {
		t.Error(missing)
	}
	run().Expect(t, 0)
	run("--from", "booted").Expect(t, 0)
	if got := strings.Join(regexp.MustCompile(`~\d`).FindAllString(vm.Log(), -1), ""); got != "~0~1~2~3~4~3"+"~2~3~4~3" {
		t.Errorf("the guest counted %s", got)
	}
}
