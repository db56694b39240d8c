package repair

import (
	"context"
	"fmt"
	"image"
	"regexp"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/text"
)

// phrase is words that follow each other.
type phrase struct {
	words text.Line
	spelt string
	// rect is in the pattern's picture or on the screen, and piece the pattern's piece that holds it.
	rect  image.Rectangle
	piece int
	// alone is set if the words are all of their line.
	alone bool
}

// spelling leaves out spaces and the marks that fonts blur, apart from those of
// numbers, and joins the letters that many fonts draw alike.
func spelling(words string) string {
	var spelt []rune
	all := []rune(words + " ")
	for i, r := range all {
		switch {
		case r == 'I':
			spelt = append(spelt, 'l')
		case unicode.Is(unicode.Pd, r) && unicode.IsDigit(all[i+1]):
			spelt = append(spelt, '-')
		case unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(".,+<>", r) && unicode.IsDigit(all[i+1]) || unicode.Is(unicode.Sc, r) || r == '%':
			spelt = append(spelt, r)
		}
	}
	return string(spelt)
}

// meant drops what a reader makes of an icon or a tick box, which stands alone or before the words.
func meant(line text.Line) text.Line {
	for len(line) > 0 {
		letters := []rune(spelling(line[0].Text))
		if len(letters) > 2 || len(letters) > 0 && line[0].Sure && (len(letters) == 2 || unicode.IsDigit(letters[0])) {
			break
		}
		line = line[1:]
	}
	for len(line) > 0 && spelling(line[len(line)-1].Text) == "" {
		line = line[:len(line)-1]
	}
	return line
}

// isIcon reports whether a line is no more than a short guess at a picture.
func isIcon(line text.Line) bool {
	return len(line) == 1 && !line[0].Sure && len(spelling(line[0].Text)) <= 3
}

// unlikeness is the share of a phrase's letters that another has otherwise.
func (p phrase) unlikeness(other phrase) float64 {
	return float64(levenshtein.ComputeDistance(p.spelt, other.spelt)) / float64(max(len(p.spelt), len(other.spelt)))
}

// unlikeForm is unlikeness, with all digits taken for one.
func (p phrase) unlikeForm(other phrase) float64 {
	form := func(p phrase) phrase { return phrase{spelt: digit.ReplaceAllLiteralString(p.spelt, "0")} }
	return form(p).unlikeness(form(other))
}

var digit = regexp.MustCompile(`\d`)

// phrasesOf lists every stretch of up to most words in lines.
func phrasesOf(lines []text.Line, most int) (all []phrase) {
	for _, line := range lines {
		line = meant(line)
		for from := range line {
			for to := from + 1; to <= min(from+most, len(line)); to++ {
				words := line[from:to]
				if spelt := spelling(words.String()); spelt != "" {
					all = append(all, phrase{words: words, spelt: spelt, rect: words.Rect(), alone: len(words) == len(line)})
				}
			}
		}
	}
	return all
}

// phrasesIn reads the words of a pattern's pieces, as they lie on a sheet.
func (p *Proposer) phrasesIn(ctx context.Context, m *replacement) (longest int, err error) {
	read, err := p.reader.Read(ctx, m.sheet, m.sheet.Rect)
	for _, line := range read {
		line = meant(line)
		for piece, part := range m.parts {
			if rect := line.Rect().Sub(m.shifts[piece]); rect.Overlaps(part) && !isIcon(line) {
				m.wanted, longest = append(m.wanted, phrase{words: line, spelt: spelling(line.String()), rect: rect, piece: piece}), max(longest, len(line))
			}
		}
	}
	return longest, err
}

// byWords offers the places in an area that have a pattern's words, or nearly, the best first. If there is none, it says why.
func (p *Proposer) byWords(ctx context.Context, old *patterns.Pattern, screen *cut.Screen, area image.Rectangle) (offers []offer, why string, err error) {
	m := replacement{old: old, parts: pieces(old), screen: screen}
	m.sheet, m.shifts = spread(old, m.parts)
	longest, err := p.phrasesIn(ctx, &m)
	if err != nil || len(m.wanted) == 0 {
		return nil, "it has no words to compare", err
	}
	read, err := p.reader.Read(ctx, screen.Picture, area)
	if err != nil {
		return nil, "", err
	}
	why = fmt.Sprintf("%q is not on the screen", m.wanted[0].words)
	fit, listed := fitting(m.wanted, phrasesOf(read, longest+2))
	for i, a := range fit {
		m.found = a.found
		c, err := m.cut()
		if err != nil {
			why = err.Error()
			continue
		}
		finding, reason := m.judge()
		if i == 0 && listed && finding == Cosmetic {
			finding, reason = Doubtful, fmt.Sprintf("%q is in a list of such numbers", m.wanted[0].words)
		}
		offers = append(offers, offer{c, finding, reason})
	}
	return offers, why, nil
}
