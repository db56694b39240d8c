package cells

import (
	"bufio"
	"embed"
	"fmt"
	"image"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/klauspost/compress/gzip"
)

// The tables are made by fonts/generate. Their authors and licences are in fonts/NOTICE.
//
//go:embed fonts/*.hex.gz
var tables embed.FS

// commonest decides between faces that explain a screen equally well.
var commonest = []string{"VGA-8x16.hex.gz", "UEFI-8x19.hex.gz", "Unifont-8x16.hex.gz", "Fixed-8x16.hex.gz"}

// PCFont returns the usual fonts of a PC: those of VGA text mode, UEFI firmware, GRUB and the Linux console.
var PCFont = sync.OnceValue(func() *Font {
	names := slices.Clone(commonest)
	for _, file := range must(tables.ReadDir("fonts")) {
		if !slices.Contains(names, file.Name()) {
			names = append(names, file.Name())
		}
	}
	font := &Font{}
	for _, name := range names {
		var size image.Point
		_, dimensions, _ := strings.Cut(name, "-")
		must(fmt.Sscanf(dimensions, "%dx%d", &size.X, &size.Y))
		narrow := face{
			cell: size, size: size,
			landmarks: sync.OnceValue(func() []glyph { return loadTable(name, size, unicode.MaxASCII) }),
			glyphs:    sync.OnceValue(func() *glyphSet { return newGlyphSet(size, loadTable(name, size, unicode.MaxRune)) }),
		}
		// VGA text mode adds a ninth column to any font of eight.
		if size.X == 8 && size.Y <= 16 {
			wide := narrow
			wide.cell.X++
			font.faces = append(font.faces, &wide)
		}
		font.faces = append(font.faces, &narrow)
	}
	return font
})

// loadTable reads a table as far as its first character beyond last.
func loadTable(name string, size image.Point, last rune) (glyphs []glyph) {
	rowDigits := (size.X + 7) / 8 * 2
	for lines := bufio.NewScanner(must(gzip.NewReader(must(tables.Open("fonts/" + name))))); lines.Scan(); {
		code, digits, _ := strings.Cut(lines.Text(), ":")
		g := glyph{rune(must(strconv.ParseInt(code, 16, 32))), newBitmap(size)}
		if g.character > last {
			break
		}
		for y := range size.Y {
			row := uint32(must(strconv.ParseUint(digits[y*rowDigits:][:rowDigits], 16, 32)))
			g.ink.setRow(y, size.X, bits.Reverse32(row)>>(32-4*rowDigits)&(1<<size.X-1))
		}
		glyphs = append(glyphs, g)
	}
	return glyphs
}

// must is for the tables, which are compiled in.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
