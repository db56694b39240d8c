package vnc

import (
	"errors"
	"fmt"
	"image"
	"image/draw"

	"github.com/lootrig/lootrig/frame/jpeg"
)

// The high half of Tight's control byte.
const (
	tightFill      = 8
	tightJPEG      = 9
	tightHasFilter = 4
	tightStream    = 3
)

const (
	filterCopy = iota
	filterPalette
	filterGradient
)

// Filtered data shorter than this is sent uncompressed.
const tightCompressFrom = 12

func (w *wire) rgb() colour {
	pixel := w.fill(w.scratch[:3])
	return rgb(pixel[0], pixel[1], pixel[2])
}

func (w *wire) compactLength() (length int64) {
	for shift := 0; shift < 14; shift += 7 {
		part := w.u8()
		if length |= int64(part&0x7F) << shift; part < 0x80 {
			return length
		}
	}
	return length | int64(w.u8())<<14
}

func (s *screen) drawTight(in *wire, area image.Rectangle) {
	control := in.u8()
	for i := range s.tight {
		if control>>i&1 != 0 {
			s.tight[i] = inflater{}
		}
	}
	switch kind := control >> 4; {
	case kind == tightJPEG: // OpenBMC sends it unasked
		s.drawJPEG(in, area)
	case s.format != bgrx:
		in.fail(errors.New("the server used Tight, which it was not offered"))
	case kind == tightFill:
		s.fill(area, in.rgb())
	case kind > tightFill:
		in.fail(fmt.Errorf("the server used Tight compression %d, which it was not offered", kind))
	default:
		filter := uint8(filterCopy)
		if kind&tightHasFilter != 0 {
			filter = in.u8()
		}
		if depth, read := s.tightFilter(in, area, filter); (area.Dx()*depth+7)/8*area.Dy() < tightCompressFrom {
			read(in)
		} else {
			s.tight[kind&tightStream].inflate(in, in.compactLength(), area, read)
		}
	}
}

func (s *screen) drawJPEG(in *wire, area image.Rectangle) {
	data := in.fill(make([]byte, in.compactLength()))
	if in.err != nil {
		return
	}
	picture, err := jpeg.Decode(data)
	switch {
	case err != nil:
		in.fail(fmt.Errorf("the server's JPEG picture is corrupt: %v", err)) //nolint:errorlint // its EOF is not the connection's
	case !area.Sub(area.Min).In(picture.Rect):
		in.fail(fmt.Errorf("the server sent a JPEG picture of %v for an area of %v", picture.Rect.Size(), area.Size()))
	default:
		draw.Draw(s.RGBA, area, picture, image.Point{}, draw.Src)
	}
}

// tightFilter reads a filter's settings, and returns its bits a pixel and how to draw its data.
func (s *screen) tightFilter(in *wire, area image.Rectangle, filter uint8) (depth int, read func(*wire)) {
	if filter > filterGradient {
		in.fail(fmt.Errorf("there is no Tight filter %d", filter))
	}
	if filter != filterPalette {
		return 24, func(data *wire) {
			if s.drawTriples(data, area, 0, 2); filter == filterGradient {
				s.undoGradient(area)
			}
		}
	}
	palette := make([]colour, int(in.u8())+1)
	for i := range palette {
		palette[i] = in.rgb()
	}
	if depth = 8; len(palette) == 2 {
		depth = 1
	}
	return depth, func(data *wire) { s.drawPacked(data, area, palette, depth) }
}

// undoGradient adds to each value what its left, upper and upper-left neighbours predict.
func (s *screen) undoGradient(area image.Rectangle) {
	above := make([]byte, 4*area.Dx())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := s.row(area, y)
		for i := range row {
			predicted := int(above[i])
			if i >= 4 {
				predicted += int(row[i-4]) - int(above[i-4])
			}
			row[i] += uint8(min(max(predicted, 0), 255))
		}
		above = row
	}
}
