// Package h264 decodes a live H.264 stream through ffmpeg. A unit is the NAL units
// of one picture, each behind a start code, as in the standard's Annex B.
package h264

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/ffmpeg"
)

// The types of NAL unit, from the standard's table 7-1.
const slice, keySlice, sequenceParameters = 1, 5, 7

// find returns the first NAL unit of a type, or nil.
func find(unit []byte, kind byte) []byte {
	for nal := range bytes.SplitSeq(unit, []byte{0, 0, 1}) {
		if len(nal) > 0 && nal[0]&0x1F == kind {
			return bytes.TrimRight(nal, "\x00")
		}
	}
	return nil
}

// IsKey reports whether a unit's picture depends on no earlier one.
func IsKey(unit []byte) bool { return find(unit, keySlice) != nil }

// HasPicture reports whether a unit has more than parameters.
func HasPicture(unit []byte) bool { return IsKey(unit) || find(unit, slice) != nil }

// Change is how far a picture differs from the one before it.
type Change int

// A Large change is one of the luma by a clear step, in over half a percent of the picture.
// An encoder with a low bit rate sends such a picture coarsely at first.
const (
	Same Change = iota
	Small
	Large
)

// clearStep is more than compression adds to a level.
const clearStep = 48

// Decoder takes a stream whose pictures come in the order that they are shown in, and
// are BT.601. The zero value is ready.
type Decoder struct {
	ffmpeg *ffmpeg.Filter
	// parameters are those that ffmpeg started with. It would scale the pictures of others to their size.
	parameters []byte
	packet     []byte
	count      uint64

	picture *image.YCbCr
	limited bool
	// raw is ffmpeg's latest picture, and before the one that came before it, if any.
	raw, before []byte
}

// Decode returns a unit's picture, which lasts until the next call, and how it differs from the last.
// The first unit must be a key frame, and so must the one after an error or a unit that was left out.
func (d *Decoder) Decode(unit []byte) (picture *image.YCbCr, change Change, err error) {
	d.packet = d.packet[:0]
	if parameters := find(unit, sequenceParameters); parameters != nil && (d.ffmpeg == nil || !bytes.Equal(parameters, d.parameters)) {
		if err := d.restart(parameters); err != nil {
			return nil, Same, err
		}
	}
	if d.ffmpeg == nil {
		return nil, Same, errors.New("the H.264 stream has not given its parameters")
	}
	// IVF gives each unit's length and time. Without a length, ffmpeg would wait for the next unit to find the end.
	d.packet = binary.LittleEndian.AppendUint32(d.packet, uint32(len(unit)))
	d.packet = binary.LittleEndian.AppendUint64(d.packet, d.count)
	d.packet = append(d.packet, unit...)
	d.count++
	if err := d.ffmpeg.Exchange(d.packet, d.read); err != nil {
		d.Close()
		return nil, Same, err
	}
	return d.picture, d.convert(), nil
}

// ivfHeader has the version, its own length, the codec, no size, a time base of 1/60 s, and no count of frames.
const ivfHeader = "DKIF\x00\x00\x20\x00H264\x00\x00\x00\x00\x3c\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

func (d *Decoder) restart(parameters []byte) error {
	d.Close()
	// Without a rate, ffmpeg would guess one from the stream, and stop at two pictures within one of its frames.
	started, err := ffmpeg.Start(strings.Fields("-err_detect explode -r 60 -f ivf"), strings.Fields("-vf format=yuv420p|yuvj420p -f yuv4mpegpipe"))
	if err == nil {
		*d = Decoder{ffmpeg: started, parameters: slices.Clone(parameters), packet: []byte(ivfHeader)}
	}
	return err
}

// read takes a picture of a YUV4MPEG stream, and the stream's header before the first.
func (d *Decoder) read(out *bufio.Reader) error {
	if d.picture == nil {
		if err := d.readHeader(out); err != nil {
			return err
		}
	}
	if _, err := out.ReadSlice('\n'); err != nil {
		return err
	}
	d.raw, d.before = d.before, d.raw
	if d.raw == nil {
		d.raw = make([]byte, len(d.picture.Y)+2*len(d.picture.Cb))
	}
	_, err := io.ReadFull(out, d.raw)
	return err
}

func (d *Decoder) readHeader(out *bufio.Reader) error {
	header, err := out.ReadString('\n')
	if err != nil {
		return err
	}
	var size image.Point
	if _, err := fmt.Sscanf(header, "YUV4MPEG2 W%d H%d", &size.X, &size.Y); err != nil {
		return err
	}
	d.picture = image.NewYCbCr(image.Rectangle{Max: size}, image.YCbCrSubsampleRatio420)
	d.limited = !strings.Contains(header, "XCOLORRANGE=FULL")
	return nil
}

// convert brings the rows that have changed into the picture, at full range.
func (d *Decoder) convert() Change {
	changed, stepped, at := false, 0, 0
	for i, plane := range []struct {
		samples []byte
		stride  int
		full    *[256]uint8
	}{{d.picture.Y, d.picture.YStride, &frame.FullLuma}, {d.picture.Cb, d.picture.CStride, &frame.FullChroma}, {d.picture.Cr, d.picture.CStride, &frame.FullChroma}} {
		for row := range slices.Chunk(plane.samples, plane.stride) {
			raw, from := d.raw[at:][:len(row)], at
			at += len(row)
			if d.before != nil && bytes.Equal(raw, d.before[from:at]) {
				continue
			}
			if d.before != nil && i == 0 {
				stepped += steps(raw, d.before[from:at])
			}
			changed = true
			copy(row, raw)
			if d.limited {
				for x, sample := range row {
					row[x] = plane.full[sample]
				}
			}
		}
	}
	switch {
	case d.before == nil || 200*stepped > len(d.picture.Y):
		return Large
	case changed:
		return Small
	}
	return Same
}

// steps estimates how many samples differ by a clear step.
func steps(now, before []byte) (count int) {
	const every = 5
	for x := 0; x < len(now); x += every {
		if max(now[x], before[x])-min(now[x], before[x]) > clearStep {
			count += every
		}
	}
	return count
}

// Close ends ffmpeg. The next key frame would start it again.
func (d *Decoder) Close() {
	d.ffmpeg.Close()
	d.ffmpeg = nil
}
