package trace

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/lootrig/lootrig/internal/clip"
)

const (
	// backlogLimit is the most that waits for the disk before pictures are merged into later ones.
	backlogLimit = 24 << 20
	// stalledLimit is the same for the pictures on which a script found something.
	stalledLimit = 8 * backlogLimit
	// spareLimit is the largest buffer that is kept for the next batch.
	spareLimit = 1 << 20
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
	backlog []byte
	closed  bool
}

// NewWriter starts a trace. All text passes through redact.
func NewWriter(out io.WriteCloser, redact func(string) string) *Writer {
	w := &Writer{started: time.Now(), redact: redact, work: make(chan struct{}, 1), done: make(chan error, 1)}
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
func (w *Writer) Add(at time.Time, entry Entry) {
	entry.At = max(at.Sub(w.started), 0).Truncate(time.Microsecond)
	entry.Text, entry.Place.Source = clip.To(w.redact(entry.Text), LongestText), ""
	if entry.Kind == KindSource {
		entry.Data = []byte(w.redact(string(entry.Data)))
	}
	// Only a NaN fails, and the runner drops such a metric.
	data, err := json.Marshal(entry)
	if err != nil {
		return
	}
	if w.root != nil && bytes.Contains(data, w.root) {
		data = bytes.ReplaceAll(data, w.root, nil)
	}
	w.append(recordEntry, data)
}

// AddStill records one of the exact pictures of a test's failure.
func (w *Writer) AddStill(test int, node, what string, picture image.Image) {
	w.addPicture(time.Now(), Entry{Kind: KindStill, Test: test, Node: node, Text: what}, picture)
}

// AddPattern records a pattern's picture under its path.
func (w *Writer) AddPattern(path string, picture image.Image) {
	w.addPicture(time.Now(), Entry{Kind: KindPattern, Text: path}, picture)
}

func (w *Writer) addPicture(at time.Time, entry Entry, picture image.Image) {
	var data bytes.Buffer
	if EncodePNG(&data, picture) == nil {
		entry.Data = data.Bytes()
		w.Add(at, entry)
	}
}

// EncodePNG writes a picture of evidence, for which speed matters more than size.
func EncodePNG(w io.Writer, picture image.Image) error {
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
}

// Close writes what remains, and closes the file.
func (w *Writer) Close() error {
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	w.wake()
	return <-w.done
}

func (w *Writer) append(kind byte, data []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		w.backlog = appendRecord(w.backlog, kind, data)
		w.wake()
	}
}

func (w *Writer) behind(limit int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.closed || len(w.backlog) > limit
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

func appendRecord(records []byte, kind byte, data []byte) []byte {
	return append(binary.AppendUvarint(append(records, kind), uint64(len(data))), data...)
}

func (w *Writer) drain(out io.Writer) error {
	compressor, err := compress(out)
	if err != nil {
		return err
	}
	var batch []byte
	for closed := false; !closed; {
		if cap(batch) > spareLimit {
			batch = nil
		}
		<-w.work
		w.mu.Lock()
		batch, w.backlog, closed = w.backlog, batch[:0], w.closed
		w.mu.Unlock()
		if _, err := compressor.Write(batch); err != nil {
			return err
		}
		if err := compressor.Flush(); err != nil {
			return err
		}
	}
	return compressor.Close()
}
