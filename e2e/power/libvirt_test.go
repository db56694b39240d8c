//go:build e2e

package power_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

// The firmware writes to its serial port whatever it shows.
const domainXML = `<domain type="qemu">
  <name>lab pc</name>
  <memory unit="MiB">64</memory>
  <os><type arch="x86_64" machine="q35">hvm</type><bios useserial="yes"/></os>
  <devices>
    <disk type="file" device="cdrom"><target dev="sda" bus="sata"/><boot order="1"/><serial>cd</serial></disk>
    <serial type="pty"/>
    <controller type="usb" model="none"/><memballoon model="none"/>
  </devices>
</domain>`

// sessionDaemon starts a libvirtd that keeps all of its files in dir, and returns its URI. Root's would use the system's.
func sessionDaemon(t *testing.T) (dir, uri string) {
	dir = harness.ShortDir(t)
	harness.Write(t, filepath.Join(dir, "libvirt/qemu.conf"), `stdio_handler = "file"`+"\n")
	cmd := command(dir, "/usr/sbin/libvirtd")
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "XDG_CONFIG_HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "XDG_CACHE_HOME=" + dir}
	socket := filepath.Join(dir, "libvirt/libvirt-sock")
	harness.Start(t, harness.Unprivileged(t, cmd)).Await("it listens", func() bool {
		conn, err := net.Dial("unix", socket)
		return err == nil && conn.Close() == nil
	})
	return dir, "qemu+unix:///session?socket=" + socket
}

func TestLibvirt(t *testing.T) {
	dir, uri := sessionDaemon(t)
	t.Setenv("LIBVIRT_DEFAULT_URI", uri)
	harness.Write(t, filepath.Join(dir, "pc.xml"), domainXML)
	// The firmware gives code 3 for an empty drive, and code 5 for a disc that does not boot.
	harness.Write(t, filepath.Join(dir, "disc.iso"), strings.Repeat("\x00", 1<<20))
	harness.Start(t, command(dir, "virsh", "define", "pc.xml")).Wait().Expect(t, 0)
	t.Cleanup(func() { _ = command(dir, "virsh", "destroy", "lab pc").Run() }) // it may be off

	url := `"libvirt:///lab%20pc?connect=` + uri + `"`
	refuses(t, dir, `power: "libvirt://absent?connect=`+uri+`"`, 2, "no domain")
	const note = `Exec("sh", "echo $(virsh domstate 'lab pc') $(virsh -q domblklist 'lab pc') >>log")`
	start(t, dir, "power: "+url+", media: "+url, `
		Power.Off(); Power.Reset(); `+note+`
		Power.On(); `+note+`
		// SeaBIOS does not recover from a reset in its first milliseconds, so this machine is started afresh.
		Exec("sh", "virsh destroy 'lab pc'; virsh start --paused 'lab pc'")`).Wait().Expect(t, 0)
	start(t, dir, "power: "+url+", media: "+url+`, console: [virsh, console, "lab pc"]`, `
		// QEMU drops its output until it has noticed virsh, for which it looks once a second.
		Time.Sleep(1500ms)
		heard := false
		tries := 0
		while not heard and tries < 10 do
			tries += 1
			Power.Off(); Power.On()
			try Console.Wait("SeaBIOS", 10s); heard = true catch Print("not yet") endtry
		endwhile
		Console.Wait("Could not read from CDROM (code 0003)", 2m)
		Power.Off(); `+note+`
		Media.Insert("disc"); Power.On()
		Console.Wait("Could not read from CDROM (code 0005)", 2m)
		`+note+`
		Media.Eject(); Power.Reset()
		Console.Wait("Could not read from CDROM (code 0003)", 2m)
		`+note).Wait().Expect(t, 0)
	if log := harness.Read(filepath.Join(dir, "log")); log != "shut off sda -\nrunning sda -\npaused sda -\nrunning sda "+dir+"/disc.iso\nrunning sda -\n" {
		t.Errorf("virsh saw %q", log)
	}
}
