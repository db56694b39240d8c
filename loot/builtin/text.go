package builtin

import (
	"errors"
	"fmt"
	"image"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/cells"
	"github.com/lootrig/lootrig/scene/text"
)

// Font is a cells.Font, with the name that it prints as.
type Font struct {
	*cells.Font
	name string
}

func (f *Font) String() string { return f.name }

var fontsLearned atomic.Int64

func init() {
	Types["Font"] = Type{Doc: "The glyphs of a character-cell screen, through which it is read exactly."}
	declare(
		Func{Signature: "Pattern Text(words: String)", Names: Words, Vet: vetName(phraseOf),
			Doc: "Those whole words on one line, in the same case, in any font and colour.",
			Run: func(c Call) (Value, error) {
				phrase, err := phraseOf(c.Args[0].(string))
				return patternOf("Text("+Source(phrase.Words)+")", locate.Text(phrase)), err
			}},
		Func{Signature: "Pattern TextMatching(expression: String)", Vet: vetName(expressionOf),
			Doc: "Whole words on one line that fit a regular expression.",
			Run: func(c Call) (Value, error) {
				phrase, err := expressionOf(c.Args[0].(string))
				return patternOf("TextMatching("+Source(phrase.Words)+")", locate.Text(phrase)), err
			}},
		Func{Signature: "String Screen.Read(area: Region = nil)",
			Doc: `The text in a region, or on the whole screen, with "\n" between its rows. A doubtful character of a number or a code is "\uFFFD".`,
			Run: onScene(func(c Call, on *scene.Scene, area image.Rectangle) (Value, error) {
				lines, err := on.Text.Lines(c.Ctx, area)
				return text.Join(text.Hedge(lines)), err
			})},

		Func{Signature: "Font Font()", Doc: "The fonts of PC text mode, the Linux console and UEFI firmware.",
			Run: func(Call) (Value, error) { return &Font{cells.PCFont(), "Font()"}, nil }},
		Func{Signature: "Font Font(sample: Pattern, text: String)", Run: func(c Call) (Value, error) { return learnFromSample(c, &cells.Font{}) },
			Doc: `A font learned from a picture of whole cells and the text in them, with "\n" between rows.`},
		Func{Signature: "Font Font.Learn(sample: Pattern, text: String)", Doc: "The font with the glyphs of another picture added.",
			Run: func(c Call) (Value, error) { return learnFromSample(c, c.Self.(*Font).Font) }},
		Func{Signature: "Font Screen.Learn(font: Font, area: Region, text: String)", Doc: "A font with the glyphs of a region of whole cells added.",
			Run: onScene(func(c Call, on *scene.Scene, area image.Rectangle) (Value, error) {
				return learn(c.Args[0].(*Font).Font, on.Picture, area, c.Args[2])
			})},
		Func{Signature: "String Screen.Read(font: Font, area: Region = nil)",
			Doc: `With a font, the character cells exactly, spaces included. A glyph that the font lacks is "\uFFFD".`,
			Run: onGrid(func(_ Call, grid *cells.Grid) (Value, error) { return grid.String(), nil })},
		Func{Signature: "Pattern Font.Text(words: String)", Vet: vetName(phraseOf), Doc: "Like Text, but only in this font, and exactly.",
			Run: func(c Call) (Value, error) {
				font := c.Self.(*Font)
				phrase, err := phraseOf(c.Args[0].(string))
				return patternOf(font.name+".Text("+Source(phrase.Words)+")", locate.Cells(font.Font, phrase)), err
			}},
	)
}

func expressionOf(expression string) (text.Phrase, error) {
	compiled, err := regexp.Compile(expression)
	if err == nil && compiled.MatchString("") {
		err = fmt.Errorf("the expression %q also fits where there is no text", expression)
	}
	return text.Phrase{Words: expression, Regexp: true}, err
}

func phraseOf(words string) (text.Phrase, error) {
	if strings.TrimSpace(words) == "" || strings.Contains(words, "\n") {
		return text.Phrase{}, errors.New("Text needs some words, all on one line") //nolint:staticcheck // Text is a name
	}
	return text.Phrase{Words: words}, nil
}

// onGrid is onScene for the cells of the Font that is the first argument. It fails if the screen's text is in another font.
func onGrid(run func(c Call, grid *cells.Grid) (Value, error)) func(Call) (Value, error) {
	return onScene(func(c Call, on *scene.Scene, area image.Rectangle) (Value, error) {
		grid := on.Grid(c.Args[0].(*Font).Font, area)
		foreign, err := on.InOtherFont(c.Ctx, grid, area, 0)
		if err == nil && foreign {
			err = c.Node.CannotTell(locate.InOtherFont)
		}
		if err != nil {
			return nil, err
		}
		return run(c, grid)
	})
}

func learnFromSample(c Call, base *cells.Font) (Value, error) {
	sample, err := pictureOf(c, c.Args[0].(*Pattern))
	if err != nil {
		return nil, err
	}
	picture := frame.FromImage(sample.Image())
	return learn(base, picture, picture.Rect, c.Args[1])
}

func learn(base *cells.Font, picture *image.YCbCr, area image.Rectangle, sample Value) (Value, error) {
	font, err := base.Learn(picture, area, sample.(string))
	return &Font{font, fmt.Sprintf("Font#%d", fontsLearned.Add(1))}, err
}
