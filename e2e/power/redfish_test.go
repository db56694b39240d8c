//go:build e2e

package power_test

import (
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/hwsim/bmc"
	"github.com/lootrig/lootrig/link/linktest"
)

const sushyClient = `
import sys, sushy
root = sushy.Sushy(sys.argv[1] + "/redfish/v1", auth=sushy.auth.BasicAuth("admin", "sesame"))
system = root.get_system()
system.reset_system(sushy.ResetType.FORCE_OFF)
system.refresh()
assert system.power_state == sushy.PowerState.OFF
drive = system.managers[0].virtual_media.get_members()[0]
assert sushy.VirtualMediaType.CD in drive.media_types
drive.insert_media("http://images.example/os.iso")
drive.eject_media()
`

// Debian's sushy looks for drives only under the manager, where the older controller has them.
func TestSushyAcceptsTheSimulatedController(t *testing.T) {
	machine := &linktest.Machine{}
	server := httptest.NewServer(bmc.New(machine, machine, bmc.Options{User: "admin", Password: "sesame", Older: true}))
	defer server.Close()
	harness.Start(t, command("", "/usr/bin/python3", "-c", sushyClient, server.URL)).Wait().Expect(t, 0)
	if want := []string{"off", "http://images.example/os.iso", "eject"}; !slices.Equal(machine.Operations(), want) {
		t.Errorf("the machine was told %q", machine.Operations())
	}
}
