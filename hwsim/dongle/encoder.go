package dongle

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"image"
	stdjpeg "image/jpeg"
	"slices"

	"github.com/lootrig/lootrig/frame"
	"golang.org/x/image/draw"

	"github.com/lootrig/lootrig/frame/jpeg"
	"github.com/lootrig/lootrig/hwsim/fault"
)

// bandHeight is that of a row of JPEG's blocks.
const bandHeight = 16

const usualQuality = 90

// format makes a frame's bytes from those of each band of its picture.
type format struct {
	band func(*image.YCbCr) []byte
	join func(size image.Point, bands [][]byte) []byte
}

// encoder turns one viewer's shots into bytes, doing the work only for the bands that changed.
type encoder struct {
	format
	dongle *Dongle
	// size is what pictures are scaled to, unless it is zero.
	size  image.Point
	noise *fault.Noise

	// source is last, or the dongle's own picture in place of none.
	last, source *image.YCbCr
	bands        [][]byte
	data         []byte
}

func (d *Dongle) newEncoder(size image.Point, f format) *encoder {
	return &encoder{format: f, dongle: d, size: size, noise: d.options.Faults.Fast().Noise("video")}
}

// encode returns bytes that never change, and the same ones while the picture stays.
func (e *encoder) encode(picture *image.YCbCr) []byte {
	if e.data == nil || picture != e.last {
		before := e.source
		if e.last, e.source = picture, picture; picture == nil {
			e.source = e.dongle.ownPicture(cmp.Or(e.size, ownSize))
		}
		e.update(before, e.source)
	}
	return e.noise.Apply(e.data)
}

func (e *encoder) update(before, now *image.YCbCr) {
	from := now.Rect.Size()
	to := cmp.Or(e.size, from)
	if before == nil || before.Rect != now.Rect || before.SubsampleRatio != now.SubsampleRatio {
		before, e.bands = nil, make([][]byte, (to.Y+bandHeight-1)/bandHeight)
	}
	for i := range e.bands {
		band := image.Rect(0, i*bandHeight, to.X, min((i+1)*bandHeight, to.Y))
		origin := band
		if from != to { // scaling also reads the row on either side
			origin = image.Rect(0, band.Min.Y*from.Y/to.Y-1, from.X, band.Max.Y*from.Y/to.Y+2)
		}
		switch {
		case before != nil && samePixels(part(before, origin), part(now, origin)):
		case from == to:
			e.bands[i] = e.band(part(now, band))
		default:
			scaled := image.NewRGBA(band)
			draw.ApproxBiLinear.Scale(scaled, image.Rectangle{Max: to}, now, now.Rect, draw.Src, nil)
			e.bands[i] = e.band(frame.FromImage(scaled))
		}
	}
	e.data = e.join(to, e.bands)
}

func part(picture *image.YCbCr, area image.Rectangle) *image.YCbCr {
	return picture.SubImage(area).(*image.YCbCr)
}

func samePixels(a, b *image.YCbCr) bool {
	x, y := a.Rect.Max.X-1, a.Rect.Max.Y-1
	same := func(one, other []byte, last int) bool { return bytes.Equal(one[:last+1], other[:last+1]) }
	return same(a.Y, b.Y, a.YOffset(x, y)) && same(a.Cb, b.Cb, a.COffset(x, y)) && same(a.Cr, b.Cr, a.COffset(x, y))
}

func (d *Dongle) compress(picture *image.YCbCr) []byte {
	var data bytes.Buffer
	_ = stdjpeg.Encode(&data, picture, &stdjpeg.Options{Quality: cmp.Or(d.options.Faults.Quality, usualQuality)}) // a buffer cannot fail
	return data.Bytes()
}

// jpeg joins the bands' scans by restart markers, under the first one's header.
// USB video devices may leave out the Huffman tables.
func (d *Dongle) jpeg(withTables bool) format {
	// Go's encoder writes these segments in this order, each always of one length.
	const frameAt, tablesAt, scanAt, dataAt, endSize = 136, 155, 575, 589, 2
	return format{d.compress, func(size image.Point, bands [][]byte) []byte {
		data := slices.Clone(bands[0][:scanAt])
		binary.BigEndian.PutUint16(data[frameAt+5:], uint16(size.Y))
		if !withTables {
			data = data[:tablesAt]
		}
		blocks := (size.X + bandHeight - 1) / bandHeight
		data = append(data, 0xFF, 0xDD, 0, 4, byte(blocks>>8), byte(blocks))
		data = append(data, bands[0][scanAt:dataAt]...)
		for i, band := range bands {
			data = append(append(data, band[dataAt:len(band)-endSize]...), 0xFF, 0xD0+byte(i%8))
		}
		data[len(data)-1] = 0xD9 // the last marker ends the picture
		return data
	}}
}

// packed is limited-range 4:2:2 whose luma is every second byte from firstLuma:
// YUYV from 0, UYVY from 1.
func (d *Dongle) packed(firstLuma int) format {
	band := func(picture *image.YCbCr) []byte {
		if d.options.Faults.Quality > 0 {
			picture, _ = jpeg.Decode(d.compress(picture)) // just encoded
		}
		area := picture.Rect
		// Four pixels have four chroma samples, two or one.
		samples := picture.COffset(4, area.Min.Y) - picture.COffset(0, area.Min.Y)
		data := make([]byte, 0, 2*area.Dx()*area.Dy())
		for y := area.Min.Y; y < area.Max.Y; y++ {
			luma, cb, cr := picture.Y[picture.YOffset(0, y):], picture.Cb[picture.COffset(0, y):], picture.Cr[picture.COffset(0, y):]
			for x := range area.Dx() / 2 {
				left, right := 2*x*samples/4, (2*x+1)*samples/4
				lumas := uint32(frame.LimitedLuma[luma[2*x]]) | uint32(frame.LimitedLuma[luma[2*x+1]])<<16
				chromas := uint32(frame.LimitedChroma[(int(cb[left])+int(cb[right]))/2]) | uint32(frame.LimitedChroma[(int(cr[left])+int(cr[right]))/2])<<16
				data = binary.LittleEndian.AppendUint32(data, lumas<<(8*firstLuma)|chromas<<(8-8*firstLuma))
			}
		}
		return data
	}
	return format{band, func(_ image.Point, bands [][]byte) []byte { return bytes.Join(bands, nil) }}
}
