package correlate

import (
	"image"
	"slices"
)

// envelope bounds each pixel under any blur or shift of up to half a pixel.
// A hidden pixel may be anything.
type envelope struct {
	pixels, low, high []byte
}

func newEnvelope(t *Template, channel int) envelope {
	pixels := t.pixels[channel]
	floor, ceiling := slices.Clone(pixels), make([]byte, len(pixels))
	for i, hidden := range t.hidden[:len(pixels)] {
		floor[i] &^= byte(hidden)
		ceiling[i] = ^pixels[i] &^ byte(hidden)
	}
	e := envelope{pixels, t.darkestMix(floor), t.darkestMix(ceiling)}
	for i := range e.high {
		e.high[i] = ^e.high[i]
	}
	return e
}

// darkestMix gives each pixel the darkest of its averages with the pixels on one side or corner.
func (l layout) darkestMix(pixels []byte) []byte {
	mixed := make([]byte, len(pixels))
	out := mixed[l.margin:][:l.length]
	line := func(y int) []byte { return pixels[l.index(image.Pt(-1, y)):][:len(out)+2] }
	above, row, below := line(-1), line(0), line(1)
	column := func(i int) (level, up, down int32) {
		return 2 * int32(row[i]), int32(row[i]) + int32(above[i]), int32(row[i]) + int32(below[i])
	}
	level0, up0, down0 := column(0)
	level1, up1, down1 := column(1)
	for i := range out {
		level2, up2, down2 := column(i + 2)
		if level1 != 0 {
			out[i] = byte(min(level1+min(level0, level1, level2), up1+min(up0, up1, up2), down1+min(down0, down1, down2)) / 4)
		}
		level0, up0, down0, level1, up1, down1 = level1, up1, down1, level2, up2, down2
	}
	return mixed
}

// least is the difference between two pixels that survives any chain; zero or
// less if none does. Noise is allowed for in full against the difference as
// drawn, and in part against its worst case, since the two seldom meet.
func (e envelope) least(bright, dark int) int {
	worst, drawn := int(e.low[bright])-int(e.high[dark]), int(e.pixels[bright])-int(e.pixels[dark])
	return max(min(worst*3/4-16, drawn*4/5-64), worst/6)
}

func (e *envelope) widen() {
	const slack = 2
	for i, pixel := range e.pixels {
		e.low[i] -= min(e.low[i], (pixel-e.low[i])/slack)
		e.high[i] += min(^e.high[i], (e.high[i]-pixel)/slack)
	}
}
