package gadget

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/status"
)

const (
	gadgets     = "/sys/kernel/config/usb_gadget"
	controllers = "/sys/class/udc"
	config      = "configs/c.1"
	english     = "strings/0x409"
	storage     = "mass_storage.drive"
)

// tree is the gadget's folder in configfs. Its first error stops all later steps.
type tree struct {
	System
	dir string
	err error
}

func (t *tree) do(step func(path string) error, name string) {
	if t.err == nil {
		t.err = step(path.Join(t.dir, name))
	}
}

func (t *tree) mkdir(name string) { t.do(t.Mkdir, name) }

func (t *tree) set(name, value string) {
	t.do(func(path string) error { return t.WriteFile(path, []byte(value)) }, name)
}

func (t *tree) link(function string) {
	t.do(func(link string) error { return t.Symlink(path.Join(t.dir, "functions", function), link) }, config+"/"+function)
}

// tolerate forgets an error of that kind from the last step.
func (t *tree) tolerate(kind error, step func()) {
	if t.err == nil {
		if step(); errors.Is(t.err, kind) {
			t.err = nil
		}
	}
}

func findController(system System, wanted string) (string, error) {
	names, _ := system.ReadDir(controllers) // the folder is absent when there is none
	switch {
	case len(names) == 0:
		return "", errors.New("this computer has no USB device port; on a Raspberry Pi, add dtoverlay=dwc2,dr_mode=peripheral to config.txt")
	case wanted == "" && len(names) == 1:
		return names[0], nil
	case !slices.Contains(names, wanted):
		return "", status.Wrong.Errorf("choose the USB device port with ?udc=NAME, from %s", strings.Join(names, ", "))
	}
	return wanted, nil
}

// build describes the gadget and plugs it in. Without a medium it has only HID
// interfaces, since some firmware ignores a keyboard that has others.
func (g *Gadget) build() error {
	t := &tree{System: g.system, dir: g.dir}
	// Windows keeps descriptors by release number, so each set of functions has its own.
	release := 0x100
	t.mkdir(english)
	t.set(english+"/manufacturer", "Lootrig")
	t.set(english+"/product", "Keyboard and mouse")
	t.mkdir(config)
	t.set(config+"/bmAttributes", "0xc0") // self-powered
	for _, kind := range g.kinds {
		f := functions[kind]
		dir := "functions/" + f.name
		t.mkdir(dir)
		t.set(dir+"/subclass", strconv.Itoa(min(f.protocol, 1)))
		t.set(dir+"/protocol", strconv.Itoa(f.protocol))
		t.set(dir+"/report_length", strconv.Itoa(len(hid.Report{Kind: kind}.USB())))
		t.set(dir+"/report_desc", f.descriptor)
		// Firmware sets the lamps by SET_REPORT, which an OUT endpoint turns off. Old kernels always have one.
		t.tolerate(fs.ErrNotExist, func() { t.set(dir+"/no_out_endpoint", "1") })
		t.link(f.name)
		release |= 1 << kind
	}
	if m := g.medium; m != nil {
		dir := "functions/" + storage
		t.mkdir(dir)
		t.set(dir+"/stall", "0")
		t.set(dir+"/lun.0/ro", "1")
		t.set(dir+"/lun.0/removable", "1")
		if release |= 0x10; m.optical {
			t.set(dir+"/lun.0/cdrom", "1")
			release |= 0x20
		}
		t.set(dir+"/lun.0/file", m.path)
		t.link(storage)
	}
	t.set("idVendor", "0x1d6b") // the Linux Foundation's multifunction gadget
	t.set("idProduct", "0x0104")
	t.set("bcdUSB", "0x0200")
	t.set("bcdDevice", fmt.Sprintf("%#04x", release))
	if t.set("UDC", g.controller); errors.Is(t.err, syscall.EBUSY) {
		return fmt.Errorf("%w; another gadget has the USB device port", t.err)
	}
	return t.err
}

// dismantle unplugs the gadget and empties its folder, from whatever state it is in.
func (g *Gadget) dismantle() error {
	t := &tree{System: g.system, dir: g.dir}
	t.tolerate(syscall.ENODEV, func() { t.set("UDC", "\n") })
	remove := func(name string) { t.tolerate(fs.ErrNotExist, func() { t.do(t.Remove, name) }) }
	for _, name := range []string{functions[0].name, functions[1].name, functions[2].name, storage} {
		remove(config + "/" + name)
		remove("functions/" + name)
	}
	remove(config)
	remove(english)
	return t.err
}

// node is a function's device file, whose number the kernel hands out as it likes.
func (g *Gadget) node(f function) (string, error) {
	numbers, err := g.system.ReadFile(path.Join(g.dir, "functions", f.name, "dev"))
	_, minor, _ := strings.Cut(strings.TrimSpace(string(numbers)), ":")
	return "/dev/hidg" + minor, err
}

func (g *Gadget) state() string {
	state, _ := g.system.ReadFile(path.Join(controllers, g.controller, "state")) // unknown is not configured
	return strings.TrimSpace(string(state))
}
