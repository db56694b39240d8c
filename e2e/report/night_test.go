//go:build e2e

package report_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/e2e/browser"
	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

// TestTheReportOfANight runs eight hours on a fake clock, and logs what a
// benchmark would: the sizes, the heap hour by hour, and the time to open the page.
func TestTheReportOfANight(t *testing.T) {
	if os.Getenv("LOOT_NIGHT") == "" {
		t.Skip("takes minutes; set LOOT_NIGHT=1")
	}
	dir := project(t, `
		Test "search" 2880 times do
			Keyboard.Press("Ctrl+F")
			Screen.Wait(Pattern("search/title"))
			Keyboard.Type("Mark\tSmith")
			Mouse.Click(Pattern("search/find"))
			Mouse.Click(Pattern("ok"))
			Time.Sleep(9.3s)
		endtest
		Test "the last" do Screen.Wait(Pattern("logo")) endtest`)
	synctest.Test(t, func(t *testing.T) {
		machine, err := agenda.New("pc", "clock=seconds")
		harness.Must(t, err)
		defer machine.Close()
		scripts, err := runner.Load("", filepath.Join(dir, "test.loot"))
		harness.Must(t, err)
		started := time.Now()
		run := runner.Start(runner.Options{World: runner.World{Lab: &configs.Lab{}, Redactor: new(redact.Redactor)}, Dir: filepath.Join(dir, "out"), After: func(r trace.Result) {
			if r.Index%360 == 359 {
				var memory runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&memory)
				t.Logf("after %v: heap %.1f MiB", time.Since(started).Round(time.Minute), float64(memory.HeapAlloc)/(1<<20))
			}
		}})
		rig := rig.Devices{Video: machine, Input: machine, Lag: machine.Lag}
		_, err = run.Script(context.Background(), scripts[0], scripts[0].Cases, map[string]runner.Machine{"pc": {Node: configs.Node{Name: "pc"}, Rig: rig}})
		harness.Must(t, err)
		_, err = run.Finish()
		harness.Must(t, err)
	})
	started := time.Now()
	harness.Loot(t, dir, "report", "out").Expect(t, 0)
	t.Logf("loot report took %v", time.Since(started))
	for _, name := range []string{trace.FileName, "report.html"} {
		info, err := os.Stat(filepath.Join(dir, "out", name))
		harness.Must(t, err)
		t.Logf("%s: %.1f MiB", name, float64(info.Size())/(1<<20))
	}
	page := open(t, dir)
	t.Logf("the failure's screen was drawn within %.0f ms of navigation", browser.Eval[float64](page, "performance.now()"))
	page.WaitText("#totals", "2880 passed, 1 failed")
	page.Review("report-night")
}
