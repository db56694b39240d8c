package patterns

import (
	"errors"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns/screentest"
)

func dialog(count string, ticked bool) (*image.RGBA, image.Rectangle) {
	c, area := canvas(440, 240), image.Rect(21, 19, 421, 219)
	c.Box(area, screentest.Grey(120), screentest.Grey(232))
	c.Text(image.Pt(40, 40), "The update has finished with "+count+" warnings.", ink)
	c.TickBox(image.Pt(40, 90), ticked, ink, paper)
	c.Text(image.Pt(62, 90), "Restart now", ink)
	c.Button(image.Pt(320, 180), "Close", paper, ink)
	return c.RGBA, area
}

func TestOneDigitOrTickTellsADialogApart(t *testing.T) {
	original, area := dialog("3", true)
	otherDigit, _ := dialog("8", true)
	unticked, _ := dialog("3", false)
	throughEachChain(t, original, area, original, area.Min)
	throughEachChain(t, original, area, otherDigit)
	throughEachChain(t, original, area, unticked)
}

func TestSmallMarksAreToldApartThroughBlur(t *testing.T) {
	marks := []rune(`*«»"=+×‹›`)
	c := screentest.NewCanvas(image.Pt(24*len(marks), 24), 0.85, paper)
	for i, mark := range marks {
		c.Text(image.Pt(28*i+12, 6), string(mark), screentest.Grey(60))
	}
	for i := range marks {
		area := image.Rect(4, 4, 20, 20).Add(image.Pt(24*i, 0))
		for _, blur := range []screentest.Spoil{screentest.Shifted(0.5, 0), screentest.Shifted(0.5, 0.5)} {
			expectAt(t, cut(t, c, area), blur(c.RGBA), area.Min)
		}
	}
}

// Three colours of one luma.
var blue, green, grey = color.RGBA{70, 120, 230, 255}, color.RGBA{60, 156, 70, 255}, screentest.Grey(118)

func TestOnlyTheEnabledButtonMatches(t *testing.T) {
	c := canvas(120, 200)
	enabled := c.Button(image.Pt(11, 9), "Install", blue, paper)
	c.Button(image.Pt(11, 49), "Install", color.RGBA{140, 170, 236, 255}, paper)
	c.Button(image.Pt(11, 89), "Install", green, paper)
	c.Button(image.Pt(11, 129), "Install", grey, paper)
	c.Button(image.Pt(11, 169), "Install", blue, color.RGBA{170, 190, 238, 255})
	throughEachChain(t, c.RGBA, enabled, c.RGBA, enabled.Min)
}

func TestConsolesWithTheSameHistogramAreToldApart(t *testing.T) {
	console := func(text string) *image.RGBA {
		c := screentest.NewCanvas(image.Pt(160, 100), 1, black)
		c.Text(image.Pt(4, 4), text, screentest.Grey(170))
		return c.RGBA
	}
	for _, area := range []image.Rectangle{image.Rect(2, 2, 22, 20), image.Rect(0, 0, 160, 100)} {
		throughEachChain(t, console("ab"), area, console("ab"), area.Min)
		throughEachChain(t, console("ab"), area, console("ba"))
		throughEachChain(t, console("ab"), area, console(""))
	}
	if _, err := New("blank", console("")); !errors.Is(err, ErrBland) {
		t.Errorf("a blank console gave %v", err)
	}
}

func TestLampThatDiffersOnlyInColour(t *testing.T) {
	c := screentest.NewCanvas(image.Pt(120, 40), 1, grey)
	c.Lamp(image.Pt(11, 13), green)
	c.Lamp(image.Pt(50, 13), blue)
	c.Lamp(image.Pt(90, 14), green)
	throughEachChain(t, c.RGBA, image.Rect(7, 9, 27, 29), c.RGBA, image.Pt(7, 9), image.Pt(86, 10))
}

// Subsampling takes such text out of gamut, so its luma changes wherever it passes through RGB.
func TestSaturatedTextOnATerminal(t *testing.T) {
	for name, colours := range map[string][2]color.RGBA{
		"green on black": {{0, 255, 0, 255}, black},
		"amber on black": {{255, 165, 0, 255}, black},
		"red on black":   {{255, 0, 0, 255}, black},
		"red on white":   {{255, 0, 0, 255}, screentest.Grey(255)},
		"yellow on blue": {{255, 255, 85, 255}, {0, 0, 170, 255}},
	} {
		t.Run(name, func(t *testing.T) {
			source, c := screentest.NewCanvas(image.Pt(90, 24), 1, colours[1]), screentest.NewCanvas(image.Pt(90, 100), 1, colours[1])
			source.Text(image.Pt(6, 4), "3 failed", colours[0])
			c.Text(image.Pt(9, 7), "3 failed", colours[0])
			c.Text(image.Pt(9, 37), "8 failed", colours[0])
			c.Text(image.Pt(12, 70), "3 failed", colours[0])
			throughEachChain(t, source.RGBA, image.Rect(3, 2, 56, 20), c.RGBA, image.Pt(6, 5), image.Pt(9, 68))
		})
	}
}

func TestPhotograph(t *testing.T) {
	c, other := canvas(320, 240), canvas(320, 240)
	c.Photo(c.Rect, 1)
	other.Photo(c.Rect, 2)
	area := image.Rect(101, 77, 190, 150)
	throughEachChain(t, c.RGBA, area, c.RGBA, area.Min)
	throughEachChain(t, c.RGBA, area, other.RGBA)
}

func TestGradient(t *testing.T) {
	ramp := func(tint uint8) *image.RGBA {
		return screentest.Painted(image.Pt(64, 32), func(x, _ int) color.RGBA { return color.RGBA{uint8(40 + 2*x), uint8(40 + 2*x), tint, 255} })
	}
	c := canvas(200, 120)
	screentest.Paste(c.RGBA, ramp(200), image.Pt(21, 13))
	screentest.Paste(c.RGBA, ramp(90), image.Pt(101, 63))
	throughEachChain(t, c.RGBA, image.Rect(21, 13, 85, 45), c.RGBA, image.Pt(21, 13))
}

func TestPartOfAnEvenSlopeIsFoundOnIt(t *testing.T) {
	slope := screentest.Painted(image.Pt(250, 200), func(x, y int) color.RGBA { return color.RGBA{uint8(x), uint8(y), 128, 255} })
	for i := range 16 {
		area := image.Rect(0, 0, 40+3*i, 36+2*i).Add(image.Pt(60+5*i, 50+3*i))
		if found := corners(Find(cut(t, slope, area), frameOf(slope))); !slices.Contains(found, area.Min) {
			t.Errorf("%v was found at %v", area, found)
		}
	}
}

func TestSmallestAndFinestPatterns(t *testing.T) {
	for name, mark := range map[string]*image.RGBA{
		"noise":   screentest.Noise(image.Pt(8, 8), 1),
		"chequer": screentest.Painted(image.Pt(8, 8), func(x, y int) color.RGBA { return screentest.Grey(uint8((x + y) % 2 * 255)) }),
	} {
		t.Run(name, func(t *testing.T) {
			c := screentest.NewCanvas(image.Pt(64, 40), 1, grey)
			want := []image.Point{{0, 0}, {56, 0}, {29, 15}, {0, 32}, {56, 32}}
			for _, at := range want {
				screentest.Paste(c.RGBA, mark, at)
			}
			expectAt(t, cut(t, mark, mark.Rect), c.RGBA, want...)
		})
	}
}

func TestBoxCutAtItsBorder(t *testing.T) {
	c := canvas(120, 40)
	c.TickBox(image.Pt(11, 13), false, ink, paper)
	c.TickBox(image.Pt(50, 13), true, ink, paper)
	c.TickBox(image.Pt(90, 13), false, screentest.Grey(170), paper)
	throughEachChain(t, c.RGBA, image.Rect(11, 13, 25, 27), c.RGBA, image.Pt(11, 13))
}

func TestTransparentAndIgnoredPixelsMayShowAnything(t *testing.T) {
	source := canvas(80, 26)
	source.Button(image.Point{}, "Up 17", paper, ink)
	number := image.Rect(30, 3, 76, 23)
	holed := frame.ToNRGBA(source.RGBA)
	for y := number.Min.Y; y < number.Max.Y; y++ {
		clear(holed.Pix[holed.PixOffset(number.Min.X, y):holed.PixOffset(number.Max.X, y)])
	}
	transparent, err := New("holed", holed)
	if err != nil {
		t.Fatal(err)
	}
	c := canvas(200, 100)
	c.Button(image.Pt(9, 9), "Up 42", paper, ink)
	c.Button(image.Pt(9, 59), "On 17", paper, ink)
	c.Fill(image.Rect(60, 14, 84, 30), color.RGBA{255, 0, 0, 255})
	for _, chain := range chains() {
		expectAt(t, transparent, chain.Frame(c.RGBA), image.Pt(9, 9))
		expectAt(t, cut(t, source, source.Rect, Options{Ignore: []image.Rectangle{number}}), chain.Frame(c.RGBA), image.Pt(9, 9))
	}
}

func TestEveryAreaMustMatchWithinItsSlack(t *testing.T) {
	screen := func(title string, button image.Point) *image.RGBA {
		c := canvas(300, 160)
		c.Text(image.Pt(20, 20), title, ink)
		c.Button(button, "Next", paper, ink)
		return c.RGBA
	}
	click := image.Pt(150, 100)
	p := cut(t, screen("Licence", image.Pt(120, 100)), image.Rect(10, 10, 210, 130), Options{
		Click: &click,
		Areas: []Area{{Rect: image.Rect(5, 5, 70, 30)}, {image.Rect(108, 88, 192, 118), 10}, {image.Rect(5, 50, 60, 70), 10}},
	})
	found := Find(p, frameOf(screen("Licence", image.Pt(127, 96))))
	if len(found) != 1 || found[0].Rect.Min != image.Pt(10, 10) || found[0].Click != image.Pt(167, 106) {
		t.Errorf("got %+v, want the click to move with the button", found)
	}
	expectAt(t, p, screen("Licence", image.Pt(131, 100)))
	expectAt(t, p, screen("Network", image.Pt(120, 100)))
	scribbled := screen("Licence", image.Pt(120, 100))
	screentest.Paste(scribbled, screentest.Noise(image.Pt(8, 8), 1), image.Pt(30, 66))
	expectAt(t, p, scribbled)
}

func TestAnySmoothingAcceptsOtherRenderingButNotOtherText(t *testing.T) {
	line := func(text string, tone func(coverage float64) float64) *image.RGBA {
		c := screentest.NewCanvas(image.Pt(160, 30), 1, screentest.Grey(255))
		c.Text(image.Pt(8, 8), text, black)
		return screentest.Painted(c.Rect.Max, func(x, y int) color.RGBA {
			return screentest.Grey(uint8(255 - 255*tone(1-float64(c.RGBAAt(x, y).R)/255)))
		})
	}
	plain := func(coverage float64) float64 { return coverage }
	crisp := func(coverage float64) float64 { return min(1.35*coverage, 1) * min(4*coverage, 1) }
	area := image.Rect(4, 6, 130, 26)
	expectAt(t, cut(t, line("Backup has 3 errors", plain), area), line("Backup has 3 errors", crisp))
	loose := cut(t, line("Backup has 3 errors", plain), area, Options{AnySmoothing: true})
	expectAt(t, loose, line("Backup has 3 errors", crisp), area.Min)
	expectAt(t, loose, line("Backup has 8 errors", crisp))
	expectAt(t, loose, line("Backup has 8 errors", plain))
	expectAt(t, loose, line("Backup has 3 errors", func(coverage float64) float64 { return coverage / 2 }))
}

func TestBlandPicturesAreRefusedWithTheReason(t *testing.T) {
	dot := canvas(20, 20)
	dot.Fill(image.Rect(5, 5, 6, 6), ink)
	for reason, img := range map[string]image.Image{
		"all one colour":     canvas(20, 20),
		"transparent":        image.NewNRGBA(image.Rect(0, 0, 20, 20)),
		"2x40":               screentest.Noise(image.Pt(2, 40), 1),
		"only 16 pixels":     screentest.Noise(image.Pt(4, 4), 1),
		"but for 1 of its":   dot,
		"within 6 levels of": screentest.Painted(image.Pt(20, 20), func(x, y int) color.RGBA { return screentest.Grey(uint8(100 + x*y%7)) }),
	} {
		if _, err := New("dull", img); !errors.Is(err, ErrBland) || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
	}
}

func TestPatternThatSlidesHasManyPlaces(t *testing.T) {
	stripes := screentest.Painted(image.Pt(640, 480), func(x, _ int) color.RGBA { return screentest.Grey(uint8(x / 2 % 2 * 200)) })
	if found := Find(cut(t, stripes, image.Rect(0, 0, 32, 32)), frameOf(stripes)); len(found) < 200 {
		t.Errorf("found %d places", len(found))
	}
}

func TestNoMissOrFalseMatchOnABusyScreen(t *testing.T) {
	size := image.Pt(960, 720)
	before, after := screentest.Desktop(size, 1), screentest.Desktop(size, 2)
	areas := screentest.Cut(before, 40, 1)
	copies := make([][]image.Point, len(areas))
	for i, area := range areas {
		copies[i] = screentest.Copies(screentest.RGBA(before, area), after)
	}
	for _, chain := range chains() {
		source, f, wanted := chain.Pattern(before), frameOf(chain.Frame(after)), 0
		for i, area := range areas {
			tally := screentest.Judge(screentest.RGBA(before, area), after, copies[i], corners(Find(cut(t, source, area), f)))
			if wanted += tally.Wanted; len(tally.Missed)+len(tally.False) > 0 {
				t.Errorf("%s: %v: missed %v, false %v", chain.Name, area, tally.Missed, tally.False)
			}
		}
		if wanted < 40 {
			t.Fatalf("only %d places to find", wanted)
		}
	}
}
