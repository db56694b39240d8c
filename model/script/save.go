package script

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/lootrig/lootrig/model"
)

// Replaceable refuses the path of a file that somebody wrote.
func Replaceable(path string) error {
	if old, err := os.ReadFile(path); err == nil && len(old) > 0 && !strings.HasPrefix(string(old), model.SuiteHeader) {
		return fmt.Errorf("%s exists and was not generated; remove it, or choose another name", path)
	}
	return nil
}

// Save writes a script, if its path is Replaceable.
func Save(path, source string) error {
	if err := Replaceable(path); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return maybe.WriteFile(path, []byte(source), 0o644)
}
