// Package likeness notes what a picture means (its words, its icons and their state), and finds
// the same thing where it is drawn in another font, scale or theme. It accepts no other words, icon or state.
package likeness

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/text"
)

// Scene is what likeness asks of a picture besides its text.
type Scene interface {
	Gadgets() *gadgets.Screen
	Window(place, pictured image.Rectangle) image.Rectangle
	IsTitle(line image.Rectangle) bool
}

// Screen is a picture with its text and its icons, each found when first wanted. It is safe for concurrent use.
type Screen struct {
	Scene
	picture *image.YCbCr
	page    *text.Page

	mu sync.Mutex
	// lines are as the reader gives them, and captions the same without what may be an icon.
	lines, captions []text.Line
	textHeight      int
	read            bool

	// latest is the screen's own tracing once that is made, and until then the one that it will start from.
	latest      atomic.Pointer[tracing]
	tracingOnce sync.Once
	strokes     func() *strokes
}

// NewScreen takes a picture that does not change, and its text and scene. before is the screen of an earlier picture, or nil.
func NewScreen(picture *image.YCbCr, page *text.Page, scene Scene, before *Screen) *Screen {
	s := &Screen{Scene: scene, picture: picture, page: page}
	s.strokes = sync.OnceValue(func() *strokes { return strokesOf(picture) })
	if before != nil {
		s.latest.Store(before.latest.Load())
	}
	return s
}

// prepare reads the text.
func (s *Screen) prepare(ctx context.Context) error {
	const fewestLines = 5
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.read {
		return nil
	}
	lines, err := s.page.Lines(ctx, s.picture.Rect)
	if err != nil {
		return err
	}
	var heights []int
	for _, line := range lines {
		if caption := withoutSymbols(s.withoutIcon(ctx, line)); len(caption) > 0 {
			s.captions, heights = append(s.captions, caption), append(heights, caption.Rect().Dy())
		}
	}
	if len(heights) >= fewestLines {
		slices.Sort(heights)
		s.textHeight = heights[len(heights)/2]
	}
	// The reader makes what it can of a row of icons.
	s.captions = slices.DeleteFunc(s.captions, func(line text.Line) bool {
		return (3*line.Rect().Dy() > 4*s.unit() || utf8.RuneCountInString(line.String()) <= 3) && !slices.ContainsFunc(line, func(w text.Word) bool { return w.Sure })
	})
	s.lines, s.read = lines, true
	return nil
}

// withoutIcon parts a line's first word from an icon that was read as unknown letters of it.
func (s *Screen) withoutIcon(ctx context.Context, line text.Line) text.Line {
	word := strings.TrimLeft(line[0].Text, string(utf8.RuneError))
	if word == line[0].Text || isForeign(line[:1]) || utf8.RuneCountInString(word) < 2 || strings.ContainsRune(word, utf8.RuneError) {
		return line
	}
	places, _ := s.page.Find(ctx, text.Phrase{Words: word}, line[0].Rect) // without one, the line stays as it is
	if len(places) != 1 || places[0].Doubt != "" {
		return line
	}
	return append(text.Line{{Text: word, Rect: places[0].Rect, Sure: true}}, line[1:]...)
}

// withoutSymbols takes from the ends of a line what is better known by its shape: a sign, or a letter that may be a tick or a ring.
func withoutSymbols(line text.Line) text.Line {
	isSymbol := func(w text.Word) bool {
		// A digit is never left to its shape, as a 3 is too like an 8.
		if length := utf8.RuneCountInString(w.Text); length == 1 || length == 2 && !w.Sure {
			return !strings.ContainsFunc(w.Text, unicode.IsDigit) || !w.Sure && len(line) > 1
		}
		return !strings.ContainsFunc(w.Text, isAlphanumeric)
	}
	for len(line) > 0 && isSymbol(line[0]) {
		line = line[1:]
	}
	isPunctuation := func(w text.Word) bool { return w.Sure && strings.Trim(w.Text, "-–—:;.,…!?%") == "" }
	for len(line) > 0 && isSymbol(line[len(line)-1]) && !isPunctuation(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	return line
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// neighbours reports whether a line has more words before and after some of its own.
func (s *Screen) neighbours(words image.Rectangle) (follows, precedes bool) {
	for _, line := range s.lines {
		if !geom.Centre(words).In(line.Rect()) {
			continue
		}
		for _, w := range line {
			before, after := geom.Centre(w.Rect).X < words.Min.X, geom.Centre(w.Rect).X >= words.Max.X
			// A title is often several captions, such as a document's and its program's, with a dash between them.
			// The reader may give a long dash as a hyphen.
			isDash := (w.Text != "-" || 4*w.Rect.Dx() >= 3*line.Rect().Dy()) && strings.Trim(w.Text, "-–—") == ""
			if isDash && after {
				break
			}
			if isDash && before {
				follows = false
			}
			if strings.ContainsFunc(w.Text, isAlphanumeric) && (w.Sure || utf8.RuneCountInString(w.Text) > 1) {
				follows, precedes = follows || before, precedes || after
			}
		}
	}
	return follows, precedes
}

// unit is the height of a line of text.
func (s *Screen) unit() int {
	const usual = 12
	return cmp.Or(s.textHeight, usual)
}

// isWords reports whether a place is surely some of a caption.
func (s *Screen) isWords(place image.Rectangle) bool {
	return slices.ContainsFunc(s.captions, func(line text.Line) bool {
		return slices.ContainsFunc(line, func(w text.Word) bool { return w.Sure && place.In(w.Rect.Inset(-2)) })
	})
}

// plainBetween reports whether most of an area shows one of some grounds, apart from some things. Areas of colour, such as a progress bar's, do not.
func (s *Screen) plainBetween(area image.Rectangle, things []image.Rectangle, grounds []tone, counts func(image.Point) bool) bool {
	const shading, samples = 36, 24
	area = area.Intersect(s.picture.Rect)
	plain, other := 0, 0
	for y := area.Min.Y; y < area.Max.Y; y += area.Dy()/samples + 1 {
		for x := area.Min.X; x < area.Max.X; x += area.Dx()/samples/2 + 1 {
			switch at := image.Pt(x, y); {
			case !counts(at) || slices.ContainsFunc(things, func(r image.Rectangle) bool { return at.In(withMargin(r)) }):
			case slices.ContainsFunc(grounds, func(ground tone) bool { return toneAt(s.picture, x, y).distance(ground) <= shading }):
				plain++
			default:
				other++
			}
		}
	}
	return other <= samples/2 || 3*other <= plain
}
