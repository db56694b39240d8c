//go:build unix

package power

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/internal/status"
)

func TestCommands(t *testing.T) {
	dir := t.TempDir()
	outlet := Commands{Dir: dir, Words: map[string][]string{
		"on":     {"touch", "a; touch $HOME b"},
		"off":    {"sh", "-c", "echo no such outlet >&2; exit 4", "hunter2"},
		"reset":  {"./absent"},
		"insert": {"touch", "-m"},
	}}

	if err := outlet.Power(t.Context(), On); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(filepath.Join(dir, "a; touch $HOME b")); err != nil {
		t.Errorf("the argument did not stay one word: %v", err)
	}
	image := filepath.Join(dir, "an image; $HOME.iso")
	if err := outlet.Insert(t.Context(), image); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(image); err != nil {
		t.Errorf("the image was not the last word: %v", err)
	}
	err := outlet.Power(t.Context(), Off)
	if status.Of(err) != status.Broken || !strings.Contains(err.Error(), "no such outlet") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a failing command gave %v", err)
	}
	if err := outlet.Power(t.Context(), Reset); status.Of(err) != status.Wrong {
		t.Errorf("a missing program gave %v", err)
	}
	if err := outlet.Power(t.Context(), Shutdown); !errors.Is(err, ErrUnsupported) {
		t.Errorf("a missing action gave %v", err)
	}
}
