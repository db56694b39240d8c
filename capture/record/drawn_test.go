package record_test

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/lootrig/lootrig/capture/capturetest" //nolint:revive // the tests read as what a person does
	"github.com/lootrig/lootrig/capture/record"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/patterns/screentest"
)

// drawn is a session whose screens the test paints.
type drawn struct {
	*screentest.Canvas
	t        *testing.T
	recorder *record.Recorder
	now      time.Time
}

func newDrawn(t *testing.T) *drawn {
	skipIfShort(t)
	return &drawn{screentest.NewCanvas(image.Pt(640, 480), 1, color.White), t, record.New(record.Options{}), time.Now().Add(-time.Minute)}
}

// show films the canvas, and lets some time pass.
func (d *drawn) show(lasting time.Duration) {
	Must(d.t, d.recorder.Frame(frame.Of(frame.FromImage(d.RGBA), d.now)))
	d.now = d.now.Add(lasting)
}

func (d *drawn) send(reports ...hid.Report) {
	for _, report := range reports {
		d.recorder.Touch(report, d.now)
		d.now = d.now.Add(40 * time.Millisecond)
	}
}

func (d *drawn) press(key hid.Key) { d.send(hid.Report{Keys: [6]hid.Key{key}}, hid.Report{}) }

func (d *drawn) pointerAt(at image.Point) hid.Report {
	return hid.Report{Kind: hid.AbsolutePointer, X: hid.ToAbsolute(at.X, d.Rect.Dx()), Y: hid.ToAbsolute(at.Y, d.Rect.Dy())}
}

func (d *drawn) click(at image.Point, buttons hid.Buttons) {
	up := d.pointerAt(at)
	down := up
	down.Buttons = buttons
	d.send(up, down, up)
}

// list clears the screen, and writes some lines from 40,40 down, 24 pixels apart.
func (d *drawn) list(lines ...string) {
	d.Fill(d.Rect, color.White)
	for i, line := range lines {
		d.Text(image.Pt(40, 40+24*i), line, color.Black)
	}
}

func (d *drawn) save() (r recording) {
	var err error
	r.Summary, err = d.recorder.Save(d.t.Context(), filepath.Join(d.t.TempDir(), "session.loot"))
	Must(d.t, err)
	text, err := os.ReadFile(r.Path)
	Must(d.t, err)
	r.script = string(text)
	d.t.Log(r.script)
	return r
}

func (r recording) lacks(t *testing.T, statement string) {
	t.Helper()
	if strings.Contains(r.script, statement) {
		t.Errorf("the script has %s", statement)
	}
}

const look = 2 * time.Second

func TestAButtonInBracketsIsNotTakenForTheOneBeforeIt(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("[ Delete ] [ Keep ]")
	d.show(look)
	d.click(image.Pt(120, 48), hid.LeftButton)
	d.list("Nothing was changed")
	d.show(look)
	d.save().has(t, `Mouse.Click(Text("Keep")`)
}

func TestADeletedRowIsCheckedAndNotTheOneThatFollowsIntoView(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("Apples", "Bread", "Carrots", "Dates", "Flour")
	d.show(look)
	d.press(hid.KeyDelete)
	d.list("Apples", "Carrots", "Dates", "Flour", "Garlic")
	d.show(look)
	r := d.save()
	r.has(t, `WaitGone(Caption("Bread")`)
	r.lacks(t, "Garlic")
}

func TestAClickAtTheEdgeOfARowTakesTheRowThatItSelects(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("Apples", "", "Bread", "", "Carrots")
	d.show(look)
	d.click(image.Pt(200, 78), hid.LeftButton)
	d.Fill(image.Rect(20, 78, 400, 112), screentest.Grey(200))
	d.Text(image.Pt(40, 88), "Bread", color.Black)
	d.show(look)
	d.save().has(t, `Mouse.Click(Caption("Bread")`)
}

func TestALineThatScrollsInIsChecked(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("Apples", "Bread", "Carrots", "Dates", "Flour")
	d.show(look)
	d.press(hid.KeyEnter)
	d.list("Bread", "Carrots", "Dates", "Flour", "Garlic")
	d.show(look)
	d.save().has(t, `Wait(Caption("Garlic")`)
}

// chooseForApples clicks Remember in the context menu of a list's first line.
func (d *drawn) chooseForApples() {
	d.list("Apples", "Bread", "Carrots")
	d.show(look)
	d.click(image.Pt(44, 48), hid.RightButton)
	d.Box(image.Rect(30, 58, 200, 180), color.Black, screentest.Grey(230))
	d.Text(image.Pt(60, 120), "Properties", color.Black)
	d.Text(image.Pt(60, 150), "Remember", color.Black)
	d.show(look)
	d.click(image.Pt(80, 158), hid.LeftButton)
}

func TestWhatAContextMenuRemovesIsChecked(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.chooseForApples()
	d.list("", "Bread", "Carrots")
	d.show(look)
	d.save().has(t, `WaitGone(Caption("Apples")`)
}

func TestWhatAMenuCoveredIsNoCheckOfItsItem(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.chooseForApples()
	d.list("Apples", "Bread", "Carrots")
	d.Text(image.Pt(400, 300), "Bread", color.Black)
	d.Text(image.Pt(400, 324), "was noted", color.Black)
	d.show(look)
	r := d.save()
	r.has(t, `ClickItem(Caption("Remember")`, "was noted")
	r.lacks(t, `"Bread"`)
}

func TestInputWaitsWhileAProgramPausesBetweenDrawings(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("Ready")
	d.show(look)
	d.press(hid.KeyEnter)
	d.list("The entry was added")
	d.Fill(image.Rect(0, 200, 640, 280), screentest.Grey(128))
	d.show(200 * time.Millisecond)
	d.Fill(image.Rect(0, 400, 640, 480), screentest.Grey(128))
	d.show(look)
	d.press(hid.KeyEsc)
	d.save().has(t, "Settle(1000ms)")
}

func TestALastStepWithoutACheckIsMarkedAndGivenTimeToFinish(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("Ready")
	d.show(look)
	d.press(hid.KeyEnter)
	d.Fill(image.Rect(0, 400, 640, 480), screentest.Grey(128))
	d.show(200 * time.Millisecond)
	d.list("Ready")
	d.show(look)
	d.save().has(t, "// Not proved: nothing lasting", "Settle(1s)")
}

func TestAnIconThatChangesUnderItsClickIsChecked(t *testing.T) {
	t.Parallel()
	for changes, want := range map[bool]string{true: "ClickToSelect(Pattern(", false: "// Not proved: nothing lasting"} {
		d := newDrawn(t)
		d.list("Letter")
		d.Box(image.Rect(200, 40, 224, 64), color.Black, color.White)
		d.Fill(image.Rect(200, 40, 224, 46), color.Black)
		d.Fill(image.Rect(214, 54, 224, 64), color.Black)
		d.show(look)
		d.click(image.Pt(212, 52), hid.LeftButton)
		if changes {
			d.Fill(image.Rect(214, 54, 223, 63), color.White)
		}
		d.show(look)
		d.press(hid.KeyEnter)
		d.list("The letter was sent")
		d.show(look)
		d.save().has(t, want)
	}
}

func TestARowOfLettersIsNotOneCaption(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("B  K  U", "", "Ready")
	d.show(look)
	d.click(image.Pt(44, 48), hid.LeftButton)
	d.list("B  K  U", "", "The words are bold")
	d.show(look)
	r := d.save()
	r.has(t, "The words are bold")
	r.lacks(t, `"B K`)
}

func TestWhatAMenuLeavesOfAWordIsNoCheck(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("Lisbon", "Amsterdam", "Dublin")
	d.show(look)
	d.click(image.Pt(44, 72), hid.RightButton)
	d.Fill(image.Rect(30, 62, 200, 84), screentest.Grey(170))
	d.Text(image.Pt(40, 64), "Amster", color.Black)
	d.Text(image.Pt(130, 120), "Properties", color.Black)
	d.show(look)
	d.click(image.Pt(500, 400), hid.LeftButton)
	r := d.save()
	r.has(t, `"Properties"`)
	r.lacks(t, `"Amster"`)
}

func TestTypingBesideASpinnerIsNoSecret(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("Title")
	d.show(look)
	for i, key := range []hid.Key{hid.KeyB, hid.KeyE, hid.KeyA, hid.KeyN, hid.KeyS} {
		d.press(key)
		d.list("Title", "beans"[:i+1])
		for _, level := range []uint8{0, 160, 40, 200} {
			d.Fill(image.Rect(500, 300, 516, 316), screentest.Grey(level))
			d.show(30 * time.Millisecond)
		}
	}
	d.save().has(t, `Keyboard.Type("beans")`)
}

func TestALineWithRoomAfterItIsCheckedWhole(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("sweep the hall", "paint the porch")
	d.show(look)
	d.press(hid.KeyEnter)
	d.list("sweep the hall and the stairs", "paint the porch")
	d.show(look)
	d.save().has(t, `Caption("sweep the hall and the stairs")`)
}

func TestAPaleIconIsKnownByTheNameUnderIt(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("Ready")
	for i, name := range []string{"budget", "report", "letter"} {
		d.Fill(image.Rect(100, 100, 144, 156).Add(image.Pt(120*i, 0)), screentest.Grey(244))
		d.Text(image.Pt(102+120*i, 164), name, color.Black)
	}
	d.show(look)
	d.click(image.Pt(250, 120), hid.RightButton)
	d.Text(image.Pt(300, 300), "Properties", color.Black)
	d.show(look)
	d.save().has(t, `ClickRight(Beside(Caption("report"), 0, -`)
}

func TestACheckLeavesOutQuotedNamesAndBars(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("Ready")
	d.show(look)
	d.press(hid.KeyEnter)
	d.list(`"brochure" has 22 bytes`)
	d.show(look)
	d.save().has(t, `Wait(Text("has 22 bytes").Likely())`)
}

func TestAnIconIsCutAsItWasBeforeThePointerLitIt(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	plus := func() {
		d.Fill(image.Rect(300, 207, 316, 209), color.Black)
		d.Fill(image.Rect(307, 200, 309, 216), color.Black)
	}
	d.list("Ready")
	plus()
	d.send(d.pointerAt(image.Pt(40, 400)))
	d.show(look)
	d.send(d.pointerAt(image.Pt(308, 208)))
	d.Box(image.Rect(294, 194, 322, 222), color.Black, screentest.Grey(210))
	plus()
	d.show(look)
	d.click(image.Pt(308, 208), hid.LeftButton)
	d.list("The entry was added")
	d.show(look)
	r := d.save()
	r.has(t, `Mouse.Click(Pattern("icon")`)
	icon, err := frame.Load(filepath.Join(filepath.Dir(r.Path), "patterns", "icon.png"))
	Must(t, err)
	if ground := frame.Median(icon, icon.Rect).Y; ground < 250 {
		t.Errorf("the icon was cut on a ground of %d", ground)
	}
}

func TestANumberAfterARuleIsNoPartOfACheck(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.list("Apples", "Bread")
	d.show(look)
	d.press(hid.KeyInsert)
	d.Fill(image.Rect(100, 308, 192, 309), color.Black)
	d.Text(image.Pt(200, 300), "20 bytes marked", color.Black)
	d.show(look)
	d.save().has(t, `Wait(Text("bytes marked")`)
}

func TestASlideIsFoundByItsNumberAndNotTakenForABox(t *testing.T) {
	t.Parallel()
	d := newDrawn(t)
	d.Text(image.Pt(22, 20), "Slides", color.Black)
	d.Box(image.Rect(20, 40, 200, 440), screentest.Grey(120), color.White)
	for i, number := range []string{"14", "15", "16"} {
		slide := image.Rect(56, 50, 186, 130).Add(image.Pt(0, 100*i))
		d.Text(slide.Min.Sub(image.Pt(24, 0)), number, color.Black)
		d.Box(slide, screentest.Grey(90), color.White)
		for y := 10; y < 70; y += 8 {
			d.Fill(image.Rect(12, y, 118, y+3).Add(slide.Min), screentest.Grey(150))
		}
	}
	d.show(look)
	d.click(image.Pt(120, 189), hid.LeftButton)
	d.Text(image.Pt(300, 300), "Lunch break", color.Black)
	d.show(look)
	d.save().has(t, `Mouse.Click(Beside(Caption("15")`)
}
