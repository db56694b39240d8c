package text

import (
	"bytes"
	"encoding/json"
	"image"
	"math"
	"os"
	"testing"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/scene/convnet"
)

// The files testdata/reference* are what PyTorch computes, in floating point, with the weights that train/export.py wrote beside them.

func reference(t *testing.T, name string) *image.Gray {
	picture, err := frame.LoadImage("testdata/reference" + name + ".png")
	if err != nil {
		t.Fatal(err)
	}
	return picture.(*image.Gray)
}

func TestTheDetectorComputesWhatTrainingDoes(t *testing.T) {
	screen, want := reference(t, ""), reference(t, "-cores")
	trained().Detector.Run(screen.Rect.Size(), func(in *convnet.Tensor) { writeEdges(in, screen) }, func(answers *convnet.Tensor) {
		for i, level := range want.Pix {
			at := image.Pt(i%want.Stride, i/want.Stride)
			if got := 1 / (1 + math.Exp(-answer(cellAt(answers, at)[0]))); math.Abs(got-float64(level)/255) > 0.25 {
				t.Errorf("cell %v: %.2f, want %.2f", at, got, float64(level)/255)
			}
		}
	})
}

func TestTheRecogniserComputesWhatTrainingDoes(t *testing.T) {
	var want struct {
		Left        int
		Middle, Cap float64
		Classes     []int
		Chances     []float64
	}
	data, err := os.ReadFile("testdata/reference.json")
	if err != nil || json.Unmarshal(data, &want) != nil {
		t.Fatal(err, string(data))
	}
	pixels := reference(t, "-strip")
	s := cutStrip(reference(t, ""), want.Left, want.Left+int(float64(pixels.Stride)*want.Cap/stripCap), want.Middle, want.Cap, 1)
	if s.Rect != pixels.Rect {
		t.Fatal(s.Rect, pixels.Rect)
	}
	for i, level := range pixels.Pix {
		// The training code rounds once more, before the contrast is stretched.
		if math.Abs(float64(s.Pix[i])-float64(level)) > 2+2*math.Abs(s.gain) {
			t.Fatalf("pixel %d is %d, want %d", i, s.Pix[i], level)
		}
	}
	s.Gray = pixels
	s.recognise(func(answers *convnet.Tensor) {
		for i, class := range want.Classes {
			got := 0.0
			for _, c := range chancesIn(nil, answers.From(i, 0), trained().classes) {
				if c.char == trained().classes[class] {
					got = c.chance
				}
			}
			if math.Abs(got-want.Chances[i]) > 0.25 {
				t.Errorf("frame %d: %q has %.2f, want %.2f", i, trained().classes[class], got, want.Chances[i])
			}
		}
	})
}

func TestWeightsOfAnotherVersionOrLengthAreRefused(t *testing.T) {
	for _, file := range [][]byte{nil, bytes.Replace(weights, []byte("reader 1"), []byte("reader 2"), 1), weights[:len(weights)-1]} {
		if _, err := parseModel(file); err == nil {
			t.Errorf("%d bytes were accepted", len(file))
		}
	}
}
