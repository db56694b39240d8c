package jetkvm

import (
	"iter"
	"time"

	"github.com/pion/rtp"
	"github.com/pion/rtp/codecs"

	"github.com/lootrig/lootrig/frame/h264"
	"github.com/lootrig/lootrig/internal/rtc"
)

const (
	// resendLimit is how long a missing packet is waited for. It is asked for again every 100 ms.
	resendLimit = 250 * time.Millisecond
	// unitLimit is four times the largest picture that a JetKVM sends.
	unitLimit = 4 << 20
)

// assembler makes H.264 units of RTP packets, and gives none that depends on a lost one. Pion's
// own would hold each picture back until the next had begun. The zero value is ready.
type assembler struct {
	started bool
	next    uint16
	// early are the packets that have overtaken the next one.
	early map[uint16]arrival

	nals codecs.H264Packet
	unit []byte
	// size counts the fragments that are not yet in the unit too.
	size int
	// whole says that the unit began at a picture's start, and sound that no earlier picture is missing.
	whole, sound bool

	rtpTime uint32
	ticks   int64
}

type arrival struct {
	*rtp.Packet
	at time.Time
}

// push takes a packet, and yields each unit that is complete with it, and its time by the sender's clock.
func (a *assembler) push(packet *rtp.Packet, arrived time.Time) iter.Seq2[[]byte, time.Duration] {
	return func(yield func([]byte, time.Duration) bool) {
		if !a.started {
			// ticks stays clear of zero, which would mean no time stamp.
			*a = assembler{started: true, next: packet.SequenceNumber, early: map[uint16]arrival{}, rtpTime: packet.Timestamp, ticks: rtc.ClockRate << 24}
		}
		if int16(packet.SequenceNumber-a.next) < 0 {
			return
		}
		a.early[packet.SequenceNumber] = arrival{packet, arrived}
		for len(a.early) > 0 {
			due, here := a.early[a.next]
			if !here {
				if !a.skip(arrived) {
					return
				}
				continue
			}
			delete(a.early, a.next)
			a.next++
			if unit := a.add(due.Packet); unit != nil && !yield(unit, a.stamp(due.Timestamp)) {
				return
			}
		}
	}
}

// skip gives up the missing packets, if the one behind them has waited long enough.
func (a *assembler) skip(now time.Time) bool {
	behind := a.next
	for a.early[behind].Packet == nil {
		behind++
	}
	if now.Sub(a.early[behind].at) < resendLimit {
		return false
	}
	a.next = behind
	a.lose()
	return true
}

// beginsKeyFrame knows the packet with the stream's parameters, which comes first in a key frame.
func beginsKeyFrame(packet *rtp.Packet) bool {
	const sequenceParameters, aggregate = 7, 24
	return len(packet.Payload) > 0 && (packet.Payload[0]&0x1F == sequenceParameters || packet.Payload[0]&0x1F == aggregate)
}

// lose drops all until the next key frame.
func (a *assembler) lose() {
	a.nals, a.unit, a.size = codecs.H264Packet{}, nil, 0
	a.whole, a.sound = false, false
}

func (a *assembler) add(packet *rtp.Packet) (unit []byte) {
	if len(packet.Payload) == 0 {
		return nil // padding
	}
	if !a.whole && beginsKeyFrame(packet) {
		a.lose()
		a.whole = true
	}
	nals, err := a.nals.Unmarshal(packet.Payload)
	a.unit = append(a.unit, nals...)
	a.size += len(packet.Payload)
	if err != nil || a.size > unitLimit {
		a.lose()
	}
	if !packet.Marker || a.whole && !h264.HasPicture(a.unit) {
		return nil
	}
	a.sound = a.whole && (a.sound || h264.IsKey(a.unit))
	if a.sound {
		unit = a.unit
	}
	a.unit, a.size, a.whole = nil, 0, true
	return unit
}

func (a *assembler) stamp(rtpTime uint32) time.Duration {
	a.ticks += int64(int32(rtpTime - a.rtpTime))
	a.rtpTime = rtpTime
	return time.Duration(a.ticks/rtc.ClockRate)*time.Second + time.Duration(a.ticks%rtc.ClockRate)*time.Second/rtc.ClockRate
}
