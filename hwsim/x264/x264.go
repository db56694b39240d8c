// Package x264 encodes a screen as a JetKVM does, with ffmpeg's libx264 in place of its hardware:
// H.264's High profile, limited-range 4:2:0, a key frame a second, and 2 Mbit/s at 1080p.
package x264

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/ffmpeg"
)

// Encoder makes one stream, of pictures of one size. An odd last row or column is left out.
type Encoder struct {
	ffmpeg  *ffmpeg.Filter
	size    image.Point
	started bool
	// raw is last as ffmpeg takes it.
	last *image.YCbCr
	raw  []byte
}

// New starts a stream of so many frames a second.
func New(size image.Point, fps int) (*Encoder, error) {
	size = size.Div(2).Mul(2)
	kilobits := max(2000*size.X*size.Y/(1920*1080), 100)
	filter, err := ffmpeg.Start(
		strings.Fields(fmt.Sprintf("-f rawvideo -pixel_format yuv420p -video_size %dx%d -framerate %d", size.X, size.Y, fps)),
		strings.Fields(fmt.Sprintf("-c:v libx264 -preset superfast -tune zerolatency -profile:v high -b:v %dk -maxrate %dk -bufsize %[2]dk "+
			"-x264-params keyint=%d:scenecut=0:repeat-headers=1 -f flv", kilobits, 2*kilobits, fps)))
	return &Encoder{ffmpeg: filter, size: size}, err
}

// Encode returns the next picture's NAL units, each behind a start code. The picture must not change afterwards.
func (e *Encoder) Encode(picture *image.YCbCr) (unit []byte, err error) {
	if picture != e.last {
		e.last, e.raw = picture, planar(e.raw[:0], picture, e.size)
	}
	err = e.ffmpeg.Exchange(e.raw, func(out *bufio.Reader) (err error) {
		unit, err = e.read(out)
		return err
	})
	return unit, err
}

// planar appends a picture as limited-range 4:2:0.
func planar(raw []byte, picture *image.YCbCr, size image.Point) []byte {
	for y := range size.Y {
		for _, luma := range picture.Y[picture.YOffset(0, y):][:size.X] {
			raw = append(raw, frame.LimitedLuma[luma])
		}
	}
	// Four pixels have four chroma samples, two or one.
	samples := picture.COffset(4, 0)
	for _, plane := range [][]byte{picture.Cb, picture.Cr} {
		for y := 0; y < size.Y; y += 2 {
			upper, lower := plane[picture.COffset(0, y):], plane[picture.COffset(0, y+1):]
			for x := 0; x < size.X; x += 2 {
				left, right := x*samples/4, (x+1)*samples/4
				raw = append(raw, frame.LimitedChroma[(int(upper[left])+int(upper[right])+int(lower[left])+int(lower[right])+2)/4])
			}
		}
	}
	return raw
}

// read takes the next picture from FLV, whose tags say how long it is.
func (e *Encoder) read(out *bufio.Reader) ([]byte, error) {
	const fileHeader, tagHeader, videoHeader, tagTrailer = 13, 11, 5, 4
	const videoTag, pictureData = 9, 1
	if !e.started {
		e.started = true
		_, _ = out.Discard(fileHeader) // the next read fails too
	}
	for {
		var header [tagHeader]byte
		if _, err := io.ReadFull(out, header[:]); err != nil {
			return nil, err
		}
		tag := make([]byte, binary.BigEndian.Uint32(header[:])&0xFFFFFF+tagTrailer)
		if _, err := io.ReadFull(out, tag); err != nil {
			return nil, err
		}
		if header[0] != videoTag || tag[1] != pictureData {
			continue
		}
		// Each NAL unit has its length where the start code goes.
		unit := tag[videoHeader : len(tag)-tagTrailer]
		for rest := unit; len(rest) > 0; {
			length := binary.BigEndian.Uint32(rest)
			binary.BigEndian.PutUint32(rest, 1)
			rest = rest[4+length:]
		}
		return unit, nil
	}
}

// Close ends ffmpeg.
func (e *Encoder) Close() { e.ffmpeg.Close() }
