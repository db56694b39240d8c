package record

import (
	"fmt"
	"slices"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/text"
)

// code is a piece of a script. It is put into words only once its patterns have names.
type code struct {
	format string
	args   []any
}

func codef(format string, args ...any) code { return code{format, args} }

func (c code) String() string { return fmt.Sprintf(c.format, c.args...) }

// recorded is String for a recording, whose phrases take their final form.
func (c code) recorded() string {
	args := slices.Clone(c.args)
	for i, arg := range args {
		if part, is := arg.(interface{ recorded() string }); is {
			args[i] = part.recorded()
		}
	}
	return fmt.Sprintf(c.format, args...)
}

// entries lists the patterns that it names.
func (c code) entries() (used []*cut.Entry) {
	for _, arg := range c.args {
		switch arg := arg.(type) {
		case patternName:
			used = append(used, arg.Entry)
		case interface{ entries() []*cut.Entry }:
			used = append(used, arg.entries()...)
		}
	}
	return used
}

type patternName struct{ *cut.Entry }

func (p patternName) String() string { return format.Quote(p.Name) }

// phrase is something to look for, both as a script writes it and as it is tried on the film.
type phrase struct {
	code
	locator locate.Locator
	// final, if set, is how a recording writes it where it is not narrowed further. Words are proved for sure, and then need only be likely.
	final code
	// skipsDoubts is set if it leaves out places in doubt.
	skipsDoubts bool
	// seated is set if a picture of its row finds it in other looks.
	seated bool
}

func words(w string) phrase {
	return phrase{code: codef("Text(%s)", format.Quote(w)), locator: locate.Text(text.Phrase{Words: w})}.likely()
}

// likely ends a phrase of words with Likely.
func (p phrase) likely() phrase {
	if p.locator.HasWords() {
		p.final = codef("%v.Likely()", p.code)
	}
	return p
}

func (p phrase) recorded() string {
	if p.final.format == "" {
		return p.code.recorded()
	}
	return p.final.recorded()
}

func matching(expression string) phrase {
	return phrase{code: codef("TextMatching(%s)", format.Quote(expression)), locator: locate.Text(text.Phrase{Words: expression, Regexp: true})}
}

func pictured(entry *cut.Entry) phrase {
	return phrase{code: codef("Pattern(%v)", patternName{entry}), locator: locate.Picture(entry.Pattern)}
}

func (p phrase) isZero() bool { return p.locator.IsZero() }

func (p phrase) isNarrowed() bool { return p.locator != p.locator.Unnarrowed() }

// isExact reports whether it needs a picture that is found only in the look of the recording.
func (p phrase) isExact() bool {
	lacksLikeness := slices.ContainsFunc(p.entries(), func(e *cut.Entry) bool { return !e.HasLikeness() })
	return !p.seated && (lacksLikeness || len(p.entries()) > 0 && p.locator == p.locator.Exactly())
}

// inAnyLook is its locator as a run has it before any picture has matched exactly.
func (p phrase) inAnyLook() locate.Locator {
	return p.locator.OrAlike(func(*patterns.Pattern) bool { return true })
}

func (p phrase) member(name string, l locate.Locator) phrase {
	return phrase{code: codef("%v.%s()", p.code, name), final: codef("%v.%s()", p, name), locator: l, skipsDoubts: p.skipsDoubts}
}

func (p phrase) relation(name string, l locate.Locator, other any) phrase {
	return phrase{code: codef("%v.%s(%v)", p.code, name, other), locator: l, skipsDoubts: p.skipsDoubts}.likely()
}

// caption is for a phrase that is only some words.
func (p phrase) caption() phrase {
	whole := p.member("Caption", p.locator.Caption())
	whole.final = codef("Caption(%s)", p.args...)
	return whole
}

func (p phrase) orGreyed() phrase    { return p.member("OrGreyed", p.locator.OrGreyed()) }
func (p phrase) window() phrase      { return p.member("Window", p.locator.Window(nil)) }
func (p phrase) field() phrase       { return p.member("Field", p.locator.Field()) }
func (p phrase) track() phrase       { return p.member("Track", p.locator.Track()) }
func (p phrase) knob() phrase        { return p.member("Knob", p.locator.Knob()) }
func (p phrase) indicator() phrase   { return p.member("Indicator", p.locator.Indicator()) }
func (p phrase) highlighted() phrase { return p.member("Highlighted", p.locator.Highlighted()) }
func (p phrase) nth(n int) phrase    { return p.relation("Nth", p.locator.Nth(n), n) }

func (p phrase) sure() phrase {
	p.code, p.locator, p.skipsDoubts = codef("%v.Sure()", p.code), p.locator.Sure(), true
	return p
}

// among takes the picture of an icon's row.
func (p phrase) among(row *cut.Entry) phrase {
	return phrase{code: codef("%v.Among(%v)", p, pictured(row)), locator: p.locator.Among(row.Pattern), seated: true}
}

func (p phrase) rightOf(o phrase) phrase {
	return p.relation("RightOf", p.locator.RightOf(o.locator), o.code)
}
func (p phrase) below(o phrase) phrase {
	return p.relation("Below", p.locator.Below(o.locator), o.code)
}
func (p phrase) inside(o phrase) phrase {
	return p.relation("Inside", p.locator.Inside(o.locator), o.code)
}
func (p phrase) cell(o phrase) phrase { return p.relation("Cell", p.locator.Cell(o.locator), o.code) }
