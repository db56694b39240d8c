package text

import (
	"image"
	"image/color"
	"testing"

	"golang.org/x/image/draw"

	"github.com/lootrig/lootrig/frame"
)

// squeezed draws text so many times as wide as written does.
func squeezed(text string, across float64) *image.YCbCr {
	whole := written(text, color.Black, color.White)
	small := image.NewRGBA(image.Rect(0, 0, int(across*float64(whole.Rect.Dx())), whole.Rect.Dy()))
	draw.CatmullRom.Scale(small, small.Rect, whole, whole.Rect, draw.Src, nil)
	return frame.FromImage(small)
}

func TestATightFontLosesNoNarrowLetter(t *testing.T) {
	for _, words := range []string{"Unfiltered list", "utilities", "Fill all fields", "conflicts", "Initialization", "availability", "Multiline title", "Illustrations"} {
		var reader Reader
		screen := squeezed(words, 0.7)
		if lines, err := reader.Read(t.Context(), screen, screen.Rect); err != nil || Join(lines) != words {
			t.Errorf("%q is read as %q (%v)", words, Join(lines), err)
		}
		if sure, _ := find(t, &reader, words, screen); len(sure) != 1 {
			t.Errorf("%q is found %d times", words, len(sure))
		}
	}
}

func TestGarbledWordsProveNoAbsenceOfTheirLikes(t *testing.T) {
	for _, words := range []string{"utilities", "Initialization", "Illustrations"} {
		screen := squeezed(words, 0.42)
		if sure, doubts := find(t, new(Reader), words, screen); len(sure)+len(doubts) == 0 {
			t.Errorf("%q is said not to be there", words)
		}
		if sure, doubts := find(t, new(Reader), "Kernel panic", screen); len(sure)+len(doubts) > 0 {
			t.Errorf("%q casts doubt on other words", words)
		}
	}
}

func TestASpaceStillPartsTwoWords(t *testing.T) {
	for shown, joined := range map[string]string{"Log in": "Login", "Set up": "Setup", "Back up": "Backup", "Any one": "Anyone", "Check out": "Checkout", "Work space": "Workspace"} {
		for _, across := range []float64{1, 0.8} {
			if sure, _ := find(t, new(Reader), joined, squeezed(shown, across)); sure != nil {
				t.Errorf("%q at a width of %v is taken for %q", shown, across, joined)
			}
		}
	}
}

func TestTinyWordsProveNoAbsenceOfTheirLikes(t *testing.T) {
	const line = "A visual overview of your desktop"
	whole := written(line, color.Gray{70}, color.White)
	small := image.NewRGBA(image.Rectangle{Max: whole.Rect.Size().Mul(9).Div(20)})
	draw.BiLinear.Scale(small, small.Rect, whole, whole.Rect, draw.Src, nil)
	for words, listed := range map[string]bool{line: true, "overview": true, "your desktop": true, "Kernel panic": false} {
		if sure, doubts := find(t, new(Reader), words, frame.FromImage(small)); len(sure)+len(doubts) > 0 != listed {
			t.Errorf("%q: %v, %v", words, sure, doubts)
		}
	}
}
