package patterns

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var sampleLikeness = &Likeness{
	Captions: []Caption{{
		Element: Element{Rect: image.Rect(2, 3, 16, 13), Ground: color.RGBA{0xf6, 0xf5, 0xf4, 255}, Around: color.RGBA{255, 255, 255, 255}},
		Text:    `OK: "yes"`, Ink: color.RGBA{0x2e, 0x34, 0x36, 255}, Follows: true, Greyed: true,
	}},
	Icons:      []Element{{Rect: image.Rect(16, 2, 24, 10), Ground: color.RGBA{0xf6, 0xf5, 0xf4, 255}}},
	TextHeight: 11, ClicksField: true,
}

func TestTheSampleOfALikenessOpensAndIsWrittenAgainAsItWas(t *testing.T) {
	options := load(t, "testdata/v2/save.png").Options()
	want, _ := os.ReadFile("testdata/v2/save.yaml")
	if !reflect.DeepEqual(options.Likeness, sampleLikeness) || !bytes.Equal(formatSide(options, nil), want) {
		t.Errorf("%+v is written as\n%s", options.Likeness, formatSide(options, nil))
	}
}

func TestRolesAndStatesAreKeptAndMisspeltOnesRefused(t *testing.T) {
	l, path := *sampleLikeness, filepath.Join(t.TempDir(), "p.png")
	l.Captions, l.Icons = slices.Clone(l.Captions), slices.Clone(l.Icons)
	l.Captions[0].Relief, l.Icons[0].Lettering = -20, true
	l.Captions[0].Roles, l.Captions[0].State, l.Captions[0].Disabled = []string{"plain", "tab"}, "on", new(false)
	if err := Save(path, load(t, "testdata/v2/save.png").Image(), Options{Likeness: &l}); err != nil {
		t.Fatal(err)
	}
	if kept := load(t, path).Options().Likeness; !reflect.DeepEqual(kept, &l) {
		t.Errorf("it became %+v", kept)
	}
	text, _ := os.ReadFile(sidePath(path))
	if err := os.WriteFile(sidePath(path), bytes.Replace(text, []byte("tab"), []byte("tap"), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "write one of plain") {
		t.Error(err)
	}
}

func TestALikenessIsAddedWithoutLosingWhatWasWritten(t *testing.T) {
	picture := load(t, "testdata/v2/save.png").Image()
	for _, written := range []string{"", "# by hand\nclick: {x: 1, y: 2}", "Version: 1 # by hand\r\nclick: {x: 1, y: 2}\r\n\r\n"} {
		path := filepath.Join(t.TempDir(), "p.png")
		if err := errors.Join(Save(path, picture, Options{}), os.WriteFile(sidePath(path), []byte(written), 0o600), AddLikeness(path, sampleLikeness)); err != nil {
			t.Fatal(err)
		}
		options := load(t, path).Options()
		text, _ := os.ReadFile(sidePath(path))
		if !reflect.DeepEqual(options.Likeness, sampleLikeness) || (written != "") != (options.Click != nil && bytes.Contains(text, []byte("# by hand"))) {
			t.Errorf("%q became\n%s", written, text)
		}
	}
}
