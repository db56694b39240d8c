package simrig

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/hwsim/fpga"
	"github.com/lootrig/lootrig/internal/suggest"
)

// Kit is the parts that a Stand puts in front of each machine.
type Kit struct {
	Pod, PiKVM, Comet, NanoKVM, JetKVM, Dongle, CH9329 bool

	Faults fault.Plan
	// Size makes the grabber a dongle that scales every video mode to it.
	Size image.Point
	// Serial puts the pod's link on a serial line.
	Serial bool
	// Correlator is the engine of the pod's FPGA, if it has one.
	Correlator string
}

// Choose sets the parts from their names; with none, a dongle and a CH9329. It
// refuses settings that those parts would ignore.
func (k *Kit) Choose(names []string) error {
	parts := map[string]*bool{"pod": &k.Pod, "pikvm": &k.PiKVM, "comet": &k.Comet, "nanokvm": &k.NanoKVM, "jetkvm": &k.JetKVM, "dongle": &k.Dongle, "ch9329": &k.CH9329}
	if len(names) == 0 {
		names = []string{"dongle", "ch9329"}
	}
	for _, name := range names {
		part := parts[strings.ToLower(name)]
		if part == nil {
			known := slices.Sorted(maps.Keys(parts))
			return fmt.Errorf("no part is called %q%s; the parts are %s, and a command follows --", name, suggest.Hint(name, known), strings.Join(known, ", "))
		}
		*part = true
	}
	faults, scales := k.Faults, k.Size != image.Point{}
	ofVideo := faults.Quality != 0 || faults.Lag != 0 || faults.Squeezes != 0 || faults.DroppedFrames != 0 || faults.NoSignal != fault.Outages{}
	switch {
	case (k.Pod || k.PiKVM || k.Comet || k.NanoKVM || k.JetKVM) && len(names) > 1:
		return errors.New("a pod or a KVM carries both video and input, so it goes with no other part")
	case (k.Serial || k.Correlator != "") && !k.Pod:
		return errors.New("--serial and --correlator are for a pod")
	case k.Correlator != "" && !slices.Contains(fpga.Engines, k.Correlator):
		return fmt.Errorf("--correlator %s: expected %s", k.Correlator, strings.Join(fpga.Engines, " or "))
	case scales && !k.Dongle && !k.Pod:
		return errors.New("--size is that of a dongle, alone or on a pod")
	case faults.Quality != 0 && k.JetKVM:
		return errors.New("compression is that of JPEG, and a JetKVM sends H.264")
	case ofVideo && k.CH9329 && !k.Dongle:
		return errors.New("faults of the video need a dongle, a pod or a KVM")
	}
	return nil
}
