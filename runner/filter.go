package runner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/trace"
)

// Filter picks the cases that have one of Names in their name and one of Tags, in either case. An empty list asks nothing.
type Filter struct {
	Names, Tags []string
	// From, if set, is a milestone to load, in place of all that comes before it.
	From string
}

func (f Filter) picks(c Case) bool {
	return !c.Resume && trace.NameHas(c.Name, f.Names...) && (len(f.Tags) == 0 || slices.ContainsFunc(f.Tags, c.hasTag))
}

func (c Case) hasTag(tag string) bool {
	return slices.ContainsFunc(c.Test.Tags, func(own string) bool { return strings.EqualFold(own, tag) })
}

// Keep returns a script with the cases that f picks, and all that those build on.
func (f Filter) Keep(script *Script) *Script {
	needed := map[*check.Test]bool{}
	cases, _ := script.from(f.From)
	for _, c := range cases {
		if len(c.Test.After) > 0 && f.picks(c) {
			for _, earlier := range c.Test.After {
				needed[earlier] = true
			}
		}
	}
	cases = slices.DeleteFunc(cases, func(c Case) bool { return !c.Resume && !needed[c.Test] && !f.picks(c) })
	return &Script{script.Program, cases, script.sources}
}

// Apply returns the scripts in which f picks a case. A name or a tag that picks none is an error, as it may be a slip.
func (f Filter) Apply(scripts []*Script) ([]*Script, error) {
	picksAny := func(f Filter) bool {
		return slices.ContainsFunc(scripts, func(s *Script) bool { return slices.ContainsFunc(s.Cases, f.picks) })
	}
	if f.From != "" {
		var err error
		if scripts, err = resumed(scripts, f.From); err != nil {
			return nil, err
		}
		if !picksAny(Filter{}) {
			return nil, fmt.Errorf("no test follows the milestone %q", f.From)
		}
	}
	if len(f.Names)+len(f.Tags) == 0 {
		return scripts, nil
	}
	for _, name := range f.Names {
		if !picksAny(Filter{Names: []string{name}}) {
			return nil, fmt.Errorf("no test has %q in its name", name)
		}
	}
	for _, tag := range f.Tags {
		if !picksAny(Filter{Tags: []string{tag}}) {
			return nil, fmt.Errorf("no test has the tag %q%s", tag, suggest.Hint(tag, tagsOf(scripts)))
		}
	}
	var kept []*Script
	for _, script := range scripts {
		if part := f.Keep(script); len(part.Cases) > 0 {
			kept = append(kept, part)
		}
	}
	if !picksAny(f) {
		return nil, fmt.Errorf("no test has both one of %q in its name and one of the tags %q", f.Names, f.Tags)
	}
	return kept, nil
}

func tagsOf(scripts []*Script) (tags []string) {
	for _, script := range scripts {
		for _, test := range script.Program.Tests {
			tags = append(tags, test.Tags...)
		}
	}
	return tags
}
