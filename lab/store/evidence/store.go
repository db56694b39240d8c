// Package evidence keeps the traces, pictures and reports of runs within a
// quota, and keeps some of the disk free for verdicts.
//
// Every byte is accounted for before it is written. Room is made by deleting
// whole attempts, oldest first: those that passed, until failures have four
// fifths of what is kept, so that a pass can still be fetched in a full store.
package evidence

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/lootrig/lootrig/trace"
)

const (
	// block is what a file or a folder is taken to occupy at least.
	block = 4 << 10
	// passedMark is a file in each attempt that ended with no failure. One that a
	// crash cut short has none, and so is kept as a failure is.
	passedMark = ".passed"
	// spare is how much of the disk evidence leaves alone.
	spare = 128 << 20
)

// ErrNoRoom refuses a write that the quota or the disk has no room for.
var ErrNoRoom = errors.New("no room for more evidence")

// Store is the evidence of one host.
type Store struct {
	dir   string
	quota int64
	// free returns the disk's free bytes.
	free func() (int64, error)

	mu               sync.Mutex
	used             int64
	passes, failures shelf
}

// shelf holds attempts that have ended, oldest first.
type shelf struct {
	attempts []*Attempt
	size     int64
}

// Attempt is the evidence of one attempt at a job.
type Attempt struct {
	store    *Store
	id, size int64
}

// Open takes stock of a folder, and trims it to the quota.
func Open(dir string, quota int64) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{dir: dir, quota: quota, free: func() (int64, error) { return freeBytes(dir) }}
	var ids []int64
	for _, entry := range entries {
		if id, err := strconv.ParseInt(entry.Name(), 10, 64); err == nil && entry.IsDir() {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	for _, id := range ids {
		s.Begin(id).shelve()
	}
	s.makeRoom(0, 0, 0)
	return s, nil
}

// Usage returns the bytes in use and the quota.
func (s *Store) Usage() (used, quota int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.used, s.quota
}

// Dir is the folder of an attempt, which may have been deleted.
func (s *Store) Dir(attempt int64) string {
	return filepath.Join(s.dir, strconv.FormatInt(attempt, 10))
}

// Begin starts the evidence of an attempt. Nothing deletes it before End.
func (s *Store) Begin(id int64) *Attempt { return &Attempt{store: s, id: id} }

// makeRoom deletes attempts until there is room for need more bytes, and
// reports whether there is. Headroom bytes of the quota stay unused, and
// failures are not deleted below keep bytes.
func (s *Store) makeRoom(need, headroom, keep int64) bool {
	short := s.used + need + headroom - s.quota
	if free, err := s.free(); err == nil {
		short = max(short, spare+need-free)
	}
	for short > 0 {
		if short > s.passes.size+max(s.failures.size-keep, 0) {
			return false // deleting would not be enough
		}
		from := &s.passes
		if s.failures.size > max(keep, 4*s.passes.size) {
			from = &s.failures
		}
		oldest := from.attempts[0]
		from.attempts, from.size = from.attempts[1:], from.size-oldest.size
		// One that cannot be deleted stays counted, and is not tried again.
		if os.RemoveAll(oldest.Dir()) == nil {
			s.used, short = s.used-oldest.size, short-oldest.size
		}
	}
	return true
}

// Dir is the attempt's folder.
func (a *Attempt) Dir() string { return a.store.Dir(a.id) }

// End makes the evidence liable to deletion.
func (a *Attempt) End(passed bool) {
	if passed {
		_ = os.WriteFile(filepath.Join(a.Dir(), passedMark), nil, 0o600) // unmarked, it is only kept longer
	}
	a.shelve()
}

func (a *Attempt) shelve() {
	s := a.store
	size, shelf := int64(0), &s.failures
	_ = filepath.WalkDir(a.Dir(), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // a file that has gone takes no room
		}
		if entry.Name() == passedMark {
			shelf = &s.passes
		} else if entry.IsDir() {
			size += block
		} else if info, err := entry.Info(); err == nil {
			size += blocks(info.Size())
		}
		return nil
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.used, a.size = s.used+size-a.size, size
	shelf.attempts, shelf.size = append(shelf.attempts, a), shelf.size+size
}

func blocks(bytes int64) int64 { return (bytes + block - 1) / block * block }

// charge accounts for bytes that are about to be written. A bulky file may not
// take the last tenth of the quota, which is for the picture of a failure, nor
// push out failures that fit in half of it, since its own test may yet pass.
func (a *Attempt) charge(bytes int64, bulky bool) error {
	s := a.store
	s.mu.Lock()
	defer s.mu.Unlock()
	headroom, keep := int64(0), int64(0)
	if bulky {
		headroom, keep = s.quota/10, s.quota/2
	}
	if !s.makeRoom(bytes, headroom, keep) {
		return ErrNoRoom
	}
	a.size, s.used = a.size+bytes, s.used+bytes
	return nil
}

// Create makes a file in the attempt's folder. Its writes fail with ErrNoRoom
// rather than pass the quota.
func (a *Attempt) Create(path string) (io.WriteCloser, error) {
	inside, err := filepath.Rel(a.Dir(), path)
	if err != nil || !filepath.IsLocal(inside) {
		return nil, fmt.Errorf("%s is outside the run's folder", path)
	}
	var folders int64
	for dir := filepath.Dir(path); dir != a.store.dir; dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); err != nil {
			folders++
		}
	}
	if err := a.charge(folders*block, false); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return &chargedFile{file: file, attempt: a, picture: filepath.Ext(path) == ".png"}, nil
}

type chargedFile struct {
	file             *os.File
	attempt          *Attempt
	picture, refused bool
	size             int64
}

func (f *chargedFile) Write(p []byte) (int, error) {
	if more := blocks(f.size+int64(len(p))) - blocks(f.size); more > 0 {
		if err := f.attempt.charge(more, !f.picture); err != nil {
			f.refused = true
			return 0, err
		}
	}
	f.size += int64(len(p))
	return f.file.Write(p)
}

// Close deletes a file that was cut short, except a trace, which can be read up to the cut.
func (f *chargedFile) Close() error {
	err := f.file.Close()
	if f.refused && filepath.Base(f.file.Name()) != trace.FileName {
		os.Remove(f.file.Name())
	}
	return err
}
