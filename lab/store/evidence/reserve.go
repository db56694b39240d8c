package evidence

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
)

const (
	reserveSize = 16 << 20
	// low is the free space below which the reserve goes.
	low = 8 << 20
)

// DiskReserve is a file that holds disk space in reserve. When something else fills
// the disk, deleting it makes room for the verdicts of the tests under way.
type DiskReserve struct {
	Path string
	mu   sync.Mutex
}

// Check deletes the file if the disk is nearly full, and makes it again once
// there is room. It reports whether there is room to start new work.
func (b *DiskReserve) Check() (room bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	free, err := freeBytes(filepath.Dir(b.Path))
	if err != nil {
		return true // a file system that does not say
	}
	if free < low {
		_ = os.Remove(b.Path) // it may be gone already
		return false
	}
	if info, err := os.Stat(b.Path); err == nil && info.Size() == reserveSize {
		return true
	}
	return free >= reserveSize+2*low && b.fill() == nil
}

// Fits reports whether so many more bytes would leave the reserve alone.
func (b *DiskReserve) Fits(bytes int64) bool {
	free, err := freeBytes(filepath.Dir(b.Path))
	return err != nil || free-bytes >= low
}

func (b *DiskReserve) fill() error {
	file, err := os.Create(b.Path)
	if err != nil {
		return err
	}
	// Zeros would take no room on a file system that compresses.
	_, err = io.CopyN(file, rand.Reader, reserveSize)
	return errors.Join(err, file.Close())
}
