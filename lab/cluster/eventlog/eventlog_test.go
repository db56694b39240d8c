package eventlog

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFollowerStopsWhenTheServerHasLostWhatItSaw(t *testing.T) {
	dir, backup := filepath.Join(t.TempDir(), "queue"), t.TempDir()
	l, err := Open(t.Context(), Server{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	if err := errors.Join(l.Append(t.Context(), "a", nil), os.CopyFS(backup, os.DirFS(dir)), l.Append(t.Context(), "b", nil)); err != nil {
		t.Fatal(err)
	}
	err = l.Follow(t.Context(), 0, func(entries []Entry) error {
		if entries[len(entries)-1].ID == "b" {
			l.embedded.where.Dir = backup
			return errors.Join(l.embedded.restart(), l.Append(t.Context(), "c", nil), l.Append(t.Context(), "d", nil))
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
