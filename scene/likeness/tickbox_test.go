package likeness

import (
	"image"
	"testing"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/scene/gadgets"
)

func TestShadingIsNoMarkInATickBoxButAFaintDashIs(t *testing.T) {
	box := image.Rect(4, 4, 20, 20)
	filled := func(level func(y int) int) filling {
		picture := image.NewGray(image.Rect(0, 0, 24, 24))
		for i := range picture.Pix {
			picture.Pix[i] = uint8(level(i / picture.Stride))
		}
		return fillingOf(frame.FromImage(picture), box)
	}
	plain, shaded := filled(func(int) int { return 240 }), filled(func(y int) int { return 255 - 2*y })
	dashed := filled(func(y int) int { return map[bool]int{true: 225, false: 240}[y == 11 || y == 12] })
	if plain.mayDiffer(shaded, gadgets.Off, false) || !plain.mayDiffer(dashed, gadgets.Off, false) {
		t.Errorf("plain %+v, shaded %+v, dashed %+v", plain, shaded, dashed)
	}
}
