// Package textfile reads the text files that people write.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the text of a file of at most limit bytes.
func Read(path string, limit int64) (string, error) {
	data, err := ReadBytes(path, limit)
	if err != nil {
		return "", err
	}
	return Decode(path, data)
}

// ReadBytes returns a file's bytes, refusing one of more than limit.
func ReadBytes(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge(path, limit)
	}
	// A pipe has no size.
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, tooLarge(path, limit)
	}
	return data, nil
}

func tooLarge(path string, limit int64) error {
	return fmt.Errorf("%s: larger than the limit of %s", path, humanize.IBytes(uint64(limit)))
}

// Decode turns UTF-8, or UTF-16 with a byte-order mark, into text. Other bytes
// could be any of many code pages, so they are refused with their line.
func Decode(name string, data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if at := bytes.IndexAny(text, string(utf8.RuneError)+"\x00"); at >= 0 {
		line, cause := 1+bytes.Count(text[:at], []byte("\n")), "the encoding is not UTF-8 or UTF-16"
		if text[at] == 0 {
			cause = "a NUL byte: this is not text, or its encoding is UTF-16 with no byte-order mark"
		}
		return "", fmt.Errorf("%s:%d: %s; save the file as UTF-8", name, line, cause)
	}
	return string(text), nil
}
