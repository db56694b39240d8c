package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

const (
	// maxErrors bounds the mistakes reported for one file.
	maxErrors = 100
	// maxHinted bounds the search for what its misspelt names were meant to be.
	maxHinted = 200_000
)

// Errors is the mistakes in a script, printed one to a line.
type Errors []*syntax.Error

func (e Errors) Error() string {
	lines := make([]string, len(e))
	for i, mistake := range e {
		lines[i] = mistake.Error()
	}
	return strings.Join(lines, "\n")
}

// Sorted returns the mistakes by file and place, each once.
func (e Errors) Sorted() Errors {
	sorted := slices.SortedStableFunc(slices.Values(e), func(a, b *syntax.Error) int { return comparePos(a.Pos, b.Pos) })
	return slices.CompactFunc(sorted, func(a, b *syntax.Error) bool { return *a == *b })
}

func comparePos(a, b syntax.Pos) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Offset, b.Offset))
}

func (u *Unit) errorf(pos syntax.Pos, format string, args ...any) {
	if len(u.Errors) < maxErrors {
		u.Errors = append(u.Errors, syntax.Errorf(pos, format, args...))
	}
}

// unknown reports a name that stands for nothing, with the nearest of those that could be there.
func (u *Unit) unknown(name syntax.Name, complaint string, possible func() []code.Symbol) {
	if strings.Contains(name.Text, Cursor) {
		u.Completions = possible()
	}
	if len(u.Errors) == maxErrors {
		return
	}
	var names []string
	if u.hinted < maxHinted {
		for _, symbol := range possible() {
			names = append(names, symbol.Declaration().Name)
		}
	}
	u.hinted += len(names)
	u.errorf(name.Pos, "%s%s", complaint, suggest.Hint(name.Text, names))
}

// article puts "a" or "an" before a type.
func article(t code.Type) string {
	switch name := t.String(); {
	case t == null:
		return name
	case t == nothing:
		return "nothing"
	case t == anything:
		return "a value"
	case strings.ContainsRune("AEIOUaeiou", rune(name[0])):
		return "an " + name
	default:
		return "a " + name
	}
}
