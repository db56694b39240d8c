// Package chip simulates a CH9329 behind its serial line, from WCH's serial
// protocol V1.0. It shares no code with the driver.
package chip

import (
	"context"
	"encoding/binary"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/fault"
)

// Options describe a chip. The zero value is one from the factory, on a sound line.
type Options struct {
	// Baud sets the bytes' time on the wire; zero is 9600.
	Baud   int
	Faults fault.Plan
	// AcceptsOffline answers "done" to reports that no machine takes. The data
	// sheet does not say whether the chip does that or answers "failed".
	AcceptsOffline bool
	// Lamps are those of the machine, if it has any.
	Lamps func(context.Context, func(hid.LEDs)) error
}

// Chip is plugged into a machine until Close.
type Chip struct {
	options Options
	port    *fault.Port
	leds    atomic.Uint32
	stop    context.CancelFunc
	running sync.WaitGroup

	stall, unplug fault.Schedule
	// outgoing is the host's output buffer, one write at a time.
	outgoing chan written
	// flushes counts the times that the host emptied that buffer.
	flushes atomic.Int64
	line    atomic.Pointer[Line]
	// refused is set while the machine refuses reports.
	refused bool
	// wedged is set from Wedge until the command to reset.
	wedged atomic.Bool
}

type written struct {
	data    []byte
	flushes int64
}

// New plugs a chip into a machine.
func New(machine hid.Device, options Options) *Chip {
	if options.Baud == 0 {
		options.Baud = 9600
	}
	ctx, stop := context.WithCancel(context.Background())
	faults := options.Faults
	c := &Chip{
		options: options, port: faults.Port(machine), stop: stop, outgoing: make(chan written, 256),
		stall: faults.Schedule("stall", faults.Stall), unplug: faults.Schedule("unplug", faults.Unplug),
	}
	if options.Lamps != nil {
		c.running.Go(func() { _ = options.Lamps(ctx, func(leds hid.LEDs) { c.leds.Store(uint32(leds)) }) })
	}
	c.running.Go(func() { c.unplug.Follow(ctx.Done(), c.plugging) })
	c.running.Go(func() { c.run(ctx) })
	return c
}

// Close unplugs the chip from the machine and from the host.
func (c *Chip) Close() error {
	c.stop()
	c.running.Wait()
	c.hangUp()
	return c.port.Close()
}

// The statuses.
const (
	done          = 0x00
	byteTimeout   = 0xE1
	badHeader     = 0xE2
	badCommand    = 0xE3
	badChecksum   = 0xE4
	badParameter  = 0xE5
	notCarriedOut = 0xE6
)

const packetGap = 3 * time.Millisecond

func (c *Chip) run(ctx context.Context) {
	down, up := c.options.Faults.Noise("to chip"), c.options.Faults.Noise("from chip")
	transmit := func(data []byte) bool {
		return fault.Sleep(ctx.Done(), time.Duration(len(data))*10*time.Second/time.Duration(c.options.Baud))
	}
	for {
		var write written
		select {
		case <-ctx.Done():
			return
		case write = <-c.outgoing:
		}
		if !c.stall.Wait(ctx.Done()) || write.flushes != c.flushes.Load() {
			continue
		}
		// A write ends in a gap, so a packet that it leaves unfinished times out.
		for data := down.Apply(write.data); len(data) > 0; {
			size := len(data)
			if size > 4 && data[0] == 0x57 && data[1] == 0xAB {
				size = min(size, 6+int(data[4]))
			}
			if !transmit(data[:size]) || c.unplug.Active() {
				break
			}
			if reply := c.answer(ctx, data[:size]); transmit(reply) {
				c.line.Load().receive(up.Apply(reply))
			}
			data = data[size:]
		}
	}
}

func checksum(data []byte) byte {
	total := 0
	for _, b := range data {
		total += int(b)
	}
	return byte(total % 256)
}

func reply(command byte, data ...byte) []byte {
	packet := append([]byte{0x57, 0xAB, 0x00, command, byte(len(data))}, data...)
	return append(packet, checksum(packet))
}

func (c *Chip) answer(ctx context.Context, packet []byte) []byte {
	if len(packet) < 6 {
		return nil
	}
	address, command, data := packet[2], packet[3], packet[5:len(packet)-1]
	var status byte
	switch {
	case packet[0] != 0x57 || packet[1] != 0xAB:
		status = badHeader
	case len(data) != int(packet[4]):
		fault.Sleep(ctx.Done(), packetGap)
		status = byteTimeout
	case checksum(packet[:len(packet)-1]) != packet[len(packet)-1]:
		status = badChecksum
	case command == 0x0F:
		c.wedged.Store(false)
		_ = c.port.Send(ctx, hid.Report{}) // a machine releases the keys of a keyboard that leaves
	case c.wedged.Load():
		return nil
	case command == 0x01:
		return reply(0x81, 0x30, c.enumerated(ctx), byte(c.leds.Load()), 0, 0, 0, 0, 0)
	default:
		status = c.execute(ctx, command, data)
	}
	switch {
	case address == 0xFF: // a broadcast
		return nil
	case status != done:
		return reply(command|0xC0, status)
	}
	return reply(command|0x80, done)
}

func (c *Chip) enumerated(ctx context.Context) byte {
	if c.refused {
		c.refused = errors.Is(c.port.Send(ctx, hid.Report{}), hid.ErrOffline)
	}
	if c.refused || !c.port.Online() {
		return 0
	}
	return 1
}

func (c *Chip) execute(ctx context.Context, command byte, data []byte) (status byte) {
	size, known := map[byte]int{0x02: 8, 0x04: 7, 0x05: 5}[command]
	var report hid.Report
	switch {
	case !known:
		return badCommand
	case len(data) != size:
		return badParameter
	case command == 0x02:
		report.Modifiers = hid.Modifiers(data[0])
		for i, usage := range data[2:] {
			report.Keys[i] = hid.Key(usage)
		}
	case command == 0x04 && data[0] == 0x02:
		x, y := binary.LittleEndian.Uint16(data[2:]), binary.LittleEndian.Uint16(data[4:])
		if max(x, y) > 4095 {
			return badParameter
		}
		const step = hid.AbsoluteRange / 4096
		report = hid.Report{Kind: hid.AbsolutePointer, Buttons: hid.Buttons(data[1] & 7), X: int16(x * step), Y: int16(y * step), Wheel: int8(data[6])}
	case command == 0x05 && data[0] == 0x01:
		report = hid.Report{Kind: hid.RelativePointer, Buttons: hid.Buttons(data[1] & 7), X: int16(int8(data[2])), Y: int16(int8(data[3])), Wheel: int8(data[4])}
	default:
		return done // real chips accept and ignore a pointer packet with a wrong first byte
	}
	// The chip cannot know that a machine ignores a kind of report.
	err := c.port.Send(ctx, report)
	c.refused = err != nil && !errors.Is(err, hid.ErrUnsupported)
	if c.refused && !c.options.AcceptsOffline {
		return notCarriedOut
	}
	return done
}

// Wedge makes the chip ignore every command but a reset, as users report of some after their machine has rebooted.
func (c *Chip) Wedge() { c.wedged.Store(true) }

// RTS reports whether the host asserts that wire, which on an Openterface restores the factory's settings.
func (c *Chip) RTS() bool { return c.line.Load().rts.Load() }

// Baud is the speed that the chip is set to.
func (c *Chip) Baud() int { return c.options.Baud }
