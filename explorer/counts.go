package explorer

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/scene/view"
)

// A count, as in "24 contacts", depends on all that came before. So a test checks by how much a step has changed it.
const countHelpers = `// The number before a word in a window, as in "24 contacts".
function Integer CountOf(window: Window, things: String) {
place := Screen.Wait(TextMatching("\\d+ " + things + "s?").OrGreyed().Inside(window))
return Integer(Screen.Read(place.Region.Grow(2)).Extract("\\d+"))
}

// Remembers a count, and what it was the time before.
procedure NoteCount(window: Window, things: String) {
earlierCounts[things] = latestCounts.Get(things, 0)
latestCounts[things] = CountOf(window, things)
}

// Waits until a count has changed by so much since the time before.
procedure ExpectCount(window: Window, things: String, change: Integer) {
wanted := earlierCounts[things] + change
if latestCounts[things] != wanted then Eventually(CountOf(window, things) == wanted) endif
latestCounts[things] = wanted
}
`

const countVariables = "earlierCounts: Map of String to Integer\nlatestCounts: Map of String to Integer\n"

var countLine = regexp.MustCompile(`^(\d{1,9}) (\p{Ll}{3,}?)s?\b`)

// countIn finds the first word that only one line of a window has after a number.
func countIn(v *view.View) (things string, count int) {
	for i, line := range v.Lines {
		found := countLine.FindStringSubmatch(line)
		if found != nil && !slices.ContainsFunc(slices.Concat(v.Lines[:i], v.Lines[i+1:]), regexp.MustCompile(`\d `+found[2]).MatchString) {
			count, _ = strconv.Atoi(found[1])
			return found[2], count
		}
	}
	return "", 0
}

// noteCount is the check of a state that has a count.
func (g *Graph) noteCount(v *view.View) []string {
	if things, _ := countIn(v); things != "" && v.Kind == view.Window && !v.Twin {
		return []string{fmt.Sprintf("NoteCount(%s, %s)", g.Classes.of(v).Object, format.Quote(things))}
	}
	return nil
}

// expectCount is the check of a step that has come back to a window with a count.
func (g *Graph) expectCount(before, after *view.View) []Check {
	things, count := countIn(after)
	if earlierThings, earlier := countIn(before); things != "" && things == earlierThings {
		return []Check{{Code: fmt.Sprintf("ExpectCount(%s, %s, %d)", g.Classes.of(after).Object, format.Quote(things), count-earlier)}}
	}
	return nil
}
