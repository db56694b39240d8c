package simrig

import (
	"context"
	"image"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hwsim/awkward"
	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/internal/status"
)

// links runs a test on each kind of link, in a bubble.
func links(t *testing.T, test func(*testing.T, Parts)) {
	for name, parts := range map[string]Parts{
		"MJPEG": {}, "V4L2 dongle": {V4L2: true, Dongle: dongle.Options{Size: vga}}, "V4L2 bridge": {V4L2: true, Dongle: dongle.Options{Bridge: true}},
		"PiKVM": {PiKVM: true}, "NanoKVM": {NanoKVM: true}, "JetKVM": {JetKVM: true}, "Comet": {PiKVM: true, Comet: true}, "VNC": {VNC: true},
	} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, parts) }) })
	}
}

func TestAFrozenStreamProvesNothingAndBreaksTheRigByName(t *testing.T) {
	menu, failed := button("Boot menu", 100, 100), button("Failed", 300, 300)
	links(t, func(t *testing.T, parts Parts) {
		parts.Faults = fault.Plan{Seed: 1, Frozen: fault.Outages{Length: time.Minute, Period: 70 * time.Second}}
		begin, _, _ := parts.Faults.Schedule("frozen", parts.Faults.Frozen).Next()
		ctx, machine := t.Context(), awkward.New(scene(vga, menu), awkward.Habits{})
		n := attach(t, devicesOf(machine), parts)
		must(t, failure(n.Screen.Wait(ctx, target(t, menu), soon)))
		time.Sleep(time.Until(begin) + 100*time.Millisecond)
		machine.Show(scene(vga, menu, failed))
		for name, err := range map[string]error{
			"Has":       failure(n.Screen.Has(ctx, target(t, failed), 0)),
			"WaitStill": failure(n.Screen.WaitStill(ctx, image.Rectangle{}, time.Second, 30*time.Second)),
		} {
			if status.Of(err) != status.Broken || !strings.Contains(err.Error(), "frozen") {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func TestAnOutageIsSkippedFramesAndNeverNoSignal(t *testing.T) {
	outage := fault.Outages{Length: 3 * time.Second, Period: 30 * time.Second}
	for name, plan := range map[string]fault.Plan{"frozen": {Frozen: outage}, "stall": {Stall: outage}, "unplug": {Unplug: outage}} {
		t.Run(name, func(t *testing.T) {
			links(t, func(t *testing.T, parts Parts) {
				if parts.V4L2 && name == "stall" {
					return // there is no link to stall
				}
				parts.Faults = plan
				begin, end, _ := plan.Schedule(name, outage).Next()
				machine := awkward.New(scene(vga, button("Boot menu", 100, 100)), awkward.Habits{})
				parts.Raw = true
				devices, err := Attach(t.Context(), devicesOf(machine), parts)
				must(t, err)
				defer devices.Close()
				ctx, stop := context.WithDeadline(t.Context(), end.Add(3*time.Second))
				defer stop()
				var skipped atomic.Int64
				time.AfterFunc(time.Until(begin)+100*time.Millisecond, func() {
					machine.Show(scene(vga))
					devices.Video.Refresh()
				})
				_ = devices.Video.Stream(ctx, func(f *frame.Frame) {
					if time.Now().After(begin) && !f.Signal {
						t.Errorf("no signal, %v into the outage", time.Since(begin))
					}
					skipped.Add(int64(f.Skipped))
				})
				if got := int(skipped.Load()); got < frame.Missed(time.Second) {
					t.Errorf("%d frames count as skipped", got)
				}
			})
		})
	}
}
