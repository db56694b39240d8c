package text

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"
)

// verdicts spells the places of a phrase in a line that is known exactly: y for each sure one, and ? for each in doubt.
func verdicts(text string, phrase Phrase) (all string) {
	var line Line
	for i, word := range strings.Fields(text) {
		line = append(line, Word{Text: word, Rect: image.Rect(i*100, 0, i*100+90, 10), Sure: true})
	}
	for _, place := range Search([]Line{line}, phrase) {
		all += map[bool]string{true: "y", false: "?"}[isSure(place)]
	}
	return all
}

func TestAPhraseMustStandApart(t *testing.T) {
	for _, c := range [][3]string{
		{"Name: (Name)", "Name", "yy"}, {"Surname", "name", ""}, {"Save As...", "Save As…", "y"}, {"<Enter>=Select", "Select", "y"},
		{"node-33 node-3", "node-3", "y"}, {"node-3", "node", ""}, {"node-3", "node-", ""}, {"10.0.3.7", "10.0.3", ""},
		{"it's", "it", ""}, {"Done.", "Done", "y"}, {"Zoë", "Zo", ""}, {"Zoë", "Zoe\u0308", "y"},
		{"-5 1,5 .5 5:30 +5 <5 $5 5€ 5.0", "5", ""}, {"-$120.00", "$120.00", ""}, {"-$120.00", "-$120.00", "y"}, {"3-5", "-5", ""}, {"1.5", ".5", ""},
		{"x=5 (5) Wait...5 a->5", "5", "yyyy"}, {"Page - 5", "5", "y"}, {"< 5", "5", "?"}, {"5 €", "5", "?"}, {"5 €", "5 €", "y"},
		{"1 250", "250", "?"}, {"1 250", "1", "?"}, {"1 250", "1 250", "y"}, {"10 11", "11", "y"}, {"-5", "-", ""},
	} {
		if got := verdicts(c[0], Phrase{Words: c[1]}); got != c[2] {
			t.Errorf("%q in %q: %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestTheKindsOfPhrase(t *testing.T) {
	whole := Phrase{Words: "Save", Whole: true}
	for _, c := range []struct {
		line   string
		phrase Phrase
		want   string
	}{
		{"Save", whole, "y"}, {"Save:", whole, "y"}, {"Save... Ctrl+Shift+S", whole, "y"}, {"Save F2", whole, "y"}, {"Save As", whole, ""}, {"Auto Save", whole, ""},
		{"SAVE save Saved", Phrase{Words: "Save", AnyCase: true}, "yy"}, {"ВВОД", Phrase{Words: "ввод", AnyCase: true}, "y"},
		{"took 12 ms, then -7 ms", Phrase{Words: `\d+ ms`, Regexp: true}, "y"}, {"Errors", Phrase{Words: `Err?or`, Regexp: true}, ""},
		{"an ERROR", Phrase{Words: `err?or|fail`, Regexp: true, AnyCase: true}, "y"}, {"an error", Phrase{Words: `error`, Regexp: true, Whole: true}, ""},
		{"an error", Phrase{Words: `^error`, Regexp: true}, ""}, {"any", Phrase{Words: `x*`, Regexp: true}, ""},
	} {
		if got := verdicts(c.line, c.phrase); got != c.want {
			t.Errorf("%+v in %q: %q, want %q", c.phrase, c.line, got, c.want)
		}
	}
}

// unsure makes a reading in which one slot, between the slashes, has two options. The first has a chance of 60%.
func unsure(text string) *reading {
	var slots []slot
	glyphs := func(text string) (all []glyph) {
		for _, char := range text {
			all = append(all, glyph{char: char, left: float32(len(slots)), right: float32(len(slots) + 1)})
		}
		return all
	}
	for i, part := range strings.Split(text, "/") {
		if first, second, _ := strings.Cut(part, "|"); i == 1 {
			slots = append(slots, slot{{glyphs(first), 0.6}, {glyphs(second), 0.4}})
			continue
		}
		for _, char := range part {
			slots = append(slots, slot{{glyphs(string(char)), 1}})
		}
	}
	r := newReading(slots, span{0, 100})
	r.cap = 10
	return r
}

func TestAPhraseHasTheChanceOfAllReadingsThatShowIt(t *testing.T) {
	for _, c := range []struct {
		line   string
		phrase Phrase
		want   float64
	}{
		{"mode/rn|m/", Phrase{Words: "modem"}, 0.4}, {"/|-/5", Phrase{Words: "5"}, 0.6}, {"78/|9/", Phrase{Words: "78"}, 0.6},
		{"Print/| /to", Phrase{Words: "Print to"}, 0.77}, {"Name/:|/", Phrase{Words: "Name"}, 1}, {"Log/ |\t/in", Phrase{Words: "Log in"}, 1}, {"12/ |\t/34", Phrase{Words: "12 34"}, 0.6},
		{"eth/1|l/", Phrase{Words: "ethl"}, 0.4}, {"/l|I/nstall", Phrase{Words: "Install"}, 0.96}, {"/l|I/nstall", Phrase{Words: "lnstall"}, 0.6},
		{"Re/ļ|l/oad", Phrase{Words: "Reload"}, 0.87}, {"fran/ç|c/ais", Phrase{Words: "francais"}, 0.4},
		{"a/l|I/7", Phrase{Words: "aI7"}, 0.46}, {"A/l|I/", Phrase{Words: "A1"}, 0.1}, {"/c|e/", Phrase{Words: "C"}, 0.06}, {"/S|s/ave", Phrase{Words: "save", AnyCase: true}, 1},
		{"4/8|3/ ms", Phrase{Words: `\d+ ms`, Regexp: true}, 1}, {"4/B|8/ ms", Phrase{Words: `\d+ ms`, Regexp: true}, 0.77},
		{"for/u|/m", Phrase{Words: "form"}, 0.4}, {"Sav/c|e/", Phrase{Words: "Save"}, 0.82}, {"S/e|a/nd", Phrase{Words: "Sand"}, 0.4}, {"20/O|0/7", Phrase{Words: "2007"}, 0.77},
	} {
		q, err := newQuery(c.phrase)
		if err != nil {
			t.Fatal(err)
		}
		if found := unsure(c.line).check(q); len(found) != 1 || math.Abs(found[0].chance-c.want) > 0.01 {
			t.Errorf("%q in %q: %+v, want %v", c.phrase.Words, c.line, found, c.want)
		}
	}
}

func TestLookAlikesCountForMoreWhenAPhraseIsToBeSure(t *testing.T) {
	for _, c := range []struct {
		line, words string
		sure        bool
	}{
		{"Sav/e|c/", "Save", true}, {"Sav/e|c/ 12", "Save 12", true}, {"eth/l|1/", "ethl", false}, {"D/i|í/as", "Dias", false},
		{"0x/6|ó/f", "0x6f", true}, {"0/×|×/6f", "0x6f", true}, {"1/8|3/", "18", false}, {"terms/ |_/of", "terms of", true}, {"/Y|У/чт", "Yчт", false},
		{"Sav/e|c/ - CSV", "Save - CSV", true}, {"Save /S|8/QLite", "Save SQLite", false}, {"/B|B/ыŭmu", "Выйти", true}, {"/c|c/yn", "суп", false}, {"/0|0/", "O", false}, {"Ha/m|m/a книгa", "Наша книга", false}, {"/I|I/2el", "i2el", false},
		{"Sett/l|i/ngs", "Settlngs", false}, {"Sett/l|i/ngs", "Settings", true}, {"7/O|0/", "70", false}, {"Mo/u|и/sepad", "Mousepad", true}, {"Libre/0|O/ffice", "LibreOffice", true}, {"/I|l/'eau", "l'eau", true},
		{"/o|O/бщий", "общий", false}, {"U/I|l/ožit", "UIožit", false}, {"Españo/l|1/", "Español", true}, {"/O|0/kular Handbook", "Okular Handbook", true}, {"vol/l|1/", "voll", false},
		{"padr/ā|ã/o", "padrão", true}, {"192.168.2/.| ./0", "192.168.2.0", true}, {"1/| /250", "1250", false}, {"1/ |/250", "1 250", false},
		{"done /--|-/ Editor", "done — Editor", true}, {"checkout /--|-/ file", "checkout - file", false}, {"File /-→|→/ Open", "File → Open", true},
	} {
		q := literalQuery(Phrase{Words: c.words}, false)
		if found := unsure(c.line).check(q); len(found) != 1 || found[0].wary >= found[0].sure-1e-9 != c.sure {
			t.Errorf("%q in %q: %+v", c.words, c.line, found)
		}
	}
}

func TestAGlyphThatStandsFarOffIsNoPartOfAWord(t *testing.T) {
	for _, c := range []struct {
		line     string
		distance float32
		found    int
	}{{"gSet", 3, 0}, {"gSet", 8, 1}, {"i3", 8, 1}, {"13", 8, 0}, {"-3", 8, 0}, {"gset", 8, 0}, {"gset", 11, 1}} {
		r := unsure(c.line)
		r.slots[0][0].glyphs[0].right -= c.distance
		if found := r.check(literalQuery(Phrase{Words: c.line[1:]}, false)); len(found) != c.found {
			t.Errorf("%s at a distance of %v: %+v", c.line, c.distance, found)
		}
	}
}

func TestAnIconThatIsReadAsALetterIsNoPartOfACaption(t *testing.T) {
	for _, c := range []struct {
		line     string
		distance float32
		want     string
	}{{"VSearch", 8, "[V Search]"}, {"VSearch", 3, "[VSearch]"}, {"-1250", 12, "[-1250]"}} {
		slots := unsure(c.line).slots
		slots[0][0].glyphs[0].right -= c.distance
		if got := fmt.Sprint(newReading(partIcons(slots, 10), span{-20, 100}).captions); got != c.want {
			t.Errorf("%s at a distance of %v is %s", c.line, c.distance, got)
		}
	}
}

func TestWordsGetTheirOwnAlphabetBack(t *testing.T) {
	for _, line := range []string{"Ошибка сохранения в Linux", "Всё ОК и сор", "Άνοιγμα κοντό", "Größe", "5 μm"} {
		var read []rune
		for _, char := range line {
			read = append(read, fold(char)...)
		}
		if got := string(restoreScripts(read)); got != line {
			t.Errorf("got %+q, want %+q", got, line)
		}
	}
}

func TestASpaceIsSlightUnlessAnotherWordOrNumberWouldComeOfLosingIt(t *testing.T) {
	for words, want := range map[string]bool{"No. 1": true, "23, 1.0": true, "disk (sda)": true, "1. 5": false, "1 250": false, "- 5": false, "eth 0": false, "Otwór z": false} {
		if before, after, _ := strings.Cut(words, " "); isSlightSpace(before, after) != want {
			t.Errorf("the space in %q", words)
		}
	}
}

// Each slot has a dozen like options, as an icon's have. Following every way through them would take minutes.
func TestAnUnknownScriptIsSearchedForAmongIcons(t *testing.T) {
	slots := make([]slot, 30)
	for i := range slots {
		for _, text := range []string{"", "\uFFFD", "a", "b", "c", "d", "e", "\uFFFDa", "\uFFFDb", "o", "n", "u"} {
			var glyphs []glyph
			for _, char := range text {
				glyphs = append(glyphs, glyph{char: char, left: float32(i), right: float32(i + 1)})
			}
			slots[i] = append(slots[i], option{glyphs, 1.0 / 12})
		}
	}
	r := newReading(slots, span{0, 30})
	r.cap = 10
	if found := r.check(literalQuery(Phrase{Words: "ệệệệệệệu"}, false)); len(found) == 0 {
		t.Error("the words are said not to be there")
	}
}

func TestAPlaceInDoubtSaysIfOtherRealWordsReadBetter(t *testing.T) {
	for _, c := range []struct {
		line, words string
		outread     bool
	}{{"Lo/c|o/k now", "Look now", true}, {"Ba/n|c/k", "Back", true}, {"/l|1/2 files", "12 files", false}, {"Page /3|8/:", "Page 3", false}} {
		r := unsure(c.line)
		place := r.place(r.check(literalQuery(Phrase{Words: c.words}, false))[0], image.Rectangle{})
		if place.Doubt == "" || place.Outread != c.outread {
			t.Errorf("%q in %q: %+v", c.words, c.line, place)
		}
	}
}
