package text

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hwsim/agenda/agendatest"
	"github.com/lootrig/lootrig/patterns/screentest"
)

const logPitch = 19

func logLine(number int) string {
	words := strings.Fields("Started Stopped Mounted network service target device session")
	return fmt.Sprint(words[number%3], " ", words[3+number*7%5], " number ", 2345+number*37, strings.Repeat(" and more", number%4))
}

// logScreen shows a title, and below it a log that has scrolled by so many pixels.
func logScreen(size image.Point, scrolled int) *image.YCbCr {
	c := screentest.NewCanvas(size, 1, color.White)
	for number := scrolled / logPitch; number*logPitch-scrolled < size.Y; number++ {
		c.Text(image.Pt(20, 40+number*logPitch-scrolled), logLine(number), color.Black)
	}
	c.Fill(image.Rect(0, 0, size.X, 40), screentest.Grey(220))
	c.Text(image.Pt(20, 10), "System log", color.Black)
	return frame.FromImage(c.RGBA)
}

func textOf(t *testing.T, page *Page) string {
	t.Helper()
	lines, err := page.Lines(t.Context(), page.picture.Rect)
	if err != nil {
		t.Error(err)
	}
	return Join(lines)
}

func TestAScrolledLogIsReadRightAndOnlyWhereItIsNew(t *testing.T) {
	const rows = 20
	ended, end := context.WithCancel(t.Context())
	end()
	for _, quality := range []int{0, 90} {
		var reader Reader
		var page *Page
		top, random := 50, rand.New(rand.NewPCG(1, 1))
		for step := range 12 {
			by := []int{-2, -1, 1, 1, 3}[random.IntN(5)]
			top += by
			screen := logScreen(image.Pt(480, 40+rows*logPitch), top*logPitch)
			if quality > 0 {
				screen = agendatest.Compressed(t, screen, quality)
			}
			want := "System log"
			for number := top; number < top+rows; number++ {
				want += "\n" + logLine(number)
			}
			page = reader.Page(screen, page)
			// A search whose time is up can use only the lines that are read already.
			kept := 0
			for row := range rows {
				if lines, _ := page.Lines(ended, image.Rect(0, 44, 480, 52).Add(image.Pt(0, row*logPitch))); len(lines) > 0 {
					kept++
				}
			}
			if step > 0 && kept < rows/2 {
				t.Errorf("quality %d: scrolling by %d lines kept only %d", quality, by, kept)
			}
			if got := textOf(t, page); got != want {
				t.Fatalf("step %d: got\n%s\nwant\n%s", step, got, want)
			}
		}
	}
}

func TestEachChangeShowsOnTheNextPage(t *testing.T) {
	var reader Reader
	var page *Page
	random, shown := rand.New(rand.NewPCG(2, 2)), make([]string, 6)
	for step := range 60 {
		at := random.IntN(len(shown))
		shown[at] = []string{"", "Ready", "Ready now", "Not ready", "25", "-25", "2.5", "258"}[random.IntN(8)]
		c := screentest.NewCanvas(image.Pt(400, 90), 1, color.White)
		for i, words := range shown {
			c.Text(image.Pt(20+i%2*190, 10+i/2*21), words, color.Black)
		}
		page = reader.Page(frame.FromImage(c.RGBA), page)
		// A page that nobody reads must not break the chain.
		if step%3 > 0 && plain(textOf(t, page)) != plain(strings.Join(shown, " ")) {
			t.Fatalf("step %d: got %q, want %q", step, textOf(t, page), shown)
		}
	}
}

func TestWordsThatFadeInSlowlyAreSeen(t *testing.T) {
	var reader Reader
	var page *Page
	got := ""
	for level := 255; level > 150; level -= stillNoise / 2 {
		page = reader.Page(written("Disk failure", screentest.Grey(uint8(level)), color.White), page)
		got = textOf(t, page)
	}
	if got != "Disk failure" {
		t.Error(got)
	}
}

func TestAPageDoesNotKeepEarlierOnes(t *testing.T) {
	var reader Reader
	page := reader.Page(written("one", color.Black, color.White), nil)
	first := weak.Make(&page.picture.Y[0])
	textOf(t, page)
	page = reader.Page(written("two", color.Black, color.White), page)
	textOf(t, page)
	runtime.GC()
	if first.Value() != nil {
		t.Error("the first picture is still held")
	}
	runtime.KeepAlive(page)
}

func TestManyCallersCanReadOnePage(t *testing.T) {
	var alone, shared Reader
	screen := logScreen(image.Pt(480, 230), 0)
	want, page := textOf(t, alone.Page(screen, nil)), shared.Page(screen, nil)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := textOf(t, page); got != want {
				t.Error(got)
			}
		})
	}
	group.Wait()
}

func BenchmarkALogThatScrollsByALine(b *testing.B) {
	var screens []*image.YCbCr
	for i := range 64 {
		screens = append(screens, logScreen(image.Pt(1920, 1080), i*logPitch))
	}
	var page *Page
	for i := 0; b.Loop(); i++ {
		// A new Reader remembers no line by its pixels.
		screen := screens[max(i%126-63, 63-i%126)]
		page = new(Reader).Page(screen, page)
		if found, err := page.Find(b.Context(), Phrase{Words: "Kernel panic"}, screen.Rect); len(found) > 0 {
			b.Fatal(found, err)
		}
	}
}
