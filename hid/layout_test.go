package hid

import (
	"reflect"
	"strings"
	"testing"
)

func mustLayout(t *testing.T, name string) *Layout {
	t.Helper()
	layout, err := LayoutNamed(name)
	if err != nil {
		t.Fatal(err)
	}
	return layout
}

func decode(decoder *Decoder, chords ...Chord) (text string) {
	for _, chord := range chords {
		report := Report{Modifiers: chord.Modifiers}
		copy(report.Keys[:], chord.Keys)
		for _, press := range decoder.Feed(report) {
			text += press.Text
		}
		decoder.Feed(Report{})
	}
	return text
}

var localLetters = map[string]string{
	"gb": "£€¬", "de": "äöüÄÖÜß€µ§°éêÈ", "fr": "éèçàùâêîôûëïÿÊ€£§", "it": "àèéìòùÈÀ€£ç°", "es": "ñÑçÇáéíóúÁüÜ¡¿ºª€",
	"se": "åäöÅÄÖéü€", "fi": "åäöÅÄÖšŽ€", "no": "æøåÆØÅéòô€", "dk": "æøåÆØÅé€", "ch": "äöüÄÖÜéèàÉç€", "ch(fr)": "äöüÄÖÜéèàÉç€", "be": "éèçàùêëÉ€",
	"pt": "çÇãõáéíóúâêôàÃºª«»€", "br": "çÇãõáéíóúâêôàüÃºª", "pl": "ąćęłńóśźżĄĆĘŁŃÓŚŹŻ€", "cz": "áčďéěíňóřšťúůýžÁČĎÉĚÍŇÓŘŠŤÚŮÝŽ€",
	"ru": "абвгдеёжзийклмнопрстуфхцчшщъыьэюяАБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ№0123456789.,!?-",
}

func typeable(layout *Layout) string {
	text := "\n\t" + localLetters[layout.Name()]
	for r := ' '; r <= '~' && layout.Name() != "ru"; r++ {
		text += string(r)
	}
	return text
}

func TestTypedTextIsDecodedAgain(t *testing.T) {
	for _, layout := range layouts {
		for _, r := range typeable(layout) {
			chords, _ := layout.Chords(r)
			if got := decode(NewDecoder(layout), chords...); got != string(r) {
				t.Errorf("%s: %q is typed as %v, which gives %q", layout.Name(), r, chords, got)
			}
		}
		if chords, ok := layout.Chords('ω'); ok {
			t.Errorf("%s types Greek as %v", layout.Name(), chords)
		}
	}
}

func TestDecoderFollowsLocksAndAccents(t *testing.T) {
	for keys, want := range map[string]string{
		"Caps a Shift+a 1 ä Caps a":     "Aa1Äa",
		"Numpad1 Num Numpad1 NumpadAdd": "1+",
		"^ x":                           "^x",
		"^ ^":                           "^",
		"^ Caps e":                      "Ê",
		"^ Left e":                      "e",
		"Ctrl+c Alt+f":                  "",
	} {
		layout := mustLayout(t, "de")
		var chords []Chord
		for name := range strings.FieldsSeq(keys) {
			chord, err := layout.ParseChord(name)
			if err != nil {
				t.Fatal(err)
			}
			chords = append(chords, chord)
		}
		if got := decode(NewDecoder(layout), chords...); got != want {
			t.Errorf("%s typed %q, want %q", keys, got, want)
		}
	}
}

func TestParseChord(t *testing.T) {
	for _, c := range []struct{ layout, text, want string }{
		{"", "ctrl + ALT + del", "Ctrl+Alt+Delete"},
		{"", "Ctrl+C", "Ctrl+C"},
		{"", "Ctrl++", "Ctrl+Shift+Equal"},
		{"", "Page Down", "PageDown"},
		{"", "Win", "Meta"},
		{"", " ", "Space"},
		{"de", "Ctrl+Z", "Ctrl+Y"},
		{"de", "Ctrl+KeyZ", "Ctrl+Z"},
		{"de", "@", "AltGr+Q"},
		{"ru", "Ctrl+C", "Ctrl+C"},
		{"ru", "Ctrl+я", "Ctrl+Z"},
		{"", "Entr", `no key is called "Entr" (did you mean Enter?)`},
		{"", "Ctrl-C", `no key is called "Ctrl-C" (did you mean Ctrl+C?)`},
		{"", "Ctrl+", `"Ctrl+": a key's name is missing`},
		{"", "é", `the us layout has no key for 'é'`},
		{"", "a+A", `"a+A" has the key A twice`},
		{"", "a+b+c+d+e+f+g", `"a+b+c+d+e+f+g" has 7 keys; a USB keyboard holds 6 besides the modifiers`},
	} {
		chord, err := mustLayout(t, c.layout).ParseChord(c.text)
		got := chord.String()
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%q gave %s, want %s", c.text, got, c.want)
		}
	}
}

func FuzzFormattedChordsAreParsedAgain(f *testing.F) {
	for key := range Keys() {
		f.Add("Ctrl+Shift+" + key.Code())
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, layout := range layouts {
			chord, err := layout.ParseChord(text)
			if err != nil {
				continue
			}
			name := layout.FormatChord(chord)
			if again, err := layout.ParseChord(name); err != nil || !reflect.DeepEqual(again, chord) {
				t.Errorf("%s: %v is written %q and read as %v, %v", layout.Name(), chord, name, again, err)
			}
		}
	})
}
