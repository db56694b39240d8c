package gadgets_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/scene/gadgets"
)

// shape tells whether a point, in units of a picture at 100%, is inked.
type shape func(x, y float64) bool

func box(left, top, right, bottom float64) shape {
	return func(x, y float64) bool { return x >= left && x < right && y >= top && y < bottom }
}

func outline(left, top, right, bottom float64) shape {
	return func(x, y float64) bool {
		return box(left, top, right, bottom)(x, y) && !box(left+1, top+1, right-1, bottom-1)(x, y)
	}
}

func ring(cx, inner, outer float64) shape {
	const cy = 30
	return func(x, y float64) bool { return math.Hypot(x-cx, y-cy) >= inner && math.Hypot(x-cx, y-cy) < outer }
}

// pill is the outline of a switch.
func pill(x, y float64) bool { return ring(min(max(x, 130), 150), 9, 10)(x, y) }

func tick(x, y float64) bool { return x > 23 && x < 33 && math.Abs(y-(33.5-math.Abs(x-26.5))) < 1.4 }

// letters stands for a caption at 44,25 to 90,35.
func letters(x, y float64) bool { return box(44, 25, 90, 35)(x, y) && int(x)%4 == 0 }

// inLooks draws shapes with a caption, light and dark, at several scales.
func inLooks(shapes []shape, check func(on *gadgets.Screen, caption image.Rectangle, scale int)) {
	for scale := 1; scale <= 3; scale++ {
		for _, levels := range [][2]uint8{{240, 30}, {45, 230}} {
			picture := image.NewGray(image.Rect(0, 0, 300*scale, 90*scale))
			for i := range picture.Pix {
				x, y, level := i%picture.Stride, i/picture.Stride, levels[0]
				for _, inked := range append(shapes, letters) {
					if inked((float64(x)+0.5)/float64(scale), (float64(y)+0.5)/float64(scale)) {
						level = levels[1]
					}
				}
				picture.SetGray(x, y, color.Gray{Y: level})
			}
			check(gadgets.New(frame.FromImage(picture)), image.Rect(44*scale, 25*scale, 90*scale, 35*scale), scale)
		}
	}
}

func TestAnIndicatorIsOnOffOrNeitherInAnyLook(t *testing.T) {
	square, circle := outline(20, 22, 36, 38), ring(28, 6.8, 8)
	for name, c := range map[string]struct {
		shapes []shape
		want   gadgets.State
	}{
		"empty box":    {[]shape{square}, gadgets.Off},
		"tick":         {[]shape{square, tick}, gadgets.On},
		"dash":         {[]shape{square, box(24, 29, 32, 31)}, gadgets.Mixed},
		"block":        {[]shape{square, box(25, 27, 31, 33)}, gadgets.Mixed},
		"stray mark":   {[]shape{square, box(23, 25, 27, 29)}, gadgets.Unclear},
		"empty circle": {[]shape{circle}, gadgets.Off},
		"dot":          {[]shape{circle, ring(28, 0, 3.5)}, gadgets.On},
		"switch off":   {[]shape{pill, ring(130, 0, 7.5)}, gadgets.Off},
		"switch on":    {[]shape{pill, ring(150, 0, 7.5)}, gadgets.On},
		"nothing":      {nil, ""},
	} {
		doubted := 0
		inLooks(c.shapes, func(on *gadgets.Screen, caption image.Rectangle, scale int) {
			switch got, found := on.Indicator(caption); {
			case got.State == c.want, !found && c.want == gadgets.Unclear:
			case got.State == gadgets.Unclear:
				doubted++
			default:
				t.Errorf("%s at %d00%%: got %q, want %q", name, scale, got.State, c.want)
			}
		})
		if doubted > 1 {
			t.Errorf("%s is unclear in %d looks", name, doubted)
		}
	}
}

func TestAFieldMayBeAnUnderlineAndHasTheFocusOnlyWithACaret(t *testing.T) {
	for name, c := range map[string]struct {
		shapes []shape
		inside image.Point
		caret  bool
	}{
		"frame":      {[]shape{outline(110, 18, 280, 42)}, image.Pt(200, 30), false},
		"caret":      {[]shape{outline(110, 18, 280, 42), box(115, 22, 116, 38)}, image.Pt(200, 30), true},
		"letters ll": {[]shape{outline(110, 18, 280, 42), box(115, 24, 116, 35), box(119, 24, 120, 35)}, image.Pt(200, 30), false},
		"underline":  {[]shape{box(110, 41, 280, 42)}, image.Pt(200, 30), false},
		"no padding": {[]shape{box(110, 41, 280, 42), box(110, 22, 111, 37)}, image.Pt(200, 30), true},
		"many lines": {[]shape{outline(96, 4, 280, 86), box(99, 7, 100, 23)}, image.Pt(200, 30), true},
		"text area":  {[]shape{outline(96, 8, 280, 35)}, image.Pt(200, 20), false},
		"help icon":  {[]shape{ring(104, 0, 9), outline(140, 18, 280, 42)}, image.Pt(200, 30), false},
		"far button": {[]shape{outline(44, 42, 200, 66), outline(250, 18, 274, 42)}, image.Pt(120, 54), false},
		"below":      {[]shape{outline(44, 42, 280, 66)}, image.Pt(200, 54), false},
	} {
		inLooks(c.shapes, func(on *gadgets.Screen, caption image.Rectangle, scale int) {
			field, _ := on.Field(caption)
			if _, caret := on.Caret(field); !c.inside.Mul(scale).In(field) || name != "many lines" && field.Dy() > 30*scale || caret != c.caret {
				t.Errorf("%s at %d00%%: the field is %v, with a caret: %v", name, scale, field, caret)
			}
		})
	}
}

func TestACaretMayInvertTheDigitThatItTouches(t *testing.T) {
	picture, err := frame.Load("testdata/inverted-caret.png")
	if err != nil {
		t.Fatal(err)
	}
	if caret, _ := gadgets.New(picture).Caret(image.Rect(2, 8, 63, 30)); caret.Min.X != 15 {
		t.Errorf("the caret is at %v", caret)
	}
}
