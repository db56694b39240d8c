package repair

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/suggest"
)

// Sort puts first the proposals that most need a person's judgement.
func Sort(proposals []Proposal) {
	order := []Finding{Different, Absent, Ambiguous, Doubtful, Cosmetic, Alike}
	slices.SortStableFunc(proposals, func(a, b Proposal) int { return slices.Index(order, a.Finding) - slices.Index(order, b.Finding) })
}

// inBulk are the findings that can be approved all at once, by their own names.
var inBulk = []Finding{Cosmetic, Alike}

// Named picks the proposals that have some keys, and all those of a finding that is named.
func Named(proposals []Proposal, keys []string) ([]Proposal, error) {
	known := []string{string(Cosmetic), string(Alike)}
	for _, p := range proposals {
		known = append(known, p.Key())
	}
	for _, key := range keys {
		switch {
		case slices.Contains(known, key):
		case slices.Contains(known, key+":1"):
			return nil, fmt.Errorf("%q fits several places; choose one on the page, and name it as in %s:1", key, key)
		default:
			return nil, fmt.Errorf("there is no proposal for %q%s", key, suggest.Hint(key, known))
		}
	}
	return slices.DeleteFunc(slices.Clone(proposals), func(p Proposal) bool {
		return !slices.Contains(keys, p.Key()) && (!slices.Contains(inBulk, p.Finding) || !slices.Contains(keys, string(p.Finding)))
	}), nil
}

func (p Proposal) sameMiss(other Proposal) bool {
	return p.Path == other.Path && p.Screen == other.Screen
}

// Unmended counts the misses that none of the approved proposals mends.
func Unmended(proposals, approved []Proposal) (count int) {
	for _, p := range proposals {
		if p.Finding != Alike && p.Choice <= 1 && !slices.ContainsFunc(approved, p.sameMiss) {
			count++
		}
	}
	return count
}

// Ask has a person approve proposals: those that allow it together, and each other by itself. Anything but yes is no.
func Ask(proposals []Proposal, answers io.Reader, questions io.Writer) (approved []Proposal) {
	lines := bufio.NewScanner(answers)
	yes := func(format string, args ...any) bool {
		fmt.Fprintf(questions, format+" [y/N] ", args...)
		return lines.Scan() && slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(lines.Text())))
	}
	for _, finding := range inBulk {
		all, _ := Named(proposals, []string{string(finding)}) // that name is always known
		if len(all) > 0 && yes("Approve the %d that are %s?", len(all), finding) {
			approved = append(approved, all...)
		}
	}
	for _, p := range proposals {
		if !slices.Contains(inBulk, p.Finding) && p.Finding != Absent && !slices.ContainsFunc(approved, p.sameMiss) && yes("Approve %s (%s)?", p.Key(), p.Reason) {
			approved = append(approved, p)
		}
	}
	return approved
}
