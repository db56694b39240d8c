package v4l2

import (
	"encoding/binary"
	"image/color"

	"github.com/lootrig/lootrig/frame"
)

// colours converts rows of raw video to full-range BT.601.
type colours struct{ luma, chroma [256]uint8 }

// LumaTable maps the luma of raw BT.601 video to that of the grabber's frames.
func LumaTable(limited bool) [256]uint8 { return newColours(layout{limited: limited}).luma }

func newColours(l layout) (c colours) {
	if l.limited {
		return colours{frame.FullLuma, frame.FullChroma}
	}
	for i := range 256 {
		c.luma[i], c.chroma[i] = uint8(i), uint8(i)
	}
	return c
}

func clamp(value int32) uint8 { return uint8(min(max(value, 0), 255)) }

// fromPacked reads YUYV, or with lumaShift 8, UYVY.
func (c *colours) fromPacked(luma, cb, cr, row []byte, lumaShift uint8) {
	cb, cr = cb[:len(luma)/2], cr[:len(luma)/2]
	chromaShift := (8 - lumaShift) & 8
	for x := range cb {
		pair := binary.LittleEndian.Uint32(row[4*x:])
		y, uv := pair>>(lumaShift&8), pair>>chromaShift
		binary.LittleEndian.PutUint16(luma[2*x:], uint16(c.luma[uint8(y)])|uint16(c.luma[uint8(y>>16)])<<8)
		cb[x], cr[x] = c.chroma[uint8(uv)], c.chroma[uint8(uv>>16)]
	}
}

func (c *colours) fromPlanar(luma, cb, cr, row, pairs []byte) {
	for x, y := range row[:len(luma)] {
		luma[x] = c.luma[y]
	}
	for x := range len(luma) / 2 {
		cb[x], cr[x] = c.chroma[pairs[2*x]], c.chroma[pairs[2*x+1]]
	}
}

// fromRGB reads pixels whose red is byte 0 or byte 2. Limited RGB has the range of luma.
func (c *colours) fromRGB(luma, cb, cr, row []byte, red int) {
	for x := range luma {
		pixel := row[3*x:][:3]
		luma[x], cb[x], cr[x] = color.RGBToYCbCr(c.luma[pixel[red]], c.luma[pixel[1]], c.luma[pixel[2-red]])
	}
}

// rematrix turns a row of full-range BT.709, with one chroma sample for two pixels, into BT.601.
func rematrix(luma, cb, cr []byte) {
	const half = 1 << 15 // the factors are in 65536ths
	for x := range len(luma) / 2 {
		u, v := int32(cb[x])-128, int32(cr[x])-128
		if u|v == 0 {
			continue
		}
		shift := (6657*u + 12850*v + half) >> 16
		luma[2*x], luma[2*x+1] = clamp(int32(luma[2*x])+shift), clamp(int32(luma[2*x+1])+shift)
		cb[x], cr[x] = clamp(128+(64871*u-7252*v+half)>>16), clamp(128+(64448*v-4748*u+half)>>16)
	}
}
