package correct

import (
	"image"
	"slices"
)

// Detail is looked for in the cells of a grid that lie along the picture's edges.
const (
	cellsAcross, cellsDown = 32, 16
	// rim is the share of the width and the height that counts as an edge.
	rim = 8
	// captionCells leaves room for a few words in a corner.
	captionCells = 8
	// contrast is more than noise or a gradient gives one cell.
	contrast = 40
)

// mayBeOwn reports whether a picture is of a kind that grabbers make up: a test
// card, or a plain ground with at most a logo in the middle and a caption.
func mayBeOwn(picture *image.YCbCr) bool {
	if colourful(topRow(picture)) {
		return true
	}
	size, detailed := picture.Rect.Size(), 0
	middle := image.Rect(cellsAcross/rim, cellsDown/rim, cellsAcross-cellsAcross/rim, cellsDown-cellsDown/rim)
	for i := range cellsAcross * cellsDown {
		x, y := i%cellsAcross, i/cellsAcross
		cell := image.Rect(x*size.X/cellsAcross, y*size.Y/cellsDown, (x+1)*size.X/cellsAcross, (y+1)*size.Y/cellsDown)
		if !image.Pt(x, y).In(middle) && hasDetail(picture, cell) {
			if detailed++; detailed > captionCells {
				return false
			}
		}
	}
	return true
}

func hasDetail(picture *image.YCbCr, cell image.Rectangle) bool {
	luma := span{255, 0}
	// Every letter crosses one row in three.
	for y := cell.Min.Y; y < cell.Max.Y && !cell.Empty(); y += 3 {
		row := picture.Y[picture.YOffset(cell.Min.X, y):][:cell.Dx()]
		if luma.add(slices.Min(row), slices.Max(row)); luma.brightest-luma.darkest > contrast {
			return true
		}
	}
	return false
}
