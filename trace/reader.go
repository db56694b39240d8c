package trace

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/lootrig/lootrig/frame"
)

// largestRecord holds a whole picture of the largest size.
const largestRecord = 4 * largestSide * largestSide

// Locate returns the trace that path names: the file itself, or the one in a run's folder.
func Locate(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, FileName)
	}
	return path
}

// Read yields the entries of a trace, or of a run's folder, in the order written: all,
// or those of some kinds. A file that was cut short just ends; an error is the last thing yielded.
func Read(path string, kinds ...Kind) iter.Seq2[Entry, error] {
	return readIf(path, func(head Entry) bool { return len(kinds) == 0 || slices.Contains(kinds, head.Kind) })
}

// readIf spends time only on the entries that are wanted. It judges each by its
// head: At and Kind, and a frame's Node. A node's frames are wanted all or none.
func readIf(path string, wanted func(head Entry) bool) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		file, err := os.Open(Locate(path))
		if err != nil {
			yield(Entry{}, err)
			return
		}
		defer file.Close()
		last, more := time.Duration(0), true
		timed := func(head Entry) bool { last = max(last, head.At); return wanted(head) }
		if err := decode(file, timed, func(entry Entry) bool { more = yield(entry, nil); return more }); err != nil {
			yield(Entry{}, fmt.Errorf("%s: %w", file.Name(), err))
		} else if ending, found := endingOf(file.Name(), last); found && more && wanted(ending) {
			yield(ending, nil)
		}
	}
}

func decode(file io.Reader, wanted func(Entry) bool, yield func(Entry) bool) error {
	head := bufio.NewReader(file)
	var version int
	if _, err := fmt.Fscanf(head, magic+"%d\n", &version); err != nil {
		return errors.New("not a trace; a run leaves one in its folder as " + FileName)
	}
	if version < 1 || version > Version {
		return fmt.Errorf("the trace has version %d, and this release reads up to version %d; use a newer loot", version, Version)
	}
	return decompress(head, wanted, yield)
}

func decompress(stream io.Reader, wanted func(Entry) bool, yield func(Entry) bool) error {
	decompressor, err := zstd.NewReader(stream, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8*window))
	if err != nil {
		return err
	}
	defer decompressor.Close()
	return decodeRecords(bufio.NewReader(decompressor), wanted, yield)
}

func decodeRecords(records *bufio.Reader, wanted func(Entry) bool, yield func(Entry) bool) error {
	screens := map[string]*frame.Frame{}
	var data bytes.Buffer
	for first := true; ; first = false {
		kind, err := nextRecord(records, &data)
		// A power cut can leave zeros after the end of a file.
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || !first && errors.Is(err, zstd.ErrMagicMismatch) {
			return nil
		}
		var entry Entry
		switch {
		case err != nil:
		case kind == recordFrame:
			patch := patchReader{data: data.Bytes()}
			if entry = patch.head(); !patch.short && !wanted(entry) {
				continue
			}
			entry.patch = patch.data
			entry.Frame, err = patch.apply(screens, entry.Node)
		case kind == recordEntry:
			if entry, err = headOf(data.Bytes()); err != nil {
				break
			}
			if !wanted(entry) {
				continue
			}
			err = json.Unmarshal(data.Bytes(), &entry)
			if entry.Kind == KindFrame || entry.Kind == KindResult && entry.Result == nil {
				err = fmt.Errorf("a %s entry is empty", entry.Kind)
			}
		default:
			err = fmt.Errorf("unknown record %q", kind)
		}
		if err != nil {
			return fmt.Errorf("the trace is damaged: %w", err)
		}
		if !yield(entry) {
			return nil
		}
	}
}

// headOf reads the two fields that every entry starts with.
func headOf(record []byte) (Entry, error) {
	at, rest, _ := bytes.Cut(bytes.TrimPrefix(record, []byte(`{"at":`)), []byte(`,"kind":"`))
	kind, _, _ := bytes.Cut(rest, []byte(`"`))
	nanoseconds, err := strconv.ParseInt(string(at), 10, 64)
	if err != nil {
		return Entry{}, errors.New("an entry does not start with its time and kind")
	}
	return Entry{At: time.Duration(nanoseconds), Kind: Kind(kind)}, nil
}

func nextRecord(records *bufio.Reader, data *bytes.Buffer) (byte, error) {
	kind, err := records.ReadByte()
	if err != nil {
		return 0, err
	}
	size, err := binary.ReadUvarint(records)
	if err != nil {
		return 0, err
	}
	if size > largestRecord {
		return 0, fmt.Errorf("a record of %d bytes", size)
	}
	data.Reset()
	_, err = io.CopyN(data, records, int64(size))
	return kind, err
}
