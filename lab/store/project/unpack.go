package project

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// ErrTooLarge refuses a project past the limits.
var ErrTooLarge = fmt.Errorf("a project may have at most %d files and folders, %d MiB in all and %d MiB when packed",
	MaxEntries, MaxUnpacked>>20, MaxPacked>>20)

type budget struct{ entries, bytes int64 }

func (b *budget) spend(name string, size int64) error {
	if strings.Count(name, "/") >= maxDepth {
		return fmt.Errorf("%s is more than %d folders deep", name, maxDepth)
	}
	if b.entries++; b.entries > MaxEntries || size > MaxUnpacked-b.bytes {
		return ErrTooLarge
	}
	b.bytes += size
	return nil
}

// Unpack writes an archive's files into an empty folder. It takes only plain
// files and folders whose names stay inside it.
func Unpack(packed []byte, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return fmt.Errorf("the project is not a gzipped tar archive: %w", err)
	}
	// Headers count too: an archive may be made of nothing else.
	bounded := io.LimitReader(unzipped, MaxUnpacked+MaxEntries*2048)
	archive := tar.NewReader(bounded)
	var spent budget
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// The checksum follows the archive's padding.
			if _, err = io.Copy(io.Discard, bounded); err == nil {
				return nil
			}
		}
		if err != nil {
			return fmt.Errorf("the project's archive is damaged: %w", err)
		}
		if err := unpackEntry(root, header, archive, &spent); err != nil {
			return err
		}
	}
}

func unpackEntry(root *os.Root, header *tar.Header, content io.Reader, spent *budget) error {
	name := strings.TrimSuffix(strings.TrimPrefix(header.Name, "./"), "/")
	if err := spent.spend(name, header.Size); err != nil {
		return err
	}
	if header.Typeflag == tar.TypeXGlobalHeader || name == "" && header.Typeflag == tar.TypeDir {
		return nil
	}
	if !fs.ValidPath(name) || !filepath.IsLocal(name) || strings.Contains(name, `\`) {
		return fmt.Errorf("the project's archive has a path that leaves its folder: %q", header.Name)
	}
	if header.Typeflag == tar.TypeDir {
		return nil
	}
	if header.Typeflag != tar.TypeReg {
		return fmt.Errorf("the project's archive may hold only plain files, and %q is a link or a device", header.Name)
	}
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("unpack %s: %w", name, err)
	}
	return nil
}
