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
	// skipsDoubts is set if it leaves out places in doubt.
	skipsDoubts bool
}

func words(w string) phrase {
	return phrase{code: codef("Text(%s)", format.Quote(w)), locator: locate.Text(text.Phrase{Words: w})}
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
	return len(p.entries()) > 0 && p.locator == p.locator.Exactly() || slices.ContainsFunc(p.entries(), func(e *cut.Entry) bool { return !e.HasLikeness() })
}

// inAnyLook is its locator as a run has it before any picture has matched exactly.
func (p phrase) inAnyLook() locate.Locator {
	return p.locator.OrAlike(func(*patterns.Pattern) bool { return true })
}

func (p phrase) member(name string, l locate.Locator) phrase {
	return phrase{code: codef("%v.%s()", p, name), locator: l, skipsDoubts: p.skipsDoubts}
}

func (p phrase) relation(name string, l locate.Locator, other any) phrase {
	return phrase{code: codef("%v.%s(%v)", p, name, other), locator: l, skipsDoubts: p.skipsDoubts}
}

func (p phrase) caption() phrase     { return p.member("Caption", p.locator.Caption()) }
func (p phrase) orGreyed() phrase    { return p.member("OrGreyed", p.locator.OrGreyed()) }
func (p phrase) window() phrase      { return p.member("Window", p.locator.Window(nil)) }
func (p phrase) field() phrase       { return p.member("Field", p.locator.Field()) }
func (p phrase) track() phrase       { return p.member("Track", p.locator.Track()) }
func (p phrase) knob() phrase        { return p.member("Knob", p.locator.Knob()) }
func (p phrase) indicator() phrase   { return p.member("Indicator", p.locator.Indicator()) }
func (p phrase) highlighted() phrase { return p.member("Highlighted", p.locator.Highlighted()) }
func (p phrase) nth(n int) phrase    { return p.relation("Nth", p.locator.Nth(n), n) }

func (p phrase) sure() phrase {
	p = p.member("Sure", p.locator.Sure())
	p.skipsDoubts = true
	return p
}

func (p phrase) rightOf(o phrase) phrase {
	return p.relation("RightOf", p.locator.RightOf(o.locator), o)
}
func (p phrase) below(o phrase) phrase  { return p.relation("Below", p.locator.Below(o.locator), o) }
func (p phrase) inside(o phrase) phrase { return p.relation("Inside", p.locator.Inside(o.locator), o) }
func (p phrase) cell(o phrase) phrase   { return p.relation("Cell", p.locator.Cell(o.locator), o) }
