package text

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/lootrig/lootrig/scene/convnet"
)

// Besides characters, the recogniser answers blank between two, and captionBreak between two captions.
const blank, captionBreak = 0, '\t'

// glyph is a character as it was read. Its columns count from its segment's left end.
type glyph struct {
	char        rune
	left, right float32
	// ink is the brightness that the character would have where it covered a whole pixel.
	ink, ground uint8
	// The line is larger than its strip took it for by the logarithm offSize, and lower by offMiddle capitals.
	offSize, offMiddle float32
}

// option is one way to read a slot.
type option struct {
	glyphs []glyph
	chance float64
}

// slot is a stretch of a line, mostly one character, whose reading does not depend on its neighbours'. The likeliest option is first.
type slot []option

// negligible is the chance below which a reading is forgotten.
const negligible = 2e-5

// classChance is the chance of a class in one frame.
type classChance struct {
	char   rune
	chance float64
}

// odds turns an answer, which is a logarithm in eighths, into a number.
var odds = func() (table [256]float64) {
	for level := range table {
		table[level] = math.Exp(float64(level-216) / 8)
	}
	return table
}()

// chancesIn appends the classes of a frame that have any chance, which are those whose answer has its top bit set. The likeliest is first.
func chancesIn(found []classChance, answers []byte, classes []rune) []classChance {
	const topBits, word = 0x8080808080808080, 8
	start, total := len(found), 0.0
	for i := 0; i < len(classes); i += word {
		for set := binary.LittleEndian.Uint64(answers[i:]) & topBits; set != 0; set &= set - 1 {
			if class := i + bits.TrailingZeros64(set)/word; class < len(classes) {
				found, total = append(found, classChance{classes[class], odds[answers[class]]}), total+odds[answers[class]]
			}
		}
	}
	for i := start; i < len(found); i++ {
		found[i].chance /= total
	}
	frame := slices.DeleteFunc(found[start:], func(c classChance) bool { return c.chance < negligible })
	slices.SortStableFunc(frame, func(a, b classChance) int { return cmp.Compare(b.chance, a.chance) })
	return found[:start+len(frame)]
}

// slots reads a strip that starts at a column.
func (s *strip) slots(from int) (slots []slot) {
	classes := trained().classes
	s.recognise(func(answers *convnet.Tensor) {
		var previous, current []classChance
		var spare []hypothesis
		beam := []hypothesis{{ended: 1}}
		finish := func() {
			if found := slotOf(beam); len(found) > 1 || len(found) == 1 && len(found[0].glyphs) > 0 {
				slots = append(slots, found)
			}
			beam = append(beam[:0], hypothesis{ended: 1})
		}
		for frame := range answers.Size.X {
			previous, current = current, chancesIn(previous[:0], answers.From(frame, 0), classes)
			if !mayRepeat(previous, current) {
				finish()
			}
			if len(current) > 1 || len(current) == 1 && current[0].char != blank {
				beam, spare = advance(spare, beam, current, s.measure(answers.From(frame, 0)[len(classes):], frame, from)), beam
			}
		}
		finish()
	})
	return slots
}

// measure decodes the answers that follow a frame's classes.
func (s *strip) measure(answers []byte, frame, from int) glyph {
	value := func(i int) float64 { return (float64(answers[i]) - 100) / 40 }
	level := func(i int) uint8 { return uint8(min(max(((value(i)+1)*128-s.offset)/s.gain, 0), 255)) }
	column := func(offset float64) float32 {
		return float32(float64(from) + ((float64(frame)+0.5)*frameWidth-stripGap+offset)*s.scale)
	}
	return glyph{left: column(-8 * value(0)), right: column(8 * value(1)), ink: level(2), ground: level(3),
		offSize: float32(value(4) / 4), offMiddle: float32(value(5) / 4)}
}

// mayRepeat reports whether one character may stretch over two frames, which then belong to one slot.
func mayRepeat(previous, current []classChance) bool {
	for _, a := range previous {
		for _, b := range current {
			if a.chance*b.chance <= negligible {
				break
			}
			if a.char == b.char && a.char != blank {
				return true
			}
		}
	}
	return false
}

// hypothesis is a reading of a slot's frames so far. Its chance is split by whether the last frame was blank, or still the last glyph.
type hypothesis struct {
	glyphs         []glyph
	ended, ongoing float64
	// key is a hash of the characters, and fresh one that is yet to be added to glyphs.
	key   uint64
	fresh rune
}

func (h *hypothesis) chance() float64 { return h.ended + h.ongoing }

// beamWidth is how many ways to read a slot are kept.
const beamWidth = 12

// advance takes in a frame, by the prefix search of connectionist temporal classification. It uses the memory of next.
func advance(next, beam []hypothesis, frame []classChance, measured glyph) []hypothesis {
	const prime = 1099511628211
	// Only a hypothesis of the beam can be reached in two ways, so those come first.
	next = append(next[:0], beam...)
	for i := range next {
		next[i].ended, next[i].ongoing = 0, 0
	}
	// An icon is a little like hundreds of characters. What the best hypothesis gives sets a floor for the others.
	floor := negligible
	if len(frame) > beamWidth+2 && len(beam) > 0 {
		floor = max(floor, beam[0].chance()*frame[beamWidth+2].chance)
	}
	for i, h := range beam {
		for _, c := range frame {
			before := h.chance()
			if c.char == blank {
				next[i].ended += before * c.chance
				continue
			}
			if last := len(h.glyphs) - 1; last >= 0 && h.glyphs[last].char == c.char {
				next[i].ongoing, before = next[i].ongoing+h.ongoing*c.chance, h.ended
				if c.char == unknown && next[i].fresh == blank { // it stands for a whole word
					next[i].glyphs = slices.Clone(next[i].glyphs)
					next[i].glyphs[last].right = measured.right
				}
			}
			if before*c.chance < floor {
				continue
			}
			longer := hypothesis{glyphs: h.glyphs, ongoing: before * c.chance, key: (h.key + uint64(c.char)) * prime, fresh: c.char}
			at := slices.IndexFunc(beam, func(other hypothesis) bool { return other.key == longer.key })
			if at < 0 {
				next = append(next, longer)
				continue
			}
			if longer.ongoing > beam[at].chance() { // the glyph is measured where it is likeliest
				next[at].glyphs, next[at].fresh = longer.glyphs, longer.fresh
			}
			next[at].ongoing += longer.ongoing
		}
	}
	next = slices.DeleteFunc(next, func(h hypothesis) bool { return h.chance() < floor })
	slices.SortFunc(next, func(a, b hypothesis) int { return cmp.Compare(b.chance(), a.chance()) })
	next = next[:min(len(next), beamWidth)]
	for i, h := range next {
		if h.fresh != blank {
			measured.char = h.fresh
			next[i].glyphs, next[i].fresh = append(slices.Clip(h.glyphs), measured), blank
		}
	}
	return next
}

func slotOf(beam []hypothesis) slot {
	if len(beam) == 1 && beam[0].glyphs == nil {
		return nil
	}
	options := make(slot, len(beam))
	for i, h := range beam {
		options[i] = option{h.glyphs, h.chance()}
	}
	return options
}
