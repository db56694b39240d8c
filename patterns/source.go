package patterns

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/filename"
	"github.com/lootrig/lootrig/internal/textfile"
	"github.com/lootrig/lootrig/patterns/internal/icc"
)

// source is one of a pattern's pictures with its own side file, read but not yet decoded.
type source struct {
	path    string
	picture []byte
	side    sideSource
	// listedIn is the side file that names it, if it is a variant.
	listedIn string
}

// Load reads a picture, its side file and its variants. Given a side file with
// no picture beside it, it reads a pattern that is made of variants alone.
func Load(path string) (*Pattern, error) {
	path = filename.OnDisk(path)
	sources, err := readSources(path, sideSource.variants)
	if err != nil {
		return nil, err
	}
	looks, err := compileAll(sources)
	if err != nil {
		return nil, err
	}
	return ready(path, looks), nil
}

// readSources reads all the files of a pattern. The variants of a variant are not followed.
func readSources(path string, variants func(sideSource) ([]string, error)) (sources []source, err error) {
	side, err := readSideSource(path)
	if err != nil {
		return nil, err
	}
	names, err := variants(side)
	if err != nil {
		return nil, err
	}
	if picture, ok := pictureOf(path); ok {
		own := source{path: picture, side: side}
		if own.picture, err = textfile.ReadBytes(picture, frame.MaxFileBytes); err != nil {
			return nil, err
		}
		sources = append(sources, own)
	}
	for _, name := range names {
		variant := source{path: filename.OnDisk(filepath.Join(filepath.Dir(path), strings.ReplaceAll(name, `\`, "/"))), listedIn: side.path}
		if variant.side, err = readSideSource(variant.path); err == nil {
			variant.picture, err = textfile.ReadBytes(variant.path, frame.MaxFileBytes)
		}
		if err != nil {
			return nil, variant.blame(err)
		}
		sources = append(sources, variant)
	}
	if len(sources) == 0 {
		_, err := os.Stat(path)
		return nil, cmp.Or(err, fmt.Errorf("%s: no picture beside it, and no variants in it", path))
	}
	return sources, nil
}

// pictureOf returns the picture that path is, or is the side file of.
func pictureOf(path string) (string, bool) {
	if stem, isSide := strings.CutSuffix(path, sideExt); isSide {
		return firstFile(stem, pictureExts)
	}
	return path, true
}

func (s source) blame(err error) error {
	if s.listedIn == "" {
		return err
	}
	return fmt.Errorf("%s: variant %w", s.listedIn, err)
}

func compileAll(sources []source) (all []*look, err error) {
	for _, s := range sources {
		looks, err := s.compile()
		if err != nil {
			return nil, err
		}
		all = append(all, looks...)
	}
	return all, nil
}

func (s source) compile() ([]*look, error) {
	side, err := s.side.parse()
	if err != nil {
		return nil, s.blame(err)
	}
	img, err := frame.Decode(s.path, s.picture)
	if err != nil {
		return nil, s.blame(err)
	}
	looks, err := newLooks(s.path, img, side.options)
	if err != nil {
		return nil, s.blame(err)
	}
	if profile := icc.Parse(icc.Embedded(s.picture)); profile != nil {
		// A screenshot holds what its own screen was sent. Another machine sends the colours that the profile says were meant.
		const rounding = 2
		if meant := frame.ToNRGBA(img); profile.ToSRGB(meant) > rounding {
			more, _ := newLooks(s.path, meant, side.options) // if those are too bland, the stored ones remain
			looks = append(looks, more...)
		}
	}
	return looks, nil
}
