package scene

import "image"

// AtTitleHeight reports whether a line is as near to the top of its window as a title is.
func AtTitleHeight(line, window image.Rectangle) bool {
	const deepest = 2 // text heights
	return line.In(window) && line.Min.Y-window.Min.Y <= deepest*line.Dy()
}
