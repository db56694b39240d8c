package evidence

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func open(t *testing.T, dir string, quota int64) *Store {
	t.Helper()
	s, err := Open(dir, quota)
	if err != nil {
		t.Fatal(err)
	}
	s.free = func() (int64, error) { return 1 << 40, nil }
	return s
}

func write(a *Attempt, name string, size int) error {
	file, err := a.Create(filepath.Join(a.Dir(), name))
	if err != nil {
		return err
	}
	defer file.Close()
	chunk := make([]byte, 256<<10)
	for ; size > 0 && err == nil; size -= len(chunk) {
		_, err = file.Write(chunk[:min(size, len(chunk))])
	}
	return err
}

func onDisk(dir string) (total int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, _ error) error {
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			total += info.Size()
		}
		return nil
	})
	return total
}

func (s *Store) has(id int64) bool {
	_, err := os.Stat(s.Dir(id))
	return err == nil
}

// A night of 96 five-minute jobs at 1 MB a minute, with a restart half-way.
func TestANightOfEvidenceStaysWithinTheQuotaAndFailuresOutlivePasses(t *testing.T) {
	const quota, jobs = 200e6, 96
	dir := t.TempDir()
	s := open(t, dir, quota)
	failed := func(id int64) bool { return id%8 == 1 }
	for id := int64(1); id <= jobs; id++ {
		if id == jobs/2 {
			s = open(t, dir, quota)
		}
		attempt := s.Begin(id)
		if err := write(attempt, "run.trace", 5e6); err != nil {
			t.Fatal(err)
		}
		if used := onDisk(dir); used > quota {
			t.Fatalf("%d bytes after job %d", used, id)
		}
		attempt.End(!failed(id))
	}
	for id := int64(1); id <= jobs; id++ {
		if failed(id) && !s.has(id) {
			t.Errorf("failure %d has gone", id)
		}
	}
	if s.has(2) || !s.has(jobs) {
		t.Error("passes do not go oldest first")
	}
}

func TestARunawayTraceSparesOldFailuresAndItsOwnLastPicture(t *testing.T) {
	const quota = 10 << 20
	s := open(t, t.TempDir(), quota)
	old := s.Begin(1)
	if err := write(old, "run.trace", 2<<20); err != nil {
		t.Fatal(err)
	}
	old.End(false)
	long := s.Begin(2)
	if err := write(long, "run.trace", 2*quota); !errors.Is(err, ErrNoRoom) {
		t.Fatalf("got %v", err)
	}
	if err := write(long, "test/failure.png", 500<<10); err != nil || !s.has(1) || onDisk(s.dir) > quota {
		t.Fatalf("picture: %v; old failure kept: %v; %d bytes", err, s.has(1), onDisk(s.dir))
	}
}

func TestEvidenceLeavesPartOfTheDiskFree(t *testing.T) {
	s := open(t, t.TempDir(), 1<<30)
	s.free = func() (int64, error) { return spare + 3<<20 - onDisk(s.dir), nil }
	for id := range int64(5) {
		attempt := s.Begin(id)
		if err := write(attempt, "run.trace", 2<<20); err != nil {
			t.Fatal(err)
		}
		attempt.End(true)
	}
	if used := onDisk(s.dir); used > 3<<20 {
		t.Fatalf("%d bytes", used)
	}
}

func TestNothingIsCreatedOutsideTheAttempt(t *testing.T) {
	if err := write(open(t, t.TempDir(), 1<<20).Begin(1), "../2/shot.png", 1); err == nil {
		t.Fatal("created")
	}
}

func TestNewPassesCanBeFetchedFromAStoreFullOfOldFailures(t *testing.T) {
	const quota, size = 2 << 20, 32 << 10
	s := open(t, t.TempDir(), quota)
	for id := range int64(108) {
		attempt := s.Begin(id)
		if err := write(attempt, "run.trace", size); err != nil {
			t.Fatal(err)
		}
		attempt.End(id >= 100)
	}
	for id := int64(80); id < 108; id++ {
		if !s.has(id) {
			t.Errorf("attempt %d has gone", id)
		}
	}
}
