//go:build e2e

package power_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

const lanConf = `name "bmc"
set_working_mc 0x20
startlan 1
  addr %s
  priv_limit admin
  allowed_auths_admin md5
  guid 0123456789abcdef0123456789abcdef
endlan
chassis_control "sh ./chassis"
user 2 true "admin" "sesame" admin 10 md5
sol "tcp:127.0.0.1:%s" 115200
`

// chassis is called as "get power" and as "set power 1", and logs the second kind.
const chassis = `
[ "$1" = get ] && { echo "$2:$(cat power)"; exit; }
echo "$2 $3" >>log
[ "$2" != power ] || echo "$3" >power`

// ipmiSim returns a controller's address, and what starts it.
func ipmiSim(t *testing.T, dir string) (address string, serve func() *harness.Process) {
	address = freeUDPAddress(t)
	for name, text := range map[string]string{
		"lan.conf": fmt.Sprintf(lanConf, strings.Replace(address, ":", " ", 1), serialPort(t, dir)),
		"commands": "mc_setbmc 0x20\nmc_add 0x20 0 no-device-sdrs 0x23 9 8 0x9f 0x1291 0xf02\nmc_enable 0x20\n",
		"chassis":  chassis, "power": "0",
	} {
		harness.Write(t, filepath.Join(dir, name), text)
	}
	return address, func() *harness.Process {
		server := harness.Start(t, command(dir, "ipmi_sim", "-n", "-c", "lan.conf", "-f", "commands", "-s", dir))
		awaitBound(t, server, address)
		return server
	}
}

func TestIPMIPower(t *testing.T) {
	dir := t.TempDir()
	address, serve := ipmiSim(t, dir)
	serve()
	refuses(t, dir, `power: "ipmi://admin:hunter22@`+address+`"`, 2, "refused the user or the password")
	refuses(t, dir, `power: "ipmi://nobody:hunter22@`+address+`"`, 2, "refused the user or the password")
	start(t, dir, `power: "ipmi://admin:sesame@`+address+`"`, "Power.Off(); Power.Reset(); Power.On(); Power.On(); Power.Reset(); Power.Shutdown(); Power.Off()").Wait().Expect(t, 0)
	if log := harness.Read(filepath.Join(dir, "log")); log != "power 1\nreset 1\nshutdown 1\npower 0\n" {
		t.Errorf("the chassis was told %q", log)
	}
}

func TestSerialOverLANOutlastsARestartOfTheController(t *testing.T) {
	dir := t.TempDir()
	address, serve := ipmiSim(t, dir)
	server := serve()
	survives(t, dir, `"ipmi+sol://admin:sesame@`+address+`"`, func() {
		server.Stop()
		serve()
	})
}
