package runner

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lootrig/lootrig/internal/status"
)

var unsafeInFileName = regexp.MustCompile(`[^\pL\pN._-]+`)

// attach keeps a text of the script's as a file.
func (s *session) attach(name, text string) error {
	const most, longestName = 50, 50
	s.resultMu.Lock()
	defer s.resultMu.Unlock()
	if len(s.result.Attachments) == most {
		return fmt.Errorf("a test attaches at most %d files", most)
	}
	letters := []rune(unsafeInFileName.ReplaceAllString(s.options.Redactor.Text(name), "-"))
	name = fmt.Sprintf("attachments/%03d-%s/%d-%s", s.number, slug(s.result.Name), len(s.result.Attachments)+1, string(letters[max(len(letters)-longestName, 0):]))
	if s.save(name, func(w io.Writer) error { _, err := io.WriteString(w, s.options.Redactor.Text(text)); return err }) {
		s.result.Attachments = append(s.result.Attachments, name)
	}
	return nil
}

// attachFiles keeps what a command leaves in a folder. What it fetched before it failed may explain the failure.
func (s *session) attachFiles(ctx context.Context, command string, args []string) error {
	dir, err := os.MkdirTemp(s.options.Scratch, "attach")
	if err != nil {
		return status.Broken.Mark(err)
	}
	defer os.RemoveAll(dir)
	_, failure := s.options.exec(ctx, command, append(args, dir))
	files := os.DirFS(dir)
	return cmp.Or(failure, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() { // a link may lead anywhere on this host
			return err
		}
		content, err := readAttachment(files, name)
		if err != nil {
			return err
		}
		if isCompressed(content) && len(s.options.Redactor.Secrets()) > 0 {
			return fmt.Errorf("%s is compressed, so this run's secrets cannot be masked in it; have the command unpack it", name)
		}
		return s.attach(name, string(content))
	}))
}

// isCompressed knows gzip, zip, xz, Zstandard, bzip2, 7z and LZ4.
func isCompressed(content []byte) bool {
	return slices.ContainsFunc([]string{"\x1f\x8b", "PK\x03\x04", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "BZh", "7z\xbc\xaf", "\x04\x22\x4d\x18"}, func(magic string) bool {
		return bytes.HasPrefix(content, []byte(magic))
	})
}

// readAttachment turns UTF-16, as Windows logs are, into the UTF-8 in which secrets can be masked.
func readAttachment(files fs.FS, name string) ([]byte, error) {
	const largest = 64 << 20
	if info, err := fs.Stat(files, name); err == nil && info.Size() > largest {
		return nil, fmt.Errorf("%s is larger than an attachment's limit of %d MiB", name, largest>>20)
	}
	content, err := fs.ReadFile(files, name)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	return content, err
}
