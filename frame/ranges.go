package frame

import "math"

// Television's range has luma from 16 to 235, and chroma from 16 to 240.
const limitedBlack, lumaLevels, chromaLevels = 16, 219, 224

// These tables take a sample from television's limited range to a frame's full range, and back.
var (
	FullLuma      = rescaled(limitedBlack, 0, 255.0/lumaLevels)
	FullChroma    = rescaled(128, 128, 255.0/chromaLevels)
	LimitedLuma   = rescaled(0, limitedBlack, lumaLevels/255.0)
	LimitedChroma = rescaled(0, limitedBlack, chromaLevels/255.0)
)

// rescaled is the line of a slope that takes one level to another.
func rescaled(from, to int, slope float64) (table [256]uint8) {
	for level := range table {
		table[level] = uint8(min(max(to+int(math.Round(float64(level-from)*slope)), 0), 255))
	}
	return table
}
