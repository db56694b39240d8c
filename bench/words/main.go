// Command words measures Text on words of known text, which Chromium, GTK and Qt draw in fonts that had no part in training.
//
//	go run ./bench/words /tmp/words
//
// Pages that the folder already has are scored as they are. Debian: chromium python3-gi gir1.2-gtk-3.0 python3-pyqt5 xvfb
// fonts-clear-sans fonts-crosextra-caladea fonts-firacode fonts-jetbrains-mono fonts-oxygen fonts-paratype fonts-noto-cjk
// fonts-sil-harmattan fonts-hosny-amiri culmus, and Tesseract's data for the last five languages.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Training never sees these, but the thresholds of package text are set on them. docs/text.md names others that measure the result.
const untrained = "Clear Sans,Oxygen-Sans,PT Sans,Caladea,PT Serif,Fira Code,JetBrains Mono,Oxygen Mono,PT Mono"

var (
	fonts     = flag.String("fonts", untrained, "families, with commas between them")
	languages = flag.String("languages", "en,de,fr,es,pl,cs,tr,ru,uk,el", "of the captions; there are also zh-cn, ja, ko, ar and he")
	codes     = flag.Float64("codes", 0.8, "the share of the cells that show a code or a number")
	pages     = flag.Int("pages", 24, "how many pages to draw")
	rows      = flag.Int("rows", 140, "how many rows a page has")
	seed      = flag.Uint64("seed", 1, "picks what the pages say")
	h264      = flag.Bool("h264", false, "also score each page as a JetKVM sends it, which needs ffmpeg")
	verbose   = flag.Bool("v", false, "list each miss and each wrong word")
)

func main() {
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: words [flags] FOLDER")
		os.Exit(2)
	}
	if err := measure(flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func measure(folder string) error {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	if drawn, _ := filepath.Glob(filepath.Join(folder, "*.json")); drawn == nil { // the pattern is sound
		if err := drawPages(folder); err != nil {
			return err
		}
	}
	log := io.Discard
	if *verbose {
		log = os.Stderr
	}
	tallies, err := score(context.Background(), folder, log)
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[name]
		fmt.Printf("%-24s %6d shown, %5.1f%% found, %4d denied; %5.1f%% read, %3d misread unmarked; %6d look-alikes asked for, %3d accepted, %4.1f%% in doubt\n",
			name, t.shown, 100*float64(t.found)/float64(t.shown), t.denied, 100*float64(t.read)/float64(t.shown), t.misread, t.asked, t.accepted, 100*float64(t.undecided)/float64(max(t.asked, 1)))
	}
	return err
}

func drawPages(folder string) error {
	a, err := newAuthor(*seed, strings.Split(*fonts, ","), strings.Split(*languages, ","))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for number := range *pages {
		toolkit := []string{"chromium", "gtk", "chromium", "qt"}[number%4]
		if err := draw(toolkit, filepath.Join(folder, fmt.Sprint(number, "-", toolkit)), a.page(*rows, *codes), number%8 < 4); err != nil {
			return err
		}
	}
	return nil
}
