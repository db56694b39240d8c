package shapes_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"slices"
	"testing"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/patterns/screentest"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/shapes"
)

// screen is a picture, and where the simulator says that things are.
type screen struct {
	*testing.T
	name    string
	picture *image.YCbCr
	at      map[string]image.Rectangle
	slack   int
}

// onScreens checks seeded machines of every theme and two scales, as they are and through JPEG.
func onScreens(t *testing.T, prepare func(*agenda.User), check func(screen)) {
	for seed := range 3 {
		options := fmt.Sprintf("seed=%d&theme=%s&scale=%g&blink=off", seed, []string{"light", "dark", "sand"}[seed%3], []float64{1.25, 1, 1}[seed%3])
		m, err := agenda.New("pc", options)
		if err != nil {
			t.Fatal(err)
		}
		u := &agenda.User{Machine: m}
		prepare(u)
		var data bytes.Buffer
		if err := jpeg.Encode(&data, m.Screenshot(), &jpeg.Options{Quality: 90}); err != nil || u.Err != nil {
			t.Fatal(err, u.Err)
		}
		compressed, err := jpeg.Decode(&data)
		if err != nil {
			t.Fatal(err)
		}
		check(screen{t, options, frame.FromImage(m.Screenshot()), m.Places(), 3})
		check(screen{t, options + ", JPEG", frame.FromImage(compressed), m.Places(), 5})
		m.Close()
	}
}

func (s screen) near(got image.Rectangle, place string) bool {
	return got.In(s.at[place].Inset(-s.slack)) && s.at[place].Inset(s.slack).In(got)
}

func (s screen) is(place string) func(image.Rectangle, bool) {
	return func(got image.Rectangle, found bool) {
		if s.Helper(); !found || !s.near(got, place) {
			s.Errorf("%s: %s is at %v, not %v", s.name, place, s.at[place], got)
		}
	}
}

func TestWindowsAndBoxesAreTracedFromTheirCaptions(t *testing.T) {
	onScreens(t, func(u *agenda.User) {
		u.Press("Ctrl+F")
		u.Type("Hill\tElliott")
		u.Click("search/surname")
	}, func(s screen) {
		s.is("search")(shapes.Window(s.picture, s.at["search/title"]), true)
		s.is("search")(shapes.Window(s.picture, s.at["search/name-label/text"]), true)
		s.is("search/name")(gadgets.New(s.picture).Field(s.at["search/name-label/text"]))
		s.is("search/surname")(gadgets.New(s.picture).Field(s.at["search/surname-label/text"]))
		s.is("search/find")(shapes.Box(s.picture, s.at["search/find/text"]))
		s.is("search/cancel")(shapes.Box(s.picture, s.at["search/cancel/text"]))
		if box, found := shapes.Box(s.picture, s.at["search/name-label/text"]); found {
			t.Errorf("%s: a bare caption has the box %v", s.name, box)
		}
		if shapes.Covered(s.picture, s.at["search"], s.at["search/find/text"]) {
			t.Errorf("%s: the top window is covered", s.name)
		}
		if ok := s.at["search/find/text"]; ok.In(s.at["agenda"]) && !shapes.Covered(s.picture, s.at["agenda"], ok) {
			t.Errorf("%s: the dialog's button counts for the window under it", s.name)
		}
	})
}

func TestCompressionDoesNotJoinAFieldToTheOneAbove(t *testing.T) {
	m, err := agenda.New("pc", "blink=off")
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	u := &agenda.User{Machine: m}
	u.Press("Ctrl+F")
	u.Type("Mark")
	for quality := 50; quality < 80; quality += 5 {
		s := screen{t, fmt.Sprint("quality ", quality), frame.FromImage(screentest.JPEG(quality)(m.Screenshot())), m.Places(), 6}
		for _, field := range []string{"search/name", "search/surname"} {
			if box, found := gadgets.New(s.picture).Field(s.at[field+"-label/text"]); found || quality >= 60 {
				s.is(field)(box, found)
			}
		}
	}
}

func TestThePointerOnAnEdgeDoesNotBreakAFrame(t *testing.T) {
	for _, offset := range []image.Point{{150, -8}, {150, 20}, {-6, 150}, {355, 100}} {
		onScreens(t, func(u *agenda.User) {
			u.Press("Ctrl+F")
			place := map[bool]string{true: "search/name", false: "search"}[offset.X == 150]
			u.Point(u.Machine.Locate(place).Min.Add(offset), 0)
		}, func(s screen) {
			s.is("search")(shapes.Window(s.picture, s.at["search/title"]), true)
			s.is("search/name")(gadgets.New(s.picture).Field(s.at["search/name-label/text"]))
		})
	}
}

func TestAWindowWithACornerHiddenHasItsWholeExtent(t *testing.T) {
	for _, corner := range []image.Point{{1, 0}, {1, 1}, {0, 1}} {
		onScreens(t, func(u *agenda.User) {
			u.Drag("agenda/title", image.Pt(230, 170).Sub(u.Machine.Locate("agenda").Min))
			u.Press("F1")
			window, dialog := u.Machine.Locate("agenda"), u.Machine.Locate("about")
			over := window.Min.Add(image.Pt(corner.X*window.Dx(), corner.Y*window.Dy()))
			u.Drag("about/title", over.Sub(dialog.Min.Add(dialog.Max).Div(2)))
		}, func(s screen) {
			s.is("agenda")(shapes.Window(s.picture, s.at["agenda/title"]), true)
		})
	}
}

func TestAMenuAndAListAreFoundWithoutCaptions(t *testing.T) {
	onScreens(t, func(u *agenda.User) { u.Click("agenda/list/3") }, func(s screen) {
		s.is("agenda/list")(shapes.LargestBox(s.picture, s.at["agenda"]))
		for row, want := range map[string]bool{"Bruno Keller": false, "Carla Mendes": true, "David Okafor": false, "Alice Walker": false} {
			if shapes.Highlighted(s.picture, s.at["agenda/list/"+row].Inset(2), s.at["agenda/list"]) != want {
				t.Errorf("%s: %s highlighted is not %v", s.name, row, want)
			}
		}
	})
	for _, item := range []string{"item/find", "item/sort"} {
		onScreens(t, func(u *agenda.User) {
			u.Click("agenda/menu/view")
			u.Point(u.Middle(item), 0)
		}, func(s screen) {
			found := shapes.Beside(s.picture, s.at["agenda/menu/view"])
			if !slices.ContainsFunc(found, func(r image.Rectangle) bool { return s.near(r, "menu/view") }) {
				t.Errorf("%s: the menu is at %v, not among %v", s.name, s.at["menu/view"], found)
			}
		})
	}
}

func TestTogglesShowTheirState(t *testing.T) {
	onScreens(t, func(u *agenda.User) {
		u.Press("Ctrl+P")
		u.Click("options/ages")
	}, func(s screen) {
		for toggle, want := range map[string]bool{"by-name": true, "by-surname": false, "confirm": true, "ages": false} {
			// The simulator gives a line's whole height, and a caption is only its ink.
			on := gadgets.New(s.picture)
			g, found := on.Indicator(on.Inked(s.at["options/"+toggle+"/text"]))
			s.is("options/"+toggle+"/box")(g.Rect, found)
			if g.State != map[bool]gadgets.State{true: gadgets.On, false: gadgets.Off}[want] {
				t.Errorf("%s: %s ticked is not %v", s.name, toggle, want)
			}
		}
	})
}

func TestOnlyTextUnderThePointerCountsAsHidden(t *testing.T) {
	for place, want := range map[string]bool{"agenda/menu/edit": true, "agenda/card": false} {
		onScreens(t, func(u *agenda.User) { u.Point(u.Middle(place).Add(image.Pt(0, map[bool]int{false: 40}[want])), 0) }, func(s screen) {
			if line, found := shapes.UnderPointer(s.picture, s.at["pointer"].Min); found != want {
				t.Errorf("%s: on %s the pointer hides %v", s.name, place, line)
			}
		})
	}
}

func TestOnlyTheChosenLineOfASmallPopUpIsHighlighted(t *testing.T) {
	const ground, panel, bar = 150, 20, 110
	line := func(i int) image.Rectangle { return image.Rect(100, 200+19*i, 300, 219+19*i) }
	for chosen := range 3 {
		picture := image.NewGray(image.Rect(0, 0, 640, 480))
		fill := func(area image.Rectangle, level uint8) {
			draw.Draw(picture, area, image.NewUniform(color.Gray{Y: level}), image.Point{}, draw.Src)
		}
		fill(picture.Rect, ground)
		fill(line(0).Union(line(2)).Inset(-19), panel)
		fill(line(chosen), bar)
		for i := range 3 {
			if got := shapes.Highlighted(frame.FromImage(picture), line(i), picture.Rect); got != (i == chosen) {
				t.Errorf("with line %d chosen, line %d highlighted is %v", chosen, i, got)
			}
		}
	}
}

func TestADialogCoversItsWindowAtAnyScale(t *testing.T) {
	for scale := 1; scale <= 4; scale++ {
		for _, closeBox := range []bool{true, false} {
			picture := image.NewGray(image.Rect(0, 0, 400*scale, 300*scale))
			fill := func(left, top, right, bottom int, level uint8) image.Rectangle {
				r := image.Rect(left*scale, top*scale, right*scale, bottom*scale)
				draw.Draw(picture, r, image.NewUniform(color.Gray{Y: level}), image.Point{}, draw.Src)
				return r
			}
			window := fill(10, 10, 390, 290, 250)
			fill(60, 60, 340, 240, 200)
			fill(60, 60, 340, 96, 150)
			if closeBox {
				fill(316, 73, 326, 83, 20)
			} else {
				fill(294, 73, 304, 83, 20) // a tab's last letter
			}
			if got := shapes.Covered(frame.FromImage(picture), window, fill(100, 150, 140, 160, 200)); got != closeBox {
				t.Errorf("at %d00%%, with a close box: %v, it is covered: %v", scale, closeBox, got)
			}
		}
	}
}

func TestAShortMenuIsNotCoveredByTheWindowUnderIt(t *testing.T) {
	picture := image.NewGray(image.Rect(0, 0, 500, 300))
	fill := func(r image.Rectangle, level uint8) image.Rectangle {
		draw.Draw(picture, r, image.NewUniform(color.Gray{Y: level}), image.Point{}, draw.Src)
		return r
	}
	fill(image.Rect(10, 10, 390, 290), 230)
	menu := fill(image.Rect(270, 100, 420, 146), 120)
	fill(menu.Inset(1), 255)
	if shapes.Covered(frame.FromImage(picture), menu, image.Rect(280, 107, 320, 118)) {
		t.Error("it is covered")
	}
	fill(image.Rect(200, 60, 340, 200), 180)
	if !shapes.Covered(frame.FromImage(picture), menu, image.Rect(280, 107, 320, 118)) {
		t.Error("a window on top of it is missed")
	}
}
