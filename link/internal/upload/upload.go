// Package upload names the images that are copied to a KVM. A name has the file's revision, so
// that an unchanged image is sent once, and a changed one replaces only our own earlier copy.
package upload

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lootrig/lootrig/internal/status"
)

var ours = regexp.MustCompile(`^loot-[0-9a-f]{8}-(.+)$`)

// Image is a file to send. Its Content is nil for an image that the KVM fetches itself.
type Image struct {
	Content *io.SectionReader
	io.Closer
	// Identity changes with the file.
	Identity string
}

// Open opens a file.
func Open(path string) (Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return Image{}, status.Wrong.Mark(err)
	}
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return Image{}, err
	}
	return Image{io.NewSectionReader(file, 0, info.Size()), file, path + fmt.Sprint(info.Size(), info.ModTime().UnixNano())}, nil
}

// Name is what an image is called on the KVM, where base is the part for people to read.
func (i Image) Name(base string) string {
	sum := sha256.Sum256([]byte(i.Identity))
	return fmt.Sprintf("loot-%x-%s", sum[:4], strings.TrimSpace(base))
}

// unfit is what some servers refuse in a file's name.
var unfit = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// PlainName is Name for a file, in ASCII letters and digits, and with no dot but that of an extension such as ".iso".
func (i Image) PlainName(path, extension string) string {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return i.Name(unfit.ReplaceAllString(stem, "_") + "." + unfit.ReplaceAllString(extension, ""))
}

// Replaces reports whether stored is a copy of ours that a name takes the place of.
func Replaces(name, stored string) bool {
	return ours.MatchString(stored) && ours.ReplaceAllString(stored, "$1") == ours.ReplaceAllString(name, "$1")
}
