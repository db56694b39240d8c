package text

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"testing"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns/screentest"
)

func written(text string, ink, paper color.Color) *image.YCbCr {
	c := screentest.NewCanvas(image.Pt(400, 50), 1.1, paper)
	c.Text(image.Pt(30, 14), text, ink)
	return frame.FromImage(c.RGBA)
}

func find(t testing.TB, reader *Reader, words string, screen *image.YCbCr) (sure, doubts []Place) {
	t.Helper()
	places, err := reader.Page(screen, nil).Find(t.Context(), Phrase{Words: words}, screen.Rect)
	if err != nil {
		t.Fatal(err)
	}
	for _, place := range places {
		if place.Doubt == "" {
			sure = append(sure, place)
		} else {
			doubts = append(doubts, place)
		}
	}
	return sure, doubts
}

func TestLookAlikesAreNotAccepted(t *testing.T) {
	var reader Reader
	for shown, other := range map[string]string{"eth1": "ethl", "cpu8": "cpus", "port5": "portS", "tty0": "ttyO", "boot_log": "boot", "I agree": "l agree", "Ireland": "Treland"} {
		screen := written(shown, color.Black, color.White)
		if places, doubts := find(t, &reader, shown, screen); len(places)+len(doubts) != 1 {
			t.Errorf("%q is at %v", shown, places)
		}
		if places, doubts := find(t, &reader, other, screen); len(places) > 0 {
			t.Errorf("%q was taken for %q: %v, %v", shown, other, places, doubts)
		}
	}
}

func TestAPhraseWithACharacterThatCannotBeReadIsADoubt(t *testing.T) {
	var reader Reader
	screen := written("Hello Viet", color.Black, color.White)
	for phrase, want := range map[string]int{"Việt": 1, "Hello Việt": 1, "Nước": 0, "✓": 1, "ไทย": 1} {
		if places, doubts := find(t, &reader, phrase, screen); len(places) > 0 || len(doubts) != want {
			t.Errorf("%q: %v, %v", phrase, places, doubts)
		}
	}
}

func TestWhatIsDrawnOnALineDoesNotHideIt(t *testing.T) {
	for name, mark := range map[string]func(line image.Rectangle) image.Rectangle{
		"underline": func(r image.Rectangle) image.Rectangle { return image.Rect(r.Min.X, r.Max.Y+1, r.Max.X, r.Max.Y+2) },
		"caret":     func(r image.Rectangle) image.Rectangle { return image.Rect(r.Max.X, r.Min.Y-3, r.Max.X+1, r.Max.Y+4) },
		"frame":     func(r image.Rectangle) image.Rectangle { return image.Rect(r.Max.X, 0, r.Max.X+3, 50) },
	} {
		c := screentest.NewCanvas(image.Pt(300, 50), 1.1, color.White)
		c.Text(image.Pt(30, 14), "Total -789", color.Black)
		places, _ := find(t, new(Reader), "Total -789", frame.FromImage(c.RGBA))
		if len(places) != 1 {
			t.Fatal(places)
		}
		c.Fill(mark(places[0].Rect), color.Black)
		for phrase, want := range map[string]int{"Total -789": 1, "-78": 0, "789": 0, "otal": 0} {
			if places, _ := find(t, new(Reader), phrase, frame.FromImage(c.RGBA)); len(places) != want {
				t.Errorf("%s: %q is at %v", name, phrase, places)
			}
		}
	}
}

func TestTextOfEverySizeIsFoundOnce(t *testing.T) {
	for scale := 0.7; scale < 11; scale *= 1.2 {
		c := screentest.NewCanvas(image.Pt(int(140*scale), int(40*scale)), scale, color.White)
		c.Text(image.Pt(10, 10), "Restart 42", color.Black)
		screen := frame.FromImage(c.RGBA)
		lines, err := new(Reader).Read(t.Context(), screen, screen.Rect)
		if places, _ := find(t, new(Reader), "Restart 42", screen); len(places) != 1 || Join(lines) != "Restart 42" {
			t.Errorf("at %.1f times the size: %v, %q, %v", scale, places, Join(lines), err)
		}
	}
}

func TestPicturesOfOddSizesAreRead(t *testing.T) {
	screen := written("Hello", color.Black, color.White)
	for _, area := range []image.Rectangle{{}, image.Rect(33, 20, 34, 21), image.Rect(0, 20, 400, 23), image.Rect(35, 0, 38, 50), image.Rect(29, 13, 83, 33)} {
		part := screen.SubImage(area).(*image.YCbCr)
		if places, _ := find(t, new(Reader), "Hello", part); (len(places) == 1) != (area.Dx() == 54) {
			t.Errorf("%v: %v", area, places)
		}
	}
}

func TestAMissNamesTheLikeliestLine(t *testing.T) {
	screen := written("Save changes now", color.Black, color.White)
	page := new(Reader).Page(screen, nil)
	if line, _ := page.Nearest(t.Context(), Phrase{Words: "save change"}, screen.Rect); line.String() != "Save changes now" {
		t.Error(line)
	}
	if line, ok := page.Nearest(t.Context(), Phrase{Words: "Quit"}, screen.Rect); ok {
		t.Error(line)
	}
}

func TestGreyedWordsAreToldFromActiveOnes(t *testing.T) {
	var reader Reader
	grey := screentest.Grey
	for _, c := range []struct {
		ink, paper color.Color
		greyed     bool
	}{
		{grey(46), grey(246), false}, {grey(148), grey(246), true}, {grey(238), grey(53), false}, {grey(144), grey(53), true},
		{grey(170), grey(0), false}, {color.RGBA{215, 58, 73, 255}, grey(30), false},
		{color.RGBA{179, 209, 243, 255}, grey(255), true}, {grey(255), color.RGBA{53, 132, 228, 255}, false},
		{color.RGBA{154, 193, 241, 255}, color.RGBA{53, 132, 228, 255}, true},
	} {
		screen := written("Install", c.ink, c.paper)
		active, doubts := find(t, &reader, "Install", screen)
		if len(active) != 1 || active[0].Greyed != c.greyed {
			t.Errorf("%v: %v, doubts %v", c, active, doubts)
		}
	}
}

func TestAButtonWhoseColoursAreFadedIsGreyed(t *testing.T) {
	for _, paper := range []uint8{255, 33} {
		for _, opacity := range []float64{1, 0.65, 0.5} {
			faded := func(red, green, blue float64) color.RGBA {
				mix := func(level float64) uint8 { return uint8(level*opacity + float64(paper)*(1-opacity)) }
				return color.RGBA{mix(red), mix(green), mix(blue), 255}
			}
			for _, face := range []color.RGBA{faded(13, 110, 253), faded(25, 135, 84), faded(220, 53, 69)} {
				c := screentest.NewCanvas(image.Pt(200, 70), 1, screentest.Grey(paper))
				c.Fill(image.Rect(40, 16, 120, 52), face)
				c.Text(image.Pt(56, 25), "Submit", faded(255, 255, 255))
				if found, _ := find(t, new(Reader), "Submit", frame.FromImage(c.RGBA)); len(found) != 1 || found[0].Greyed != (opacity < 1) {
					t.Errorf("%v on %d: %v", face, paper, found)
				}
			}
		}
	}
}

func TestWordsThatDifferOnlyInHueAreNeverAbsent(t *testing.T) {
	var reader Reader
	for _, colours := range [][2]color.RGBA{{{255, 0, 0, 255}, {76, 76, 76, 255}}, {{255, 40, 40, 255}, {0, 175, 0, 255}}, {{0, 0, 255, 255}, {30, 30, 30, 255}}, {{255, 255, 0, 255}, {226, 226, 226, 255}}} {
		sharp := written("Disk failure", colours[0], colours[1])
		if places, _ := find(t, &reader, "Disk failure", sharp); len(places) != 1 || places[0].Greyed {
			t.Errorf("%v: %v", colours, places)
		}
		if places, doubts := find(t, &reader, "Disk mounted", sharp); len(places)+len(doubts) > 0 {
			t.Errorf("%v: other words are at %v, %v", colours, places, doubts)
		}
		var file bytes.Buffer
		if err := jpeg.Encode(&file, sharp, &jpeg.Options{Quality: 80}); err != nil {
			t.Fatal(err)
		}
		blurred, err := jpeg.Decode(&file)
		if err != nil {
			t.Fatal(err)
		}
		if places, doubts := find(t, &reader, "Disk failure", frame.FromImage(blurred)); len(places)+len(doubts) == 0 {
			t.Errorf("%v: absent through JPEG", colours)
		}
	}
}

func TestAColouredIconCastsNoDoubt(t *testing.T) {
	c := screentest.NewCanvas(image.Pt(400, 50), 1.1, color.White)
	c.Text(image.Pt(30, 14), "Q3", color.Black)
	for x := 100; x < 300; x += 24 {
		c.Lamp(image.Pt(x, 12), color.RGBA{220, 30, 30, 255})
		c.Fill(image.Rect(x-2, 26, x+16, 32), color.RGBA{255, 255, 0, 255})
	}
	if places, doubts := find(t, new(Reader), "Q3", frame.FromImage(c.RGBA)); len(places) != 1 || len(doubts) > 0 {
		t.Error(places, doubts)
	}
}

func TestARowOfSignsIsNeverReadAsNothing(t *testing.T) {
	for _, signs := range []string{"###", "***", "???", "####", "****", "*****"} {
		screen := written(signs, color.Black, color.White)
		if lines, err := new(Reader).Read(t.Context(), screen, screen.Rect); err != nil || len(lines) == 0 {
			t.Errorf("%s: %v, %v", signs, lines, err)
		}
	}
}

func TestABlueLinkInADarkBoxIsNotGreyed(t *testing.T) {
	c := screentest.NewCanvas(image.Pt(400, 70), 1.1, screentest.Grey(20))
	c.Fill(image.Rect(10, 8, 150, 38), screentest.Grey(56))
	c.Text(image.Pt(30, 14), "terms of use", color.RGBA{53, 132, 228, 255})
	if places, _ := find(t, new(Reader), "terms of use", frame.FromImage(c.RGBA)); len(places) != 1 || places[0].Greyed {
		t.Error(places)
	}
}

func TestABadFirstLookProvesNoAbsence(t *testing.T) {
	screen, err := frame.Load("testdata/ok-beside-icon.png")
	if err != nil {
		t.Fatal(err)
	}
	if sure, doubts := find(t, new(Reader), "OK", screen); len(sure)+len(doubts) != 1 {
		t.Error(sure, doubts)
	}
}
