package jetkvm

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/pion/rtp"
	"github.com/pion/rtp/codecs"

	"github.com/lootrig/lootrig/internal/rtc"
)

func TestNoPictureIsGivenThatDependsOnALostPacket(t *testing.T) {
	const pictures, keyEvery, fps = 200, 20, 50
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		sender := rtp.NewPacketizerWithOptions(100, &codecs.H264Payloader{}, rtp.NewFixedSequencer(65500), rtc.ClockRate, rtp.WithTimestamp(1<<32-9000))
		var arrivals []arrival
		var want [][]byte
		var wantAt []time.Duration
		sound := true
		for i := range pictures {
			unit := []byte("\x00\x00\x00\x01\x41")
			if i%keyEvery == 0 {
				unit, sound = []byte("\x00\x00\x00\x01\x67s\x00\x00\x00\x01\x68p\x00\x00\x00\x01\x65"), true
			}
			unit = append(unit, bytes.Repeat([]byte{byte(i + 2)}, 1+random.IntN(300))...)
			sent := time.Duration(i) * time.Second / fps
			for _, packet := range sender.Packetize(unit, rtc.ClockRate/fps) {
				switch luck := random.IntN(100); {
				case i == 0 || i > pictures-2*keyEvery || luck > 5:
					arrivals = append(arrivals, arrival{packet, time.Time{}.Add(sent)})
				case luck == 0:
					sound = false
				default: // it is sent again, once or twice
					arrivals = append(arrivals, slices.Repeat([]arrival{{packet, time.Time{}.Add(sent + 100*time.Millisecond)}}, 1+luck%2)...)
				}
			}
			if sound {
				want, wantAt = append(want, unit), append(wantAt, sent)
			}
		}
		slices.SortStableFunc(arrivals, func(a, b arrival) int { return a.at.Compare(b.at) })

		var units assembler
		var got [][]byte
		var stamps []time.Duration
		for _, next := range arrivals {
			for unit, stamp := range units.push(next.Packet, next.at) {
				got, stamps = append(got, unit), append(stamps, stamp)
			}
		}
		if !slices.EqualFunc(got, want, bytes.Equal) {
			t.Fatalf("seed %d: got %d pictures, want %d others", seed, len(got), len(want))
		}
		if !slices.EqualFunc(stamps, wantAt, func(stamp, sent time.Duration) bool { return stamp-stamps[0] == sent }) {
			t.Fatalf("seed %d: the pictures' times are %v", seed, stamps)
		}
	}
}

func FuzzAssembler(f *testing.F) {
	f.Add([]byte("\x80\xe6\x00\x01\x00\x00\x00\x01\x00\x00\x00\x01\x78\x00\x02\x67s|\x80\xe6\x00\x03\x00\x00\x00\x01\x00\x00\x00\x01\x7c\x85x"))
	f.Fuzz(func(t *testing.T, packets []byte) {
		var units assembler
		for i, data := range bytes.Split(packets, []byte("|")) {
			if packet := new(rtp.Packet); packet.Unmarshal(data) == nil {
				for unit := range units.push(packet, time.Unix(int64(i), 0)) {
					if !bytes.HasPrefix(unit, []byte{0, 0, 0, 1}) {
						t.Errorf("%x has no start code", unit)
					}
				}
			}
		}
	})
}
