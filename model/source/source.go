// Package source reads models from the files that describe an application, and writes them as YAML.
package source

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/trace"
)

// The limits of a model.
const (
	maxFileSize = 16 << 20
	// maxElements bounds the elements of XML, and the objects of JSON.
	maxElements = 500_000
	// maxParts bounds the states, and the transitions.
	maxParts = 100_000
)

var errTooManyParts = fmt.Errorf("the model has more states or transitions than the limit of %d", maxParts)

// Load reads a model by the ending of its file's name. Several paths are runs, which make one model together.
func Load(paths ...string) (*model.Model, error) {
	for _, path := range paths {
		if _, err := os.Stat(path); os.IsNotExist(err) {
			return nil, project.NoFile(path)
		}
		if len(paths) > 1 && !IsRun(path) {
			return nil, fmt.Errorf("%s is not a run, and only runs can be joined into one model", path)
		}
	}
	var m *model.Model
	var err error
	path := paths[0]
	switch ending := strings.ToLower(filepath.Ext(path)); {
	case IsRun(path):
		m, err = fromRuns(paths)
	case ending == ".yaml" || ending == ".yml":
		m, err = fromYAML(path)
	case ending == ".json":
		m, err = fromGraphWalker(path)
	case ending == ".xml" || ending == ".ui" || ending == ".glade" || ending == ".graphml":
		m, err = fromXML(path)
	case ending == project.Ext:
		m, err = fromClasses(path)
	default:
		err = fmt.Errorf("%s: a model is a .yaml, GraphWalker .json or .graphml, .xml, GTK or Qt .ui or .loot file, or a run", path)
	}
	if err != nil {
		return nil, err
	}
	if len(m.Transitions) == 0 {
		return nil, fmt.Errorf("%s: the model has no transitions", path)
	}
	if max(len(m.States), len(m.Transitions)) > maxParts {
		return nil, fmt.Errorf("%s: %w", path, errTooManyParts)
	}
	if m.Path = path; m.Name == "" {
		m.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	return m.Complete(), nil
}

// IsRun reports whether a path is a trace, or a run's folder.
func IsRun(path string) bool { return filepath.Ext(trace.Locate(path)) == filepath.Ext(trace.FileName) }
