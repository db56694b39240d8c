package runner_test

import (
	"errors"
	"image"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/trace"
)

func TestAFullDiskLosesNoVerdict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, "pc=sim://agenda")
		l.options.Create = func(string) (io.WriteCloser, error) { return nil, errors.New("no space left on device") }
		results := l.run(t.Context(), `Test "a" do Screen.Wait(Pattern("logo")) endtest; Test "b" do Keyboard.Press("F1") endtest`)
		l.want(results, trace.Failed, trace.Passed)
	})
}

func TestASecretIsInNoEvidenceAsTextKeysOrPixels(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const secret = "Zq7wxj"
		l := newLab(t, "pc=sim://agenda?lag=40ms").withSecret(secret)
		results := l.run(t.Context(), `program
			Keyboard.Press("Ctrl+F")
			Screen.Wait(Pattern("search/title"))
			Keyboard.Type(Secret("SURNAME"))
			Print("Zq7" + "wxj")
			Fail("Zq7" + "wxj")`, `program Screen.Shot(); Print("a second script sees the same screen")`)
		l.want(results, trace.Failed, trace.Passed)
		machine := l.machines["pc"]
		if state := machine.State(); state.Values["search/name"] != secret {
			t.Fatalf("the machine got %q", state.Typed)
		}
		field, ink := machine.Locate("search/name").Inset(4), 0
		var acts []string
		for entry, err := range trace.Read(l.options.Dir) {
			l.must(err)
			if entry.Kind == trace.KindAct {
				acts = append(acts, entry.Text)
			}
			if text := entry.Text + string(entry.Data); strings.Contains(text, secret) || entry.Result != nil && strings.Contains(entry.Result.Message+entry.Result.Output[0], secret) {
				t.Errorf("leaked in %+v", entry)
			}
			if entry.Frame != nil && len(acts) > 0 && entry.At > 100*time.Millisecond {
				ink = max(ink, darkPixels(entry.Frame, field))
			}
		}
		const caret = 40
		if shown := darkPixels(frame.Of(frame.FromImage(machine.Screenshot()), time.Now()), field); len(acts) != 1 || ink > caret || shown <= 2*caret || l.printed[0] != redact.Mask {
			t.Errorf("acts %v; %d of the screen's %d dark pixels are in the film; printed %v", acts, ink, shown, l.printed)
		}
	})
}

func darkPixels(f *frame.Frame, area image.Rectangle) (count int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if f.Picture.YCbCrAt(x, y).Y < 90 {
				count++
			}
		}
	}
	return count
}

func TestVerificationCountsWhatWasNotExecuted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, "pc=sim://agenda")
		l.run(t.Context(), `
			procedure Tab() { Keyboard.Press("Tab") }
			program
				Tab(); Tab()
				if false then Keyboard.Press("Esc") endif
				Mouse.Click(Pattern("logo"))
				Tab()`)
		log, err := trace.Load(l.options.Dir)
		l.must(err)
		verifications, err := log.Verify()
		l.must(err)
		if v := verifications[0]; v.Set != [2]int{1, 2} || v.Count != [2]int{2, 4} || v.Order != [2]int{2, 4} || v.Missing[0].Line != 6 {
			t.Errorf("%+v", v)
		}
	})
}

func TestAResultKeepsOnlySoMuchAndSaysWhatItLacks(t *testing.T) {
	l := newLab(t)
	result := l.run(t.Context(), `program
		for i = 1 to 100 do Print("é".Repeat(10_000)) loop
		for i = 1 to 10_005 do Metric("m", i) loop`)[0]
	if kept := len(strings.Join(result.Output, "")); kept > 270<<10 || !strings.HasSuffix(result.Output[0], "é…") || len(l.printed[99]) != 20_000 {
		t.Errorf("kept %d bytes", kept)
	}
	if len(result.Metrics) != 10_000 || !strings.HasSuffix(result.Notes()[0], "only in the trace: 5") {
		t.Errorf("kept %d metrics: %q", len(result.Metrics), result.Notes())
	}
}
