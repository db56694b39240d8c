//go:build e2e

// Package overnight runs examples/overnight as its README says.
package overnight

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
)

func TestTheScheduleChangesTheFirmwareAndAnswersTheInstaller(t *testing.T) {
	if os.Getenv("LOOT_OVERNIGHT") == "" {
		t.Skip("it takes minutes and Debian's installer; set LOOT_OVERNIGHT=1")
	}
	harness.Need(t, "qemu-system-x86_64")
	dir, example := t.TempDir(), harness.Root("examples", "overnight")
	harness.Must(t, os.CopyFS(filepath.Join(dir, "job"), os.DirFS(filepath.Join(example, "job"))))
	_, port, _ := net.SplitHostPort(harness.FreeAddress(t))
	number, _ := strconv.Atoi(port)
	soon := strings.NewReplacer("30 2 * * *", "* * * * *", ":5942", ":"+port, ":42", ":"+strconv.Itoa(number-5900))
	harness.Write(t, filepath.Join(dir, "lab.yaml"), soon.Replace(harness.Read(filepath.Join(example, "lab.yaml"))))
	prepare := exec.Command(filepath.Join(example, "prepare.sh"))
	prepare.Dir = dir
	harness.Start(t, prepare).Wait().Expect(t, 0)

	address := harness.FreeAddress(t)
	rig := harness.StartLoot(t, dir, "sim", "pod", "--", harness.Binary(t, "loot"), "serve", "--lab", "lab.sim.yaml", "--data", "data", "--listen", address)
	rig.AwaitOutput("serving")
	token, err := access.ReadToken(filepath.Join(dir, "data", access.ControlFile))
	harness.Must(t, err)
	daemon, err := client.New(address, token, "")
	harness.Must(t, err)
	rig.Await("the schedule fired", func() bool { return daemon.Call(t.Context(), http.MethodGet, "/api/runs/1", nil, nil) == nil })
	run, err := daemon.Follow(t.Context(), 1, func(api.Feed) {})
	harness.Must(t, err)

	results, err := client.Get[[]history.Result](t.Context(), daemon, "/api/runs/1/results")
	harness.Must(t, err)
	for _, result := range results {
		t.Logf("%s: %s in %.0f s %v %s", result.Name, result.Verdict, result.Duration, result.Metrics, result.Message)
	}
	if run.Schedule != "installer" || run.Verdict != queue.Passed || len(results) != 2 {
		t.Fatalf("got %+v", run)
	}
	if metrics := results[1].Metrics; len(metrics) != 1 || metrics[0].Value <= 0 || metrics[0].Value >= float64(results[1].Duration) {
		t.Error("the history has no boot time within its test's")
	}

	// OVMF stores a variable's name in UTF-16, and keeps its old values until the store is full.
	name, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String("BootNext\x00")
	harness.Must(t, err)
	if !strings.Contains(harness.Read(filepath.Join(dir, "vars.fd")), name+"\x01\x00") {
		t.Error("the firmware never stored Boot0001 as its next choice")
	}
	serial := harness.Read(filepath.Join(dir, "serial.log"))
	for _, want := range []string{`starting Boot0001 "UEFI QEMU DVD-ROM`, "en_IE.UTF-8"} {
		if !strings.Contains(serial, want) {
			t.Errorf("the machine's serial line never had %s", want)
		}
	}
}
