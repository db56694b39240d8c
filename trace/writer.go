package trace

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/patterns"
)

const (
	// backlogLimit is the most that waits for the disk before pictures are merged into later ones.
	backlogLimit = 24 << 20
	// stalledLimit is the same for the pictures on which a script found something.
	stalledLimit = 8 * backlogLimit
	// leastPacked is the smallest record that is packed while it waits.
	leastPacked = 256 << 10
	// window lets the compressor find a clock's digits from minutes ago.
	window = 2 << 20
)

// Writer appends to a trace from any goroutine without waiting for the disk.
// Each record is flushed as soon as those before it are, so a killed run leaves
// a readable file. After a write error it drops everything, and Close says why.
type Writer struct {
	started time.Time
	redact  func(string) string
	// root is the start of paths that is left out, as JSON writes it.
	root []byte
	work chan struct{}
	done chan error

	mu      sync.Mutex
	backlog []record
	// backlogBytes is the size of the records that have not been written.
	backlogBytes int
	closed       bool
	// patterns has the paths of those whose pictures are recorded.
	patterns map[string]bool
}

// record waits to be written. The writer's own goroutine calls make, which may do what is too costly for the path of a frame or a key.
type record struct {
	kind byte
	size int
	make func() []byte
}

// NewWriter starts a trace. All text passes through redact.
func NewWriter(out io.WriteCloser, redact func(string) string) *Writer {
	w := &Writer{started: time.Now(), redact: redact, work: make(chan struct{}, 1), done: make(chan error, 1), patterns: map[string]bool{}}
	go func() {
		err := w.drain(out)
		w.mu.Lock()
		w.closed, w.backlog = true, nil
		w.mu.Unlock()
		w.done <- cmp.Or(err, out.Close())
	}()
	w.Add(w.started, Entry{Kind: KindStart, Text: w.started.Format(time.RFC3339Nano)})
	return w
}

// RelativeTo stores the paths below a folder without it. It comes before any other call.
func (w *Writer) RelativeTo(root string) {
	quoted, _ := json.Marshal(root + string(filepath.Separator)) // a string always marshals
	w.root = quoted[1 : len(quoted)-1]
}

// Add records an entry that happened at a moment. A Result must be redacted already.
func (w *Writer) Add(at time.Time, entry Entry) { w.append(recordEntry, w.encode(at, entry)) }

// encode returns nothing for an entry that cannot be recorded.
func (w *Writer) encode(at time.Time, entry Entry) []byte {
	entry.At = max(at.Sub(w.started), 0).Truncate(time.Microsecond)
	entry.Text, entry.Place.Source = clip.To(w.redact(entry.Text), LongestText), ""
	if entry.Kind == KindSource {
		entry.Data = []byte(w.redact(string(entry.Data)))
	}
	// Only a NaN fails, and the runner drops such a metric.
	data, err := json.Marshal(entry)
	if err != nil {
		return nil
	}
	if w.root != nil && bytes.Contains(data, w.root) {
		data = bytes.ReplaceAll(data, w.root, nil)
	}
	return data
}

// AddStill records one of the exact pictures of a test's failure.
func (w *Writer) AddStill(test int, node, what string, picture image.Image) {
	w.append(recordEntry, w.encodeWith(time.Now(), Entry{Kind: KindStill, Test: test, Node: node, Text: what}, picture))
}

// AddPattern records a pattern's picture under its path, unless it has been already.
func (w *Writer) AddPattern(p *patterns.Pattern) {
	w.mu.Lock()
	known := w.patterns[p.Name()]
	w.patterns[p.Name()] = true
	w.mu.Unlock()
	if !known {
		at := time.Now()
		w.appendLate(recordEntry, 0, func() []byte { return w.encodeWith(at, Entry{Kind: KindPattern, Text: p.Name()}, p.Image()) })
	}
}

func (w *Writer) encodeWith(at time.Time, entry Entry, picture image.Image) []byte {
	var data bytes.Buffer
	if EncodePNG(&data, picture) != nil {
		return nil
	}
	entry.Data = data.Bytes()
	return w.encode(at, entry)
}

// Close writes what remains, and closes the file.
func (w *Writer) Close() error {
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	w.wake()
	return <-w.done
}

// append keeps data, which must not change.
func (w *Writer) append(kind byte, data []byte) {
	if len(data) < leastPacked || !w.behind(backlogLimit) {
		w.appendLate(kind, len(data), func() []byte { return data })
		return
	}
	// When many nodes start at once, each has a whole picture waiting. S2 shrinks one far faster than the file's compressor does.
	packed := bytes.Clone(s2.Encode(nil, data))
	w.appendLate(kind, len(data), func() []byte {
		unpacked, _ := s2.Decode(nil, packed) // it is our own
		return unpacked
	})
}

func (w *Writer) appendLate(kind byte, size int, data func() []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		w.backlog, w.backlogBytes = append(w.backlog, record{kind, size, data}), w.backlogBytes+size
		w.wake()
	}
}

func (w *Writer) behind(limit int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.closed || w.backlogBytes > limit
}

func (w *Writer) wake() {
	select {
	case w.work <- struct{}{}:
	default:
	}
}

// lean are the settings of a compressor of which a host may have many.
var lean = []zstd.EOption{zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(window), zstd.WithLowerEncoderMem(true)}

// compress starts a file, and returns what takes its records.
func compress(out io.Writer) (*zstd.Encoder, error) {
	if _, err := fmt.Fprintf(out, "%s%d\n", magic, Version); err != nil {
		return nil, err
	}
	return zstd.NewWriter(out, lean...)
}

// writeRecord leaves out one that has no data.
func writeRecord(out io.Writer, kind byte, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	if _, err := out.Write(binary.AppendUvarint([]byte{kind}, uint64(len(data)))); err != nil {
		return err
	}
	_, err := out.Write(data)
	return err
}

func (w *Writer) drain(out io.Writer) error {
	compressor, err := compress(out)
	if err != nil {
		return err
	}
	for closed := false; !closed; {
		<-w.work
		w.mu.Lock()
		batch := w.backlog
		w.backlog, closed = nil, w.closed
		w.mu.Unlock()
		for i, next := range batch {
			if err := writeRecord(compressor, next.kind, next.make()); err != nil {
				return err
			}
			batch[i] = record{}
			w.mu.Lock()
			w.backlogBytes -= next.size
			w.mu.Unlock()
		}
		if err := compressor.Flush(); err != nil {
			return err
		}
	}
	return compressor.Close()
}
