package harness

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Firmware is what a virtual machine boots.
type Firmware int

// The kinds of firmware. Both offer their menu for five seconds.
const (
	OVMF Firmware = iota
	SeaBIOS
)

const (
	ovmfCode = "/usr/share/OVMF/OVMF_CODE_4M.fd"
	ovmfVars = "/usr/share/OVMF/OVMF_VARS_4M.fd"
)

// VM is a QEMU machine with no disk and an empty CD drive.
type VM struct {
	*Process
	// Address is the VNC server's host:port.
	Address string
	// URL, QMP and Console are for a node's link, power or media, and console.
	URL, QMP, Console string
	dir               string
}

// StartQEMU boots a machine. With "-S" among the arguments it stays off until Power.On.
func StartQEMU(t testing.TB, firmware Firmware, args ...string) *VM {
	t.Helper()
	vm := &VM{Address: FreeAddress(t), dir: socketDir(t)}
	vm.URL, vm.QMP, vm.Console = "vnc://"+vm.Address, "qmp://"+vm.dir+"/qmp", "unix://"+vm.dir+"/serial"
	machine := []string{
		"-accel", "tcg", "-machine", "q35", "-m", "256", "-nic", "none", "-vga", "std", "-monitor", "none",
		"-boot", "menu=on,splash-time=5000", "-no-shutdown",
		"-vnc", VNCDisplay(vm.Address),
		"-qmp", "unix:qmp,server=on,wait=off",
		"-chardev", "socket,id=serial,path=serial,server=on,wait=off,logfile=serial.log", "-serial", "chardev:serial",
		"-debugcon", "file:debug.log", "-global", "isa-debugcon.iobase=0x402",
	}
	if firmware == OVMF {
		if _, err := os.Stat(ovmfCode); err != nil {
			t.Fatalf("%s is missing: apt-get install ovmf", ovmfCode)
		}
		machine = append(machine,
			"-drive", "if=pflash,format=raw,readonly=on,file="+ovmfCode,
			"-drive", "if=pflash,format=raw,file="+Write(t, filepath.Join(vm.dir, "vars.fd"), Read(ovmfVars)))
	}
	cmd := exec.Command("qemu-system-x86_64", append(machine, args...)...)
	cmd.Dir = vm.dir
	vm.Process = Start(t, cmd)
	vm.Await("its VNC port opened", func() bool { return accepts(vm.Address) })
	return vm
}

// Log is what the firmware has written to its serial and debug ports: a witness
// that owes nothing to the picture.
func (vm *VM) Log() string {
	return Read(filepath.Join(vm.dir, "serial.log")) + Read(filepath.Join(vm.dir, "debug.log"))
}

// AwaitLog waits until the firmware has written text.
func (vm *VM) AwaitLog(text string) {
	vm.t.Helper()
	vm.Await("the firmware wrote "+text, func() bool { return strings.Contains(vm.Log(), text) })
}

// socketDir is a folder whose path is short enough for a Unix socket, as t.TempDir's may not be.
func socketDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "loot")
	Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func accepts(address string) bool {
	conn, err := net.Dial("tcp", address)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// VNCDisplay gives a host:port as QEMU's -vnc takes it.
func VNCDisplay(address string) string {
	host, port, _ := net.SplitHostPort(address)
	number, _ := strconv.Atoi(port)
	return host + ":" + strconv.Itoa(number-5900)
}
