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
	// captionLines leaves room for a logo, a message and some advice.
	captionLines = 5
)

// mayBeOwn reports whether a picture is of a kind that grabbers make up: a test
// card, or a plain ground with at most a logo and a few lines in the middle, and a caption.
func mayBeOwn(picture *image.YCbCr) bool {
	if colourful(topRow(picture)) {
		return true
	}
	detailed := 0
	middle := image.Rect(cellsAcross/rim, cellsDown/rim, cellsAcross-cellsAcross/rim, cellsDown-cellsDown/rim)
	for i := range cellsAcross * cellsDown {
		if !image.Pt(i%cellsAcross, i/cellsAcross).In(middle) && hasDetail(picture, cellOf(picture, i)) {
			if detailed++; detailed > captionCells {
				return false
			}
		}
	}
	return linesOfText(picture) <= captionLines
}

func cellOf(picture *image.YCbCr, index int) image.Rectangle {
	x, y, size := index%cellsAcross, index/cellsAcross, picture.Rect.Size()
	return image.Rect(x*size.X/cellsAcross, y*size.Y/cellsDown, (x+1)*size.X/cellsAcross, (y+1)*size.Y/cellsDown)
}

// linesOfText counts the runs of rows that cross a word's worth of strokes.
func linesOfText(picture *image.YCbCr) (lines int) {
	const wordEdges, lineHeight = 10, 5
	run := 0
	for y := range picture.Rect.Dy() {
		row, edges := picture.Y[picture.YOffset(0, y):][:picture.Rect.Dx()], 0
		for x := 2; x < len(row); x += 2 {
			if step := int(row[x]) - int(row[x-2]); uint(step+contrast) > 2*contrast {
				edges++
			}
		}
		if run++; edges < wordEdges {
			run = 0
		} else if run == lineHeight {
			lines++
		}
	}
	return lines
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
