package project

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/lootrig/lootrig/internal/status"
)

// Folder is where a daemon has unpacked a project.
type Folder string

// Hide takes the folder out of text, which leaves paths as the submitter knows them.
func (f Folder) Hide(text string) string {
	if f == "" {
		return text
	}
	return strings.NewReplacer(string(f)+string(os.PathSeparator), "", string(f), ".").Replace(text)
}

// Explain is Hide for an error, of which only the text and the status are kept.
func (f Folder) Explain(err error) error {
	if err == nil {
		return nil
	}
	return status.Wrong.Mark(reworded{err, f.Hide(err.Error())})
}

type reworded struct {
	cause error
	text  string
}

func (r reworded) Error() string { return r.text }
func (r reworded) Unwrap() error { return r.cause }

// Name is what the queue and the history call one of the project's files.
func (f Folder) Name(path string) string { return filepath.ToSlash(f.Hide(path)) }
