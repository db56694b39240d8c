package gadgets

import (
	"encoding/json"
	"image"
	"image/jpeg"
	"math"
	"os"
	"slices"
	"testing"
)

// train/export.py writes testdata/reference.json, which is what PyTorch computes in floating point from the picture beside it.
func TestTheNetworkComputesWhatTrainingDoes(t *testing.T) {
	var want struct {
		Left           int
		Middle, Height float64
		Frames         [][]float64
	}
	data, err := os.ReadFile("testdata/reference.json")
	if err != nil || json.Unmarshal(data, &want) != nil {
		t.Fatal(err, string(data))
	}
	file, err := os.Open("testdata/reference.jpg")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, err := jpeg.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	b := band{want.Left, want.Middle, want.Height / bandText, len(want.Frames) * frameWidth}
	const wayUnit = 16
	for i, f := range New(picture.(*image.YCbCr)).read(b) {
		got := slices.Concat(f.classes[:], f.states[:], []float64{f.disabled})
		for _, way := range []float64{f.left - f.x, f.top - b.middle, f.right - f.x, f.bottom - b.middle} {
			got = append(got, way/b.scale/wayUnit)
		}
		if !slices.EqualFunc(got, want.Frames[i], func(a, b float64) bool { return math.Abs(a-b) < 0.2 }) {
			t.Errorf("frame %d: %.2f, want %.2f", i, got, want.Frames[i])
		}
	}
}
