package cut

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/patterns"
)

// Library is the patterns that a script can name, and those cut for it so far.
type Library struct {
	// Exact keeps new patterns from getting a likeness.
	Exact   bool
	script  string
	files   project.Files
	entries []*Entry
}

// Entry is a pattern of a library. A new one has no Name until Save.
type Entry struct {
	Name string
	*patterns.Pattern
	// label is the part of a new one's picture to name it by.
	label image.Rectangle
	role  string
}

// The roles of a pattern, which name one that has no words.
const (
	RoleTarget = "target"
	RoleIcon   = "icon"
	RoleRow    = "row"
	RoleResult = "result"
	RoleTitle  = "title"
)

// OpenLibrary loads the patterns that a script at a path would find. One that does not load is passed over.
func OpenLibrary(script string) *Library {
	l := &Library{script: script}
	for _, folder := range l.files.PatternFolders(script) {
		paths, _ := patterns.List(folder) // a folder that cannot be read has nothing to reuse
		for _, path := range paths {
			name := project.PatternName(folder, path)
			if p, err := l.files.PatternFor(name, script, nil); err == nil && !strings.HasPrefix(name, "@") {
				l.entries = append(l.entries, &Entry{Name: name, Pattern: p})
			}
		}
	}
	return l
}

// Named returns the pattern that the folder has under a name, or nil.
func (l *Library) Named(name string) *Entry {
	if at := slices.IndexFunc(l.entries, func(e *Entry) bool { return e.Name == name && name != "" }); at >= 0 {
		return l.entries[at]
	}
	return nil
}

// Add returns an entry that shows as much as a cut of a screen does, and whose
// match there fits; or else a new one, named role if it has no words.
func (l *Library) Add(s *Screen, c Cut, role string, fits func(*patterns.Pattern, patterns.Match) bool) *Entry {
	const slack = 24
	around := c.Rect.Inset(-slack).Intersect(s.Bounds())
	nearby := frame.Of(frame.FromImage(frame.ToRGBA(s.Picture, around)), time.Time{})
	for _, known := range l.entries {
		if !c.Size().In(image.Rectangle{Max: known.Size().Add(image.Pt(slack/2, slack/2))}) || 3*opaque(known.Image()) < 2*opaque(c.Image()) {
			continue
		}
		for _, m := range patterns.Find(known.Pattern, nearby) {
			m.Rect, m.Click = m.Rect.Add(around.Min), m.Click.Add(around.Min)
			if Grow(c.Rect, Margin.Mul(-1)).In(m.Rect.Inset(-1)) && fits(known.Pattern, m) {
				return known
			}
		}
	}
	if !l.Exact {
		c = c.settled()
	}
	entry := &Entry{Pattern: c.Pattern, label: c.Label.Sub(c.Rect.Min), role: role}
	l.entries = append(l.entries, entry)
	return entry
}

func opaque(picture *image.NRGBA) (pixels int) {
	for i := 3; i < len(picture.Pix); i += 4 {
		pixels += int(picture.Pix[i] / 255)
	}
	return pixels
}

// Save names those of the used entries that are new, and writes them beside
// the script. It replaces no file, and returns how many it wrote.
func (l *Library) Save(ctx context.Context, used []*Entry) (int, error) {
	var fresh []*Entry
	var captions []Caption
	for _, entry := range used {
		if entry.Name == "" && !slices.Contains(fresh, entry) {
			fresh, captions = append(fresh, entry), append(captions, Caption{entry.Image(), entry.label})
		}
	}
	words := read(ctx, captions)
	dir := filepath.Dir(l.script)
	for i, entry := range fresh {
		stem := cmp.Or(slug(words[i]), entry.role)
		if entry.role == RoleIcon || entry.role == RoleRow {
			stem = entry.role // an icon may read as a letter
		}
		for n := 1; entry.Name == ""; n++ {
			name := stem
			if n == 2 && entry.role == RoleTitle && stem != RoleTitle {
				name += "-" + RoleTitle
			} else if n > 1 {
				name = fmt.Sprintf("%s-%d", stem, n)
			}
			if _, taken := patterns.Resolve(name, dir, l.files.RootOf(dir), nil); !taken {
				entry.Name = name
			}
		}
		if err := (Cut{Pattern: entry.Pattern}).Save(filepath.Join(dir, patterns.Folder, entry.Name+".png")); err != nil {
			return i, err
		}
	}
	return len(fresh), nil
}
