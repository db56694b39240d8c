package journal

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFollowerStopsWhenTheServerHasLostWhatItSaw(t *testing.T) {
	dir, backup := filepath.Join(t.TempDir(), "queue"), t.TempDir()
	j, err := Open(t.Context(), Server{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	defer j.Close()
	if err := errors.Join(j.Append(t.Context(), "a", nil), os.CopyFS(backup, os.DirFS(dir)), j.Append(t.Context(), "b", nil)); err != nil {
		t.Fatal(err)
	}
	err = j.Follow(t.Context(), 0, func(entries []Entry) error {
		if entries[len(entries)-1].ID == "b" {
			j.embedded.where.Dir = backup
			return errors.Join(j.embedded.restart(), j.Append(t.Context(), "c", nil), j.Append(t.Context(), "d", nil))
		}
		if entries[0].ID == "d" {
			return errors.New("it went on")
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "has lost event 2") {
		t.Error(err)
	}
}
