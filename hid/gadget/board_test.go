package gadget_test

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/lootrig/lootrig/hid/gadget"
)

// board simulates configfs and f_hid, with a machine on the other end of the cable.
type board struct {
	mu    sync.Mutex
	files map[string]string
	links map[string]bool
	// buffered is a controller that takes one report into a buffer of its own.
	buffered bool
	ports    []*port
	plugs    int
	// lamps has the machine's reports to the keyboard, and nil for a reset of the bus.
	lamps chan []byte

	// host is nil while the machine is off.
	host      *host
	suspended bool
}

// host is firmware or an operating system.
type host struct {
	// boot reads only boot interfaces, and only 8 bytes from a keyboard.
	boot bool
	// picky ignores a device that has anything but HID interfaces.
	picky bool
	// deaf has stopped reading, without a reset.
	deaf bool
	got  []string
}

const dir = "/sys/kernel/config/usb_gadget/lootrig-udc0"

func newBoard(h *host) *board {
	return &board{files: map[string]string{}, links: map[string]bool{}, host: h, lamps: make(chan []byte, 2)}
}

func (b *board) do(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	for _, p := range b.ports {
		p.collect()
	}
}

func (b *board) state() string {
	switch {
	case b.host == nil || b.files[dir+"/UDC"] == "":
		return "not attached"
	case b.host.picky && slices.ContainsFunc(slices.Collect(maps.Keys(b.links)), func(link string) bool { return !strings.HasPrefix(path.Base(link), "hid.") }):
		return "addressed"
	case b.suspended:
		return "suspended"
	}
	return "configured"
}

func (b *board) ReadFile(name string) (data []byte, err error) {
	b.do(func() {
		if data = []byte(b.state() + "\n"); path.Base(name) == "dev" {
			data = fmt.Appendf(nil, "240:%s\n", path.Dir(name)) // OpenPort finds the function by it
		}
	})
	return data, nil
}

func (b *board) WriteFile(name string, data []byte) (err error) {
	b.do(func() {
		value := strings.TrimSuffix(string(data), "\n")
		switch udc := name == dir+"/UDC"; {
		case udc && value == "" && b.files[name] == "":
			err = syscall.ENODEV
		case b.links[dir+"/configs/c.1/"+path.Base(path.Dir(name))]:
			err = syscall.EBUSY
		case udc:
			b.files[name], b.ports = value, nil
			b.plugs += min(len(value), 1)
		default:
			b.files[name] = value
		}
	})
	return err
}

func (b *board) Remove(name string) (err error) {
	b.do(func() {
		if b.files[dir+"/UDC"] != "" {
			err = syscall.EBUSY
		}
		delete(b.links, name)
		maps.DeleteFunc(b.files, func(file, _ string) bool { return strings.HasPrefix(file, name+"/") })
	})
	return err
}

func (b *board) Symlink(_, name string) error {
	b.do(func() { b.links[name] = true })
	return nil
}

func (*board) ReadDir(string) ([]string, error) { return []string{"udc0"}, nil }
func (*board) Mkdir(string) error               { return nil }
func (*board) Lock(string) (io.Closer, error)   { return io.NopCloser(nil), nil }

func (b *board) OpenPort(name string) (gadget.Port, error) {
	p := &port{board: b, function: strings.TrimPrefix(name, "/dev/hidg"), closed: make(chan struct{})}
	b.do(func() { b.ports = append(b.ports, p) })
	return p, nil
}

// port keeps what is queued until a host reads it, however late that is.
type port struct {
	*board
	function string
	queue    [][]byte
	closed   chan struct{}
}

func (p *port) collect() {
	if p.state() != "configured" || p.host.deaf {
		return
	}
	attribute := func(name string) string { return p.files[p.function+"/"+name] }
	if p.host.boot && (attribute("subclass") != "1" || attribute("protocol") == "1" && attribute("report_length") != "8") {
		return
	}
	for _, report := range p.queue {
		p.host.got = append(p.host.got, fmt.Sprintf("%s %x", attribute("protocol"), report))
	}
	p.queue = nil
}

func (p *port) free() bool { return len(p.queue) == 0 || p.buffered && len(p.queue) == 1 }

func (p *port) Queue(report []byte) (err error) {
	p.do(func() {
		switch {
		case p.host == nil:
			err = syscall.ESHUTDOWN
		case !p.free():
			err = syscall.EAGAIN
		default:
			p.queue = append(p.queue, report)
		}
	})
	return err
}

func (p *port) Drain(limit time.Duration) (free bool) {
	for end := time.Now().Add(limit); ; time.Sleep(time.Millisecond) {
		if p.do(func() { free = p.free() }); free || time.Now().After(end) {
			return free
		}
	}
}

func (p *port) Read(report []byte) (int, error) {
	select {
	case lamps := <-p.lamps:
		if lamps == nil {
			return 0, syscall.ENOMEM
		}
		return copy(report, lamps), nil
	case <-p.closed:
		return 0, fs.ErrClosed
	}
}

func (p *port) Close() error {
	close(p.closed)
	return nil
}
