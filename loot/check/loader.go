// Package check loads scripts with their imports, checks names and types, and
// lists what they need of the world, all before anything touches a machine.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lootrig/lootrig/internal/textfile"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
)

// MaxSources bounds the bytes of the scripts that one Loader holds, as syntax.MaxSize does their tokens.
const MaxSources = 64 << 20

// Loader loads scripts. It reads each file and compiles each pattern once, so
// a new Loader is needed to see changes. The zero value is ready, and it is
// safe for concurrent use.
type Loader struct {
	// Files finds imports, tables and patterns; set its Root to confine them.
	project.Files
	// Sources, by project.Canonical path, stand in for files on disk.
	Sources map[string]string
	// KeepRefs fills each Unit's Refs.
	KeepRefs bool

	mu    sync.Mutex
	units map[string]*Unit
	// importing is the chain of files being loaded, outermost first.
	importing []string
	held
}

// held is what a loader's scripts add up to.
type held struct {
	tokens, bytes int
	// full is the error of the script that passed a limit, and of every later one.
	full error
}

// Load checks a script and all that it imports. Mistakes in them come as
// Errors, with as much of the Program as could be made, which must not be run.
// A pattern that has no picture yet is no mistake: see Program.Missing.
func (l *Loader) Load(path string) (*Program, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.Confine(path); err != nil {
		return nil, err
	}
	unit, err := l.unit(path)
	if err = cmp.Or(l.full, err); err != nil {
		return nil, err
	}
	program, mistakes := link(unit, &l.Files)
	if len(mistakes) > 0 {
		return program, mistakes.Sorted()
	}
	return program, nil
}

// Forget makes the loader read scripts again. It keeps what it knows of patterns.
func (l *Loader) Forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.units, l.held = nil, held{}
}

func (l *Loader) unit(path string) (*Unit, error) {
	key := project.Canonical(path)
	if unit := l.units[key]; unit != nil {
		return unit, nil
	}
	file, err := l.parse(path, key)
	unit := newUnit(path)
	unit.keepRefs = l.KeepRefs
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		unit.Errors, unit.unread = Errors{mistake}, true
	} else if err != nil {
		return nil, err
	} else {
		l.importing = append(l.importing, path)
		l.add(unit, file)
		l.importing = l.importing[:len(l.importing)-1]
	}
	if l.units == nil {
		l.units = map[string]*Unit{}
	}
	l.units[key] = unit
	return unit, nil
}

func (l *Loader) parse(path, key string) (_ *syntax.File, err error) {
	if l.full != nil {
		return nil, l.full
	}
	source, given := l.Sources[key]
	if !given {
		if source, err = textfile.Read(path, syntax.MaxFileSize); err != nil {
			return nil, err
		}
	}
	if l.bytes += len(source); l.bytes > MaxSources {
		l.full = fmt.Errorf("%s: with this one, the scripts pass the limit of %d MiB; take fewer at a time", path, MaxSources>>20)
		return nil, l.full
	}
	file, err := syntax.ParseBeside(l.tokens, path, source)
	if mistake, ok := errors.AsType[*syntax.Error](err); ok && mistake.TooLarge {
		l.full = mistake
	} else if err == nil {
		l.tokens = file.Size
	}
	return file, err
}

// add checks a file into its unit, unless an import is lost: every name from there would be a mistake.
func (l *Loader) add(unit *Unit, file *syntax.File) {
	seen := map[*Unit]bool{}
	for _, imported := range unit.Imports {
		seen[imported] = true
	}
	for _, part := range file.Parts {
		written, ok := part.(*syntax.Import)
		if !ok {
			continue
		}
		imported, err := l.imported(written.Path.Text, unit.Path)
		if err != nil {
			unit.errorf(written.Path.Pos, "%v", err)
			unit.unread = true
			continue
		}
		unit.unread = unit.unread || imported.unread
		unit.Links = append(unit.Links, Link{written.Path, imported.Path})
		for _, next := range append(slices.Clip(imported.Imports), imported) {
			if !seen[next] {
				seen[next] = true
				unit.Imports = append(unit.Imports, next)
			}
		}
	}
	if !unit.unread {
		unit.refuseClashes()
		unit.tokens = l.tokens
		unit.add(file)
		l.tokens = unit.tokens
		unit.locateTables(&l.Files)
	}
}

func (l *Loader) imported(name, script string) (*Unit, error) {
	if filepath.Ext(name) == "" {
		name += project.Ext
	}
	path, err := l.Locate(name, script)
	if err != nil {
		return nil, err
	}
	if key := project.Canonical(path); l.units[key] == nil {
		if start := slices.IndexFunc(l.importing, func(open string) bool { return project.Canonical(open) == key }); start >= 0 {
			return nil, errors.New("these files import one another in a cycle: " + strings.Join(l.importing[start:], " imports ") + " imports " + path)
		}
	}
	if len(l.importing) > syntax.MaxNesting {
		return nil, errors.New("imports are nested too deep")
	}
	unit, err := l.unit(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, project.NoFile(path)
	}
	return unit, err
}

// refuseClashes reports names that two imports declare, neither knowing of the other.
func (u *Unit) refuseClashes() {
	if len(u.Links) < 2 || u.redeclares {
		return
	}
	first := map[string]syntax.Pos{}
	claim := func(key, name string, pos syntax.Pos) {
		if other, taken := first[key]; taken && other.Filename != pos.Filename {
			u.errorf(u.Links[len(u.Links)-1].Text.Pos, "%s is imported twice, from %s and from %s", name, other, pos)
		}
		first[key] = pos
	}
	for _, unit := range u.Imports {
		for _, name := range slices.Sorted(maps.Keys(unit.classes)) {
			claim("class "+name, name, unit.classes[name].Pos)
		}
		for _, routine := range unit.Routines {
			claim(routine.Key, routine.Name, routine.Pos)
		}
		for _, global := range unit.Globals {
			claim(global.Name, global.Name, global.Pos)
		}
	}
}
