package convnet

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/lootrig/lootrig/internal/vector"
)

func randomLayer(r *rand.Rand) *layer {
	l := &layer{Inputs: vector.Channels, Outputs: vector.Channels, Dilation: 1 + r.IntN(2),
		Kernel: image.Pt(1+2*r.IntN(2), 1+2*r.IntN(2)), Stride: image.Pt(1+r.IntN(2), 1+r.IntN(2))}
	l.Padding, l.Residual = l.reach().Div(2), l.Stride == image.Pt(1, 1)
	var factors vector.Factors
	weights := make([]vector.Weights, len(l.offsets(nil, 0)))
	for k := range vector.Channels {
		factors.Scale[k], factors.Bias[k], factors.Carry[k] = 0.005, 100, 0.3
		for g := range weights {
			weights[g][k][r.IntN(vector.Group)] = int8(r.IntN(41) - 20)
		}
	}
	l.blocks = []*vector.Filters{vector.NewFilters(factors, weights)}
	return l
}

func TestCopiedOutputsAreThoseThatWouldBeComputed(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		l := randomLayer(r)
		var in, got, want Tensor
		in.shape(image.Pt(1+r.IntN(150), 1+r.IntN(12)), l.Padding, l.Inputs)
		for range 4 {
			box, level := image.Rect(r.IntN(150), r.IntN(12), r.IntN(150), r.IntN(12)).Intersect(image.Rectangle{Max: in.Size}), byte(r.IntN(256))
			for y := box.Min.Y; y < box.Max.Y; y++ {
				Fill(in.From(box.Min.X, y)[:box.Dx()*l.Inputs], level)
			}
		}
		l.apply(&got, &in, image.Point{})
		want.shape(got.Size, image.Point{}, l.Outputs)
		for y := range got.Size.Y {
			l.convolve(&want, &in, 0, got.Size.X, y)
			if !bytes.Equal(got.Row(y), want.Row(y)) {
				t.Fatalf("row %d of %v differs under %+v", y, got.Size, l)
			}
		}
	}
}
