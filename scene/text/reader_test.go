package text

import (
	"image"
	"testing"

	"github.com/lootrig/lootrig/hwsim/agenda/agendatest"
	"github.com/lootrig/lootrig/internal/geom"
)

func TestPhrasesAreFoundWhereTheyWereDrawnAndNoOthers(t *testing.T) {
	drawn := map[string]string{
		"search/title": "Search", "search/name-label/text": "Name", "search/surname-label/text": "Surname",
		"search/name/text": "Mark", "search/surname/text": "Smyth", "search/find/text": "Find", "search/cancel/text": "Cancel",
	}
	for _, options := range []string{"theme=light", "theme=dark&font=medium", "theme=sand&scale=1.5"} {
		u := agendatest.Start(t, options+"&blink=off")
		u.Press("Ctrl+F")
		u.Type("Mark\tSmyth")
		for chain, screen := range map[string]*image.YCbCr{"clean": agendatest.Shot(u), "JPEG": agendatest.Compressed(t, agendatest.Shot(u), 85)} {
			var reader Reader
			dialog := screen.SubImage(u.Machine.Locate("search")).(*image.YCbCr)
			for place, phrase := range drawn {
				found, _ := find(t, &reader, phrase, dialog)
				if len(found) != 1 || !geom.Centre(found[0].Rect).In(u.Machine.Locate(place)) {
					t.Errorf("%s, %s: %q at %v, want %v", options, chain, phrase, found, u.Machine.Locate(place))
				}
			}
			for _, phrase := range []string{"Smith", "name", "Mar", "Marks", "find", "Cancel all", ""} {
				if found, _ := find(t, &reader, phrase, dialog); len(found) > 0 {
					t.Errorf("%s, %s: %q at %v", options, chain, phrase, found)
				}
			}
		}
	}
}

func BenchmarkANewScreen(b *testing.B) {
	screen := agendatest.Shot(agendatest.Start(b, "size=1920x1080"))
	for b.Loop() {
		if found, _ := find(b, new(Reader), "Bruno Keller", screen); len(found) != 1 {
			b.Fatal(found)
		}
	}
}

func BenchmarkASearchOfAPageAlreadyRead(b *testing.B) {
	screen := agendatest.Shot(agendatest.Start(b, "size=1920x1080"))
	page := new(Reader).Page(screen, nil)
	for b.Loop() {
		if found, err := page.Find(b.Context(), Phrase{Words: "Kernel panic"}, screen.Rect); len(found) > 0 {
			b.Fatal(found, err)
		}
	}
}
