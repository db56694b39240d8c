package likeness

import (
	"bytes"
	"image"
	"slices"
	"unicode/utf8"
)

// tracing is the clusters of a whole picture, apart from those of its words.
type tracing struct {
	picture  *image.YCbCr
	clusters []cluster
}

// clusters traces only what has changed since an earlier picture was traced. The text must have been read.
func (s *Screen) clusters() []cluster {
	s.tracingOnce.Do(func() {
		now, changed := &tracing{picture: s.picture}, s.picture.Rect
		if before := s.latest.Load(); before != nil && before.picture.Rect == s.picture.Rect && before.picture.SubsampleRatio == s.picture.SubsampleRatio {
			changed = difference(before.picture, s.picture)
			if !changed.Empty() {
				changed = changed.Inset(-2 * widestGap)
			}
			for _, c := range before.clusters {
				if !c.rect.Overlaps(changed) {
					now.clusters = append(now.clusters, cluster{c.blot, s.picture, c.drawn})
				}
			}
		}
		if !changed.Empty() {
			found := findClusters(s.picture, findBlots(s.picture, changed.Inset(-largestIcon-widestGap), s.longWords()...))
			now.clusters = append(now.clusters, slices.DeleteFunc(found, func(c cluster) bool { return !c.rect.Overlaps(changed) })...)
		}
		s.latest.Store(now)
	})
	return s.latest.Load().clusters
}

// longWords are the places of the words that are surely no part of an icon.
func (s *Screen) longWords() (places []image.Rectangle) {
	const longestInAnIcon = 4
	for _, line := range s.captions {
		if utf8.RuneCountInString(line.String()) <= longestInAnIcon {
			continue
		}
		for i, w := range line {
			// The first word of a line may be an icon, read as a letter or with one.
			if w.Sure && (i > 0 || utf8.RuneCountInString(w.Text) > 1) {
				places = append(places, w.Rect.Inset(-1))
			}
		}
	}
	return places
}

// difference covers the pixels in which two pictures of one size differ.
func difference(a, b *image.YCbCr) (changed image.Rectangle) {
	const stretch = 128
	for y := a.Rect.Min.Y; y < a.Rect.Max.Y; y++ {
		for x := a.Rect.Min.X; x < a.Rect.Max.X; x += stretch {
			part := image.Rect(x, y, min(x+stretch, a.Rect.Max.X), y+1)
			if part.In(changed) {
				continue
			}
			width, samples := part.Dx(), a.COffset(part.Max.X-1, y)-a.COffset(x, y)+1
			lumaA, lumaB, hueA, hueB := a.YOffset(x, y), b.YOffset(x, y), a.COffset(x, y), b.COffset(x, y)
			if !bytes.Equal(a.Y[lumaA:][:width], b.Y[lumaB:][:width]) ||
				!bytes.Equal(a.Cb[hueA:][:samples], b.Cb[hueB:][:samples]) || !bytes.Equal(a.Cr[hueA:][:samples], b.Cr[hueB:][:samples]) {
				changed = changed.Union(part)
			}
		}
	}
	return changed
}
