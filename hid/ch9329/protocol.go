package ch9329

import (
	"encoding/binary"
	"fmt"

	"github.com/lootrig/lootrig/hid"
)

// A packet is 57 AB, an address, a command, a length, data and a sum (WCH's
// CH9329 serial protocol V1.0).
const (
	headerSize = 5
	maxData    = 64

	commandInfo     = 0x01
	commandKeyboard = 0x02
	commandAbsolute = 0x04
	commandRelative = 0x05
	commandReset    = 0x0F

	replyGood    = 0x80
	replyRefused = 0xC0

	infoSize = 8
)

type packet struct {
	command byte
	data    []byte
}

func (p packet) bytes() []byte {
	raw := append([]byte{0x57, 0xAB, 0x00, p.command, byte(len(p.data))}, p.data...)
	return append(raw, sum(raw))
}

func (p packet) refused() bool { return p.command&replyRefused == replyRefused }

func sum(raw []byte) (total byte) {
	for _, b := range raw {
		total += b
	}
	return total
}

// cutPacket finds the first whole packet with a right sum. It looks past one
// that is unfinished, whose length may be a corrupt byte.
func cutPacket(raw []byte) (p packet, rest []byte, found bool) {
	for at := range len(raw) - headerSize {
		candidate := raw[at:]
		end := headerSize + int(candidate[4])
		if candidate[0] == 0x57 && candidate[1] == 0xAB && end <= headerSize+maxData && end < len(candidate) && candidate[end] == sum(candidate[:end]) {
			return packet{candidate[3], candidate[headerSize:end]}, candidate[end+1:], true
		}
	}
	return packet{}, raw[max(0, len(raw)-headerSize-maxData):], false
}

func encode(report hid.Report) packet {
	switch report.Kind {
	case hid.AbsolutePointer:
		data := []byte{0x02, byte(report.Buttons)}
		data = binary.LittleEndian.AppendUint16(data, toGrid(report.X))
		data = binary.LittleEndian.AppendUint16(data, toGrid(report.Y))
		return packet{commandAbsolute, append(data, byte(report.Wheel))}
	case hid.RelativePointer:
		return packet{commandRelative, []byte{0x01, byte(report.Buttons), byte(report.X), byte(report.Y), byte(report.Wheel)}}
	}
	return packet{commandKeyboard, report.Boot()}
}

// toGrid scales to the chip's 4096 positions, less 0, which Windows may ignore.
func toGrid(position int16) uint16 {
	const grid = 4096
	return uint16(min(max((int(position)*grid+hid.AbsoluteRange/2)/hid.AbsoluteRange, 1), grid-1))
}

// refusal is the status byte of a command that the chip did not carry out.
type refusal byte

const notExecuted refusal = 0xE6

var refusals = map[refusal]string{
	0xE1: "a byte was missing", 0xE2: "the header was wrong", 0xE3: "the command is unknown",
	0xE4: "the checksum was wrong", 0xE5: "a parameter was wrong", notExecuted: "it could not be carried out",
}

func (r refusal) Error() string {
	return fmt.Sprintf("the chip refused a report with status %02X: %s", byte(r), refusals[r])
}

// Is counts a sound report that could not be carried out as the machine's doing.
func (r refusal) Is(target error) bool { return r == notExecuted && target == hid.ErrOffline }
