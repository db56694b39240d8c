package trace

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/kernel"
)

func unchanged(text string) string { return text }

func newTrace(t *testing.T) (*Writer, string) {
	path := filepath.Join(t.TempDir(), FileName)
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	return NewWriter(file, unchanged), path
}

func TestTheFilmShowsEachRecordedPicture(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, path := newTrace(t)
		camera, random := w.Camera("pc"), rand.New(rand.NewPCG(1, 2))
		var mirror frame.Mirror
		var shown []*frame.Frame
		var picture *image.YCbCr
		for i := range 200 {
			if i%25 == 0 {
				ratio := []image.YCbCrSubsampleRatio{image.YCbCrSubsampleRatio444, image.YCbCrSubsampleRatio422, image.YCbCrSubsampleRatio420}[random.IntN(3)]
				picture = image.NewYCbCr(image.Rect(0, 0, 33+random.IntN(90), 33+random.IntN(90)), ratio)
			}
			x, y := random.IntN(picture.Rect.Dx()), random.IntN(picture.Rect.Dy())
			picture.Y[picture.YOffset(x, y)] += 128
			picture.Cb[picture.COffset(x, y)] += 50
			f := frame.Of(picture, time.Now())
			if f.Suspect = i%7 == 0; i%40 == 39 {
				f = &frame.Frame{Captured: time.Now()}
			}
			camera.Frame(mirror.Apply(f))
			shown = append(shown, f.Clone())
			time.Sleep(time.Second)
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		films, err := (&Log{Path: path}).Films(false)
		if err != nil {
			t.Fatal(err)
		}
		defer films.Close()
		if count := len(films.nodes["pc"].starts); count < 2 {
			t.Fatalf("%d segments are too few to seek in", count)
		}
		for _, film := range []*Film{OpenFilm(path, "pc"), films.Open("pc")} {
			defer film.Close()
			for _, i := range append(random.Perm(200)[:60], 0, 39, 40, 199) {
				got, want := film.At(time.Duration(i)*time.Second), shown[i]
				if got.Signal != want.Signal || got.Suspect != want.Suspect || want.Signal && (!bytes.Equal(got.Picture.Y, want.Picture.Y) || !bytes.Equal(got.Picture.Cb, want.Picture.Cb)) {
					t.Fatalf("second %d differs (%v)", i, film.Err())
				}
			}
		}
	})
}

func TestSustainedMotionIsThinnedButItsLastPictureAndAMatchedOneAreKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, path := newTrace(t)
		camera, picture := w.Camera("pc"), frame.NewPicture(image.Pt(1024, 1024))
		const matched = 40
		for i := range 60 {
			for at := range picture.Y {
				picture.Y[at] = uint8(100 * i)
			}
			camera.Frame(frame.Of(picture, time.Now()))
			if i == matched {
				camera.Event(kernel.Event{Time: time.Now(), Kind: kernel.EventMatch})
			}
			time.Sleep(time.Second / 60)
		}
		time.Sleep(time.Second)
		_ = w.Close()
		var shades []uint8
		for entry, err := range Read(path) {
			if err == nil && entry.Frame != nil {
				shades = append(shades, entry.Frame.Picture.Y[0])
			}
		}
		if len(shades) < 16 || len(shades) > 24 || shades[len(shades)-1] != picture.Y[0] || !slices.Contains(shades, 100*matched%256) {
			t.Errorf("recorded %v, and the last was %d", shades, picture.Y[0])
		}
	})
}

func TestATraceCutAnywhereReadsUpToTheCut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, path := newTrace(t)
		w.Add(time.Now(), Entry{Kind: KindTest, Test: 1, Text: "cut"})
		sizes := []int64{}
		for range 30 {
			w.Add(time.Now(), Entry{Kind: KindPrint, Test: 1, Text: "line"})
			synctest.Wait()
			info, _ := os.Stat(path)
			sizes = append(sizes, info.Size())
		}
		_ = w.Close()
		if err := os.Truncate(path, sizes[29]+4096); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err != nil {
			t.Errorf("with zeros after its end: %v", err)
		}
		for size, lines := sizes[29], 30; size >= sizes[0]; size-- {
			if size < sizes[lines-1] {
				lines--
			}
			if err := os.Truncate(path, size); err != nil {
				t.Fatal(err)
			}
			log, err := Load(path)
			if err != nil {
				t.Fatal(err)
			}
			entries, err := log.Entries(KindPrint)
			if err != nil || len(entries[log.Tests[0]]) != lines || log.Tests[0].Verdict != Interrupted {
				t.Fatalf("at %d bytes, want %d lines: %+v, %v", size, lines, log.Tests[0], err)
			}
		}
	})
}

// The sample was written by the first release of version 1, and must never be replaced.
func TestVersion1Opens(t *testing.T) {
	log, err := Load("testdata/v1.trace")
	if err != nil {
		t.Fatal(err)
	}
	verifications, err := log.Verify()
	if err != nil || len(log.Tests) != 2 || log.Tests[0].Metrics[0] != (Metric{"answer", 42, ""}) || log.Tests[1].Verdict != Failed || log.Tests[1].Miss == nil ||
		!strings.Contains(log.Sources["sample.loot"], "Keyboard.Press") || len(log.Patterns) != 2 || verifications[0].Count[0] == 0 || !verifications[0].Complete() {
		t.Errorf("%+v", log)
	}
	film := OpenFilm(log.Path, "pc")
	defer film.Close()
	screen := film.At(log.Tests[0].End)
	if corner := color.RGBAModel.Convert(screen.Picture.At(2, 200)).(color.RGBA); screen.Size != image.Pt(720, 400) || corner.B < 150 || corner.R > 20 {
		t.Errorf("the firmware's blue screen is %v, %v", screen.Size, corner)
	}
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	for content, want := range map[string]string{"": "not a trace", "\x89PNG": "not a trace", magic + "3\n": "version 3", magic + "1\nrubbish!": "damaged"} {
		path := filepath.Join(t.TempDir(), "x")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", content, err)
		}
	}
}

func FuzzRecords(f *testing.F) {
	picture := image.NewRGBA(image.Rect(0, 0, 20, 20))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	patch := appendPatch(nil, "pc", time.Second, frame.Of(frame.FromImage(picture), time.Time{}))
	for _, data := range [][]byte{patch, newLossy(frame.FromImage(picture), []image.Rectangle{picture.Rect}).appendTo(patch)} {
		f.Add(append(appendNumbers([]byte{recordFrame}, len(data)), data...))
	}
	f.Add([]byte("E\x16{\"at\":1,\"kind\":\"test\"}"))
	f.Fuzz(func(t *testing.T, records []byte) {
		_ = decodeRecords(bufio.NewReader(bytes.NewReader(records)), func(Entry) bool { return true }, func(entry Entry) bool {
			if entry.Kind == KindFrame && entry.Frame.Signal != (entry.Frame.Picture != nil) {
				t.Errorf("%+v", entry.Frame)
			}
			return true
		})
	})
}

func TestJUnitKeepsTextAsTextAndVerdictsApart(t *testing.T) {
	const nasty = "a <b> & \"c\" ]]> \x1b"
	var results []Result
	for _, verdict := range []Verdict{Passed, Failed, Skipped, Wrong, Broken, Interrupted} {
		results = append(results, Result{Script: "s.loot", Name: nasty, Message: nasty, Output: []string{nasty}, Verdict: verdict, Duration: time.Second})
	}
	var text bytes.Buffer
	if err := WriteJUnit(&text, results, "out"); err != nil {
		t.Fatal(err)
	}
	var read struct {
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Errors   int    `xml:"errors,attr"`
		Time     string `xml:"time,attr"`
		Cases    []struct {
			Name string `xml:"name,attr"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal(text.Bytes(), &read); err != nil {
		t.Fatal(err)
	}
	if read.Tests != 6 || read.Failures != 1 || read.Errors != 3 || read.Time != "6.000" || !strings.HasPrefix(read.Cases[0].Name, `a <b> & "c" ]]>`) {
		t.Errorf("%+v", read)
	}
}

func TestPicturesThatWaitForAStalledDiskAreWrittenExactly(t *testing.T) {
	const nodes = 16
	disk, out := io.Pipe()
	w, picture := NewWriter(out, unchanged), frame.NewPicture(image.Pt(1024, 768))
	for i := range nodes {
		picture.Y[i*1000] = 255
		camera := w.Camera(fmt.Sprint(i))
		camera.Frame(frame.Of(picture, time.Now()))
		camera.Flush()
	}
	closed := make(chan error)
	go func() { closed <- w.Close() }()
	written, _ := io.ReadAll(disk) // Close has the error
	path := filepath.Join(t.TempDir(), FileName)
	if err := errors.Join(<-closed, os.WriteFile(path, written, 0o600)); err != nil {
		t.Fatal(err)
	}
	film := OpenFilm(path, fmt.Sprint(nodes-1))
	defer film.Close()
	if got := film.At(time.Hour); got.Picture == nil || !bytes.Equal(got.Picture.Y, picture.Y) {
		t.Errorf("the last node's picture differs (%v)", film.Err())
	}
}
