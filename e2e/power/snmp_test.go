//go:build e2e

package power_test

import (
	"path/filepath"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

const apcOutlets = ".1.3.6.1.4.1.318.1.1.12.3.3.1.1.4"

func TestSNMP(t *testing.T) {
	dir, address := t.TempDir(), freeUDPAddress(t)
	harness.Write(t, filepath.Join(dir, "agent.conf"), `rwcommunity sesame 127.0.0.1
rocommunity hunter22 127.0.0.1
createUser lab SHA open-sesame AES open-sesame
rwuser lab priv
override -rw `+apcOutlets+`.3 integer 2
override -rw `+apcOutlets+`.4 integer 2
`)
	t.Setenv("SNMP_PERSISTENT_DIR", filepath.Join(dir, "state"))
	t.Setenv("MIBS", "")
	harness.Start(t, command(dir, "/usr/sbin/snmpd", "-f", "-Le", "-C", "-I", "-smux", "-c", "agent.conf", "udp:"+address)).AwaitOutput("NET-SNMP version")

	outlets := `Exec("sh", "snmpget -v2c -c sesame -Oqv ` + address + " " + apcOutlets + ".3 " + apcOutlets + `.4 | xargs >>log")`
	for _, url := range []string{
		":sesame@" + address + "?model=apc&outlet=3",
		":sesame@" + address + "?version=1&on=1&off=2&oid=" + apcOutlets + ".3",
		"lab:open-sesame@" + address + "?model=apc&outlet=3",
	} {
		start(t, dir, `power: "snmp://`+url+`"`, "Power.On()\n"+outlets+"\nPower.Off()\n"+outlets).Wait().Expect(t, 0)
	}
	if log := harness.Read(filepath.Join(dir, "log")); log != "1 2\n2 2\n1 2\n2 2\n1 2\n2 2\n" {
		t.Errorf("snmpget saw %q", log)
	}
	refuses(t, dir, `power: "snmp://:sesame@`+address+`?model=apc&outlet=5"`, 2, "check the model and the outlet")
	refuses(t, dir, `power: "snmp://:sesame@`+address+`?model=apc"`, 2, "name the outlet")
	refuses(t, dir, `power: "snmp://:hunter22@`+address+`?model=apc&outlet=3"`, 3, "may write")
}
