//go:build e2e

package pod_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/lootrig/lootrig/e2e/harness"
)

func TestTheOVMFExamplePassesThroughThePod(t *testing.T) {
	loot := harness.Binary(t, "loot")
	lines := map[string][]string{"tcp": nil, "noisy serial": {"--fault", "lost-bytes=0.0002", "--fault", "corrupt-bytes=0.0002"}}
	for round := range harness.Rounds(t) {
		for name, faults := range lines {
			t.Run(fmt.Sprint(name, " ", round+1), func(t *testing.T) {
				vm, lab := harness.StartQEMU(t, harness.OVMF), filepath.Join(t.TempDir(), "lab.yaml")
				args := append([]string{"sim", "pod", "--node", "vm=" + vm.URL, "--save", lab, "--seed", fmt.Sprint(round + 1)}, faults...)
				args = append(args, "--", loot, "run", "--lab", lab, "--out", t.TempDir(), "--timeout", "2m", "setup.loot")
				harness.Loot(t, harness.Root("examples", "ovmf"), args...).Expect(t, 0)
				vm.AwaitLog("Change Boot Order")
			})
		}
	}
}

// nullModem returns two terminals, of which each gets what the other is sent.
func nullModem(t *testing.T) (names [2]string) {
	var masters [2]*os.File
	for i := range masters {
		master, terminal, err := pty.Open()
		harness.Must(t, err)
		t.Cleanup(func() { _, _ = master.Close(), terminal.Close() })
		_, err = term.MakeRaw(int(terminal.Fd()))
		harness.Must(t, err)
		masters[i], names[i] = master, terminal.Name()
	}
	for i := range masters {
		go func() { _, _ = io.Copy(masters[i], masters[1-i]) }()
	}
	return names
}

func TestLootPodServesHostsInTurnOverTCPAndASerialPort(t *testing.T) {
	dir, ends, address := t.TempDir(), nullModem(t), harness.FreeAddress(t)
	lootPod := func(args ...string) *harness.Process {
		command := exec.Command(harness.Binary(t, "loot-pod"), args...)
		command.Dir = dir
		return harness.Start(t, command)
	}
	lootPod("key", "pod.key").Wait().Expect(t, 0)
	lootPod("key", "other.key").Wait().Expect(t, 0)
	parts := harness.StartLoot(t, dir, "sim", "dongle", "ch9329", "--node", "sut=sim://agenda?state=state.json", "--save", "pod.yaml")
	parts.Await("it wrote the pod's lab file", func() bool { return harness.Read(filepath.Join(dir, "pod.yaml")) != "" })
	pod := lootPod("--key", "pod.key", "--lab", "pod.yaml", "--listen", address, "--serial", ends[0])
	pod.AwaitOutput("serving at")

	run := func(url, text string) harness.Result {
		harness.Write(t, filepath.Join(dir, "test.loot"), fmt.Sprintf("program\nKeyboard.Type(%q)\nPrint(Screen.Size())\nScreen.Shot(\"typed\")\n", text))
		return harness.Loot(t, dir, "run", "--node", "sut="+url, "test.loot")
	}
	for _, url := range []string{"pod://" + ends[1], "pod://" + address, "pod://" + ends[1]} {
		if refusal := run(url+"?key=other.key", "never").Expect(t, 2).Stderr; !strings.Contains(refusal, "different keys") {
			t.Errorf("another key gives %s", refusal)
		}
		if printed := run(url+"?key=pod.key", "Hi ").Expect(t, 0).Stdout; !strings.Contains(printed, "1024") {
			t.Errorf("the screen's size is %s", printed)
		}
	}
	pod.Signal(os.Interrupt)
	pod.Wait().Expect(t, 0)
	parts.Stop()
	var machine struct{ Typed string }
	if harness.Must(t, json.Unmarshal([]byte(harness.Read(filepath.Join(dir, "state.json"))), &machine)); machine.Typed != "Hi Hi Hi " {
		t.Errorf("the machine got %q", machine.Typed)
	}
}
