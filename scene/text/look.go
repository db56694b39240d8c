package text

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"sync"
)

// look reads a line. If its text runs on beyond what the detector saw, it looks further, so that no word is cut.
func (r *Reader) look(luma *image.Gray, g geometry, capHeight, down, stretch float64) *reading {
	g.cap, g.middle = capHeight, g.middle+down
	const nearEdge, further, tries = 0.75, 4, 4
	margin, width := int(math.Round(g.cap)), g.right-g.left
	from, to := -margin, width+margin
	for try := 1; ; try++ {
		s := cutStrip(luma, g.left+from, g.left+to, g.middle, g.cap, stretch)
		found := newReading(partIcons(s.doubtHollowZeros(r.slots(&s, from), from), capHeight), span{0, float32(width)})
		found.from, found.to, found.cap, found.down, found.stretch = from, to, capHeight, down, stretch
		if len(found.captions) == 0 || try == tries {
			return found
		}
		if float64(found.captions[0].span().left) < float64(from)+nearEdge*g.cap && g.left+from > luma.Rect.Min.X {
			from = max(from-try*further*margin, luma.Rect.Min.X-g.left-margin)
		}
		if float64(found.captions[len(found.captions)-1].span().right) > float64(to)-nearEdge*g.cap && g.left+to < luma.Rect.Max.X {
			to = min(to+try*further*margin, luma.Rect.Max.X-g.left+margin)
		}
		if from == found.from && to == found.to {
			return found
		}
	}
}

// firstLook looks again if the recogniser, which knows the letters, finds that the detector took their size or place wrongly.
func (r *Reader) firstLook(luma *image.Gray, g geometry) *reading {
	const tolerated, tries = 0.055, 2
	found := r.look(luma, g, g.cap, 0, 1)
	for range tries {
		var size, down, count float64
		for _, c := range found.captions {
			for _, letter := range c.glyphs {
				if letter.char != ' ' {
					size, down, count = size+float64(letter.offSize), down+float64(letter.offMiddle), count+1
				}
			}
		}
		if max(math.Abs(size), math.Abs(down)) <= tolerated*count {
			break
		}
		again := r.look(luma, g, found.cap*math.Exp(size/count), found.down+found.cap*down/count, 1)
		if again.captions == nil {
			break
		}
		found = again
	}
	if stretch := found.neededStretch(); stretch > 1 && found.credit() < sureOfReading {
		wider := r.look(luma, g, found.cap, found.down, stretch)
		if wider.length() > found.length() && wider.credit() > found.credit() {
			return wider
		}
	}
	return found
}

// neededStretch is above 1 for a tight line. There two narrow letters can share one of the recogniser's frames, and one of them is then lost.
func (r *reading) neededStretch() float64 {
	// A pitch is the mean width of a character, in heights of a capital.
	const tightPitch, easyPitch, least, most, fewest = 0.64, 0.58, 1.15, 1.6, 4
	var width float32
	for _, c := range r.captions {
		width += c.span().right - c.span().left
	}
	pitch := float64(width) / r.cap / float64(r.length())
	if r.length() < fewest || pitch >= tightPitch {
		return 1
	}
	return min(max(easyPitch/pitch, least), most)
}

// length counts the characters of the captions.
func (r *reading) length() (count int) {
	for _, c := range r.captions {
		count += len(c.glyphs)
	}
	return count
}

// support is the chance that the captions are as they were read.
func (r *reading) support() float64 {
	chance := 1.0
	for _, c := range r.captions {
		chance *= r.chance(c, 0, len(c.glyphs))
	}
	return chance
}

// credit is support, less for each word that makes no sense.
func (r *reading) credit() float64 {
	credit := r.support()
	for _, c := range r.captions {
		for word := range strings.FieldsSeq(c.String()) {
			credit *= sense([]rune(word))
		}
	}
	return credit
}

// readings is all that is known of a segment's text. Later pages share it for as long as the segment's pixels stay.
type readings struct {
	first *reading
	// garbled are the first look's captions that have a garbled word.
	garbled []garbledCaption

	mu sync.Mutex
	// closer are further looks, cut out a little otherwise, which are taken when the first leaves a question open.
	closer []*reading
	// found remembers what each query gave.
	found map[*query][]finding
	// foreign has Tesseract's words, by language.
	foreign map[string][]foreignLine
}

// The closer looks scale a line's height by so much, move it by so many heights, and stretch it.
var closerLooks = []struct{ size, down, stretch float64 }{{0.9, 0.03, 1}, {1, 0, 0.92}, {1, 0, 1.12}, {1, 0, 1.25}}

// allLocked returns the first look and the closer ones. The caller holds the mutex of the segment's readings.
func (p *Page) allLocked(s *segment) []*reading {
	known := s.read.Load()
	if first := known.first; known.closer == nil && !first.exact {
		for _, l := range closerLooks {
			known.closer = append(known.closer, p.reader.look(p.luma, s.geometry, first.cap*l.size, first.down+first.cap*l.down, first.stretch*l.stretch))
		}
	}
	return slices.Concat([]*reading{known.first}, known.closer)
}

// isBadlyRead reports whether the first look at a short line is unsure of a character.
func (s *segment) isBadlyRead() bool {
	// A long line has context enough, and would be dear to read five times.
	const unsure, short = 0.8, 12
	first := s.read.Load().first
	doubts := func(c caption) bool {
		// What has no known letter or digit is most likely an icon.
		return significant(strings.ReplaceAll(c.String(), string(unknown), "")) > 0 && slices.ContainsFunc(c.slots, func(i int) bool { return first.slots[i][0].chance < unsure })
	}
	return float64(s.right-s.left) <= short*s.cap && slices.ContainsFunc(first.captions, doubts)
}

// likeliest is the first look or, if that is badly read, the look whose text has most support among all.
func (p *Page) likeliest(s *segment) *reading {
	known := p.read(s)
	if !s.isBadlyRead() {
		return known.first
	}
	known.mu.Lock()
	defer known.mu.Unlock()
	looks, support := p.allLocked(s), map[string]float64{}
	text := func(r *reading) string { return fmt.Sprint(r.captions) }
	for _, r := range looks {
		// A look must not gain by leaving out much of what is hard to read.
		if 2*r.length() > known.first.length() || known.first.length() == 1 {
			support[text(r)] += r.support()
		}
	}
	return slices.MaxFunc(looks, func(a, b *reading) int { return cmp.Compare(support[text(a)], support[text(b)]) })
}
