package trace

import (
	"bytes"
	"cmp"
	"image"
	"io"
	"iter"
	"os"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/lootrig/lootrig/frame/motion"
)

// segmentPictures is how many whole pictures' worth of changes a segment holds. It bounds the work of a seek.
const segmentPictures = 16

// Films plays any part of any node's film without reading the rest, from a
// temporary file into which it has sorted a trace's frames.
type Films struct {
	// path is set, and nothing else, if the trace itself will do.
	path  string
	file  *os.File
	size  int64
	nodes map[string]*segments
}

// segments are one node's. Each is compressed by itself, and starts with a whole picture.
type segments struct {
	starts []time.Duration
	stored []*io.SectionReader

	// The segment being written is in packed, and has room for more bytes of records.
	compressor *zstd.Encoder
	packed     bytes.Buffer
	room       int
}

// Films opens the log's films. inOrder promises that they will not be wound back.
func (l *Log) Films(inOrder bool) (*Films, error) {
	if inOrder && len(l.Nodes) <= 1 {
		return &Films{path: l.Path}, nil
	}
	file, err := os.CreateTemp("", "loot-films-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // where the system allows it, so that a kill leaves nothing
	f := &Films{file: file, nodes: map[string]*segments{}}
	if err := f.fill(l.Path); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *Films) fill(path string) error {
	var patch []byte
	for entry, err := range Read(path, KindFrame) {
		if err != nil {
			return err
		}
		s, shown := f.nodes[entry.Node], *entry.Frame
		if s == nil {
			s = &segments{}
			s.compressor, _ = zstd.NewWriter(&s.packed, append(lean, zstd.WithEncoderLevel(zstd.SpeedFastest))...) // valid options
			f.nodes[entry.Node] = s
		}
		begins := s.room <= 0
		if begins {
			if err := f.store(s); err != nil {
				return err
			}
			s.starts, shown.Changed = append(s.starts, entry.At), []image.Rectangle{shown.Bounds()}
			patch = appendPatch(patch[:0], entry.Node, entry.At, &shown)
		} else {
			patch = append(appendHead(patch[:0], entry.Node, entry.At), entry.patch...)
		}
		if begins {
			s.room = segmentPictures * len(patch)
		}
		s.room -= max(len(patch), motion.Area(shown.Changed))
		_ = writeRecord(s.compressor, recordFrame, patch) // to memory
	}
	for _, s := range f.nodes {
		if err := f.store(s); err != nil {
			return err
		}
		s.compressor, s.packed = nil, bytes.Buffer{}
	}
	return nil
}

// store ends the segment being written, if there is one.
func (f *Films) store(s *segments) error {
	if len(s.stored) == len(s.starts) {
		return nil
	}
	closing := s.compressor.Close()
	size, err := s.packed.WriteTo(f.file)
	s.stored = append(s.stored, io.NewSectionReader(f.file, f.size, size))
	f.size += size
	s.compressor.Reset(&s.packed)
	return cmp.Or(closing, err)
}

// Open starts before a node's first frame. The film is of use until the Films are closed.
func (f *Films) Open(node string) *Film {
	if f.file == nil {
		return OpenFilm(f.path, node)
	}
	s := cmp.Or(f.nodes[node], &segments{})
	return newFilm(s.starts, func(first int) iter.Seq2[Entry, error] {
		return func(yield func(Entry, error) bool) {
			var rest []io.Reader
			for _, stored := range s.stored[first:] {
				rest = append(rest, io.NewSectionReader(stored, 0, stored.Size()))
			}
			all := func(Entry) bool { return true }
			if err := decompress(io.MultiReader(rest...), all, func(entry Entry) bool { return yield(entry, nil) }); err != nil {
				yield(Entry{}, err)
			}
		}
	})
}

// Close removes the temporary file.
func (f *Films) Close() {
	if f.file != nil {
		_ = f.file.Close() // nothing in it is wanted
		_ = os.Remove(f.file.Name())
	}
}
