// Package project carries a folder of scripts and patterns to a daemon, as a
// gzipped tar archive.
package project

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// The limits of a project.
const (
	MaxPacked   = 128 << 20
	MaxUnpacked = 512 << 20
	MaxEntries  = 50_000
	maxDepth    = 32
)

// kinds are the files that a script can read. Nothing else leaves the
// submitter's machine, so a key or a password file beside the scripts stays there.
var kinds = []string{".loot", ".png", ".jpg", ".jpeg", ".bmp", ".webp", ".yaml", ".csv", ".tsv", ".xlsx"}

// Pack archives the scripts, patterns and tables under a folder or, if any are
// named, only those parts of it. It follows links that stay inside the folder.
func Pack(dir string, parts ...string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	p := packer{files: root.FS(), added: map[string]bool{}}
	zipped, _ := gzip.NewWriterLevel(&p.packed, gzip.BestSpeed) // the level is valid
	p.archive = tar.NewWriter(zipped)
	if len(parts) == 0 {
		parts = []string{"."}
	}
	for _, part := range parts {
		if err := p.add(part, true); err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
	}
	if err := p.archive.Close(); err != nil {
		return nil, err
	}
	if err := zipped.Close(); err != nil {
		return nil, err
	}
	return p.packed.Bytes(), nil
}

type packer struct {
	files   fs.FS
	archive *tar.Writer
	packed  bytes.Buffer
	budget  budget
	added   map[string]bool
}

// add archives a file or a folder. One that was asked for by name is taken whatever its kind.
func (p *packer) add(name string, asked bool) error {
	if p.added[name] {
		return nil
	}
	info, err := fs.Stat(p.files, name)
	switch {
	case err != nil && (asked || wanted(name) || slices.Contains(strings.Split(name, "/"), "patterns")):
		return fmt.Errorf("%s links to something outside the project, or to nothing", name)
	case err == nil && info.IsDir():
		p.added[name] = true
		return p.folder(name)
	case err == nil && info.Mode().IsRegular() && (asked || wanted(name)):
		p.added[name] = true
		return p.file(name, info.Size())
	}
	return nil
}

func (p *packer) folder(dir string) error {
	if err := p.budget.spend(dir, 0); err != nil {
		return err
	}
	entries, err := fs.ReadDir(p.files, dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || entry.Name() == "loot-out" || entry.Name() == "node_modules" {
			continue
		}
		if err := p.add(path.Join(dir, entry.Name()), false); err != nil {
			return err
		}
	}
	return nil
}

// wanted takes YAML only among patterns, where it is a side file; elsewhere it
// may be a lab file with passwords.
func wanted(name string) bool {
	kind := strings.ToLower(path.Ext(name))
	return slices.Contains(kinds, kind) && (kind != ".yaml" || slices.Contains(strings.Split(path.Dir(name), "/"), "patterns"))
}

func (p *packer) file(name string, size int64) error {
	if err := p.budget.spend(name, size); err != nil {
		return err
	}
	file, err := p.files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := p.archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o644}); err != nil {
		return err
	}
	if _, err := io.Copy(p.archive, file); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if p.packed.Len() > MaxPacked {
		return ErrTooLarge
	}
	return nil
}
