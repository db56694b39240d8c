package main

import (
	_ "embed"
	"fmt"
	"image"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
)

const columns = 8

var cellSize = image.Pt(240, 36)

// A cell's kind is one of these, or the language of its caption.
const (
	code   = "codes"
	greyed = "greyed"
)

// cell is a label, a button or a field. Size is in pixels.
type cell struct {
	Kind, Text, Widget, Font, Paper, Ink string
	Size, Weight                         int
	Area                                 image.Rectangle
}

// Paper, ink, and the ink of a disabled control, after common themes.
var themes = [][3]string{
	{"ffffff", "000000", "9e9e9e"}, {"f6f5f4", "2e3436", "929595"}, {"353535", "eeeeec", "919190"}, {"efefef", "101010", "acacac"},
	{"1e1e1e", "d4d4d4", "6b6b6b"}, {"d4d0c8", "000000", "808080"}, {"000000", "aaaaaa", "555555"}, {"ffffff", "6a737d", "c0c0c0"},
	{"3584e4", "ffffff", "9ac1f1"}, {"ffffff", "0366d6", "b3d1f3"}, {"002b36", "93a1a1", ""}, {"fff3cd", "856404", ""},
}

// captions has a line for each language: its code, and captions with bars between them.
//
//go:embed captions.txt
var captions string

// otherFonts draw the languages that none of the chosen families has.
var otherFonts = []string{"Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans CJK KR", "Harmattan", "Amiri", "Nachlieli CLM", "Simple CLM"}

// author makes up what pages say.
type author struct {
	*rand.Rand
	languages       []string
	fonts, captions map[string][]string
}

func newAuthor(seed uint64, fonts, languages []string) (*author, error) {
	a := &author{rand.New(rand.NewPCG(seed, 0)), languages, map[string][]string{}, map[string][]string{}}
	for line := range strings.Lines(captions) {
		language, list, _ := strings.Cut(strings.TrimSpace(line), " ")
		a.captions[language] = strings.Split(list, "|")
	}
	for _, language := range append(languages, "en") {
		list, err := exec.Command("fc-list", ":lang="+language, "-f", "%{family[0]}\n").Output()
		lacks := func(font string) bool { return !slices.Contains(strings.Split(string(list), "\n"), font) }
		able := slices.DeleteFunc(slices.Clone(fonts), lacks)
		if len(able) == 0 {
			able = slices.DeleteFunc(slices.Clone(otherFonts), lacks)
		}
		if err != nil || len(able) == 0 || a.captions[language] == nil {
			return nil, fmt.Errorf("there are no captions in %q, or none of the fonts for them is installed", language)
		}
		a.fonts[language] = able
	}
	return a, nil
}

func (a *author) pick(list string) string { return one(a, strings.Fields(list)) }

func one[T any](a *author, list []T) T { return list[a.IntN(len(list))] }

// code gives what a reader is tempted to take for something else.
func (a *author) code() string {
	switch a.IntN(9) {
	case 0, 1:
		return a.pick("eth sda wlan tty node vol disk cell lo sr hdd mail cpu port COM IRQ SSL") + a.pick("0 1 1 10 11 01 5 8")
	case 2:
		return fmt.Sprintf("%d.%d.%d", a.IntN(200), a.IntN(12), a.IntN(120))
	case 3:
		return fmt.Sprintf("0x%04x", a.IntN(1<<16))
	case 4:
		return a.pick("boot user main data clear burn modern") + a.pick("_ _ - .") + a.pick("id log old 1 x on")
	case 5:
		return one(a, []string{"", "", "-", "+", "$", "-$", "<", "€"}) + fmt.Sprintf(a.pick("%[1]d.%02[2]d %[1]d,%03[2]d .%[2]d %[1]d%[2]d"), a.IntN(200), a.IntN(100))
	case 6:
		return fmt.Sprint(a.IntN(one(a, []int{10, 100, 10000})) * one(a, []int{1, 1, -1}))
	case 7:
		number := []byte(fmt.Sprint(10 + a.IntN(one(a, []int{90, 10000}))))
		number[a.IntN(len(number))] = one(a, []byte("OOlISBZ"))
		return string(number)
	}
	code := make([]byte, 4)
	for i := range code {
		const letters = "ABCDEGIOQSZ0125680125abcdegilmnorsuvwxz"
		code[i] = letters[a.IntN(len(letters))]
	}
	return string(code)
}

// mistype now and then puts a twin in a code, as in ethO, so that a reader cannot gain by trusting the usual spelling.
func (a *author) mistype(code string) string {
	chars := []rune(code)
	at := a.IntN(len(chars))
	for _, twins := range []string{"0O", "1lI"} {
		if strings.ContainsRune(twins, chars[at]) && a.IntN(2) == 0 {
			chars[at] = one(a, []rune(twins))
		}
	}
	return string(chars)
}

// page fills rows of cells, each in its own font and colours.
func (a *author) page(rows int, codes float64) (cells []cell) {
	for i := range columns * rows {
		theme, language := one(a, themes), one(a, a.languages)
		c := cell{
			Kind: language, Text: one(a, a.captions[language]), Font: one(a, a.fonts[language]), Widget: a.pick("label label button field"),
			Paper: theme[0], Ink: theme[1], Size: one(a, []int{11, 12, 13, 13, 14, 14, 15, 16, 18}), Weight: one(a, []int{400, 400, 400, 700}),
			Area: image.Rectangle{Max: cellSize}.Add(image.Pt(i%columns*cellSize.X, i/columns*cellSize.Y)),
		}
		switch {
		case a.Float64() < codes:
			c.Kind, c.Text, c.Font = code, a.mistype(a.code()), one(a, a.fonts["en"])
		case a.IntN(10) == 0 && theme[2] != "":
			c.Kind, c.Ink = greyed, theme[2]
		}
		cells = append(cells, c)
	}
	return cells
}
