package check

import (
	"errors"
	"iter"
	"path/filepath"
	"slices"

	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/patterns"
)

// Picture is a pattern that a script names.
type Picture struct {
	Mention
	// Paths are its files: the plain one, and those for labels. With none, it is still to capture.
	Paths []string
	// Home is where its plain file is, or is to be created.
	Home string

	// err says why the name cannot be that of a pattern.
	err error
}

// Picture finds the files of a pattern, for every label that has a folder.
func (p *Program) Picture(use Mention) Picture {
	return p.picture(use, p.Project.Labels(use.Pos.Filename))
}

// Missing returns the patterns that no node with any of these labels has a picture for.
func (p *Program) Missing(labels []string) (missing []Picture) {
	for use := range p.patternUses {
		if picture := p.picture(use, labels); len(picture.Paths) == 0 {
			missing = append(missing, picture)
		}
	}
	return missing
}

// PatternCount is how many patterns the script names.
func (p *Program) PatternCount() (count int) {
	for range p.patternUses {
		count++
	}
	return count
}

// Patterns returns the patterns that the script names, as a node with these
// labels sees them. Those that it has no picture for are left out.
func (p *Program) Patterns(labels []string) []*patterns.Pattern { return p.load(p.Mentions, labels) }

// PatternsOf is Patterns for the code that can run during one test.
func (p *Program) PatternsOf(test *Test, labels []string) []*patterns.Pattern {
	var mentions []Mention
	roots := slices.Concat(p.Instantiations(), p.StandingHandlers(), []*code.Func{p.Setup, test.Func, p.Teardown})
	for _, effects := range p.reach().from(roots) {
		for _, call := range effects.Calls {
			if found, ok := mention(call); ok {
				mentions = append(mentions, found)
			}
		}
	}
	return p.load(mentions, labels)
}

func (p *Program) load(mentions []Mention, labels []string) (loaded []*patterns.Pattern) {
	seen := map[*patterns.Pattern]bool{}
	for use := range patternsAmong(mentions) {
		if pattern, err := p.Project.PatternFor(use.Name, use.Pos.Filename, labels); err == nil && !seen[pattern] {
			seen[pattern], loaded = true, append(loaded, pattern)
		}
	}
	return loaded
}

func (p *Program) patternUses(yield func(Mention) bool) { patternsAmong(p.Mentions)(yield) }

// patternsAmong yields the first mention of each pattern.
func patternsAmong(mentions []Mention) iter.Seq[Mention] {
	return func(yield func(Mention) bool) {
		seen := map[[2]string]bool{}
		for _, use := range mentions {
			key := [2]string{filepath.Dir(use.Pos.Filename), use.Name}
			if use.Kind != builtin.PatternName || seen[key] {
				continue
			}
			seen[key] = true
			if !yield(use) {
				return
			}
		}
	}
}

func (p *Program) picture(use Mention, labels []string) Picture {
	picture := Picture{Mention: use}
	for _, label := range append([]string{""}, labels...) {
		file, err := p.Project.PatternPath(use.Name, use.Pos.Filename, label)
		if err != nil {
			return Picture{Mention: use, err: err}
		}
		if label == "" {
			picture.Home = file.Path
		}
		if file.Exists && !slices.Contains(picture.Paths, file.Path) {
			picture.Paths = append(picture.Paths, file.Path)
		}
	}
	return picture
}

func (p *Program) compilePatterns() (mistakes Errors) {
	defer p.Project.SaveCache()
	for use := range p.patternUses {
		picture := p.Picture(use)
		err := picture.err
		for i := 0; i < len(picture.Paths) && err == nil; i++ {
			_, err = p.Project.Pattern(picture.Paths[i])
		}
		if err != nil {
			mistakes = append(mistakes, syntax.Errorf(picture.Pos, "%v", err))
		}
		if len(mistakes) == maxErrors || errors.Is(err, project.ErrTooManyPatterns) {
			break
		}
	}
	return mistakes
}
