package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/power"
)

// from returns the script's cases from a milestone on, or all if it has no such milestone.
func (s *Script) from(milestone string) (cases []Case, found bool) {
	at := slices.IndexFunc(s.Cases, func(c Case) bool { return milestone != "" && c.Test.Milestone == milestone })
	cases = slices.Clone(s.Cases[max(at, 0):])
	if at >= 0 {
		cases[0].Resume, cases[0].Name = true, "resume from "+milestone
	}
	return cases, at >= 0
}

// resumed leaves out all that comes before a milestone, earlier scripts included.
func resumed(scripts []*Script, milestone string) (rest []*Script, _ error) {
	var known []string
	for _, script := range scripts {
		if cases, found := script.from(milestone); found || rest != nil {
			rest = append(rest, &Script{script.Program, cases, script.sources})
		}
		for _, test := range script.Program.Tests {
			known = append(known, test.Milestone)
		}
	}
	if rest == nil {
		return nil, fmt.Errorf("no test has the milestone %q%s", milestone, suggest.Hint(milestone, known))
	}
	return rest, nil
}

// milestone saves or loads a case's snapshot on each node. A node without snapshots is not saved,
// so that one suite serves both real and virtual machines.
func (s *session) milestone(ctx context.Context, action power.SnapshotAction, c Case) error {
	if action == power.Load && len(s.names) == 0 {
		return status.Wrong.Errorf("this script has no node to load the milestone on; choose one with --on")
	}
	for _, name := range s.names {
		control := s.nodes[name].Power
		if action == power.Save && !control.HasSnapshots() {
			continue
		}
		ended := s.step(name, c.Test.Pos, fmt.Sprintf("%s the milestone %q", action, c.Test.Milestone))
		_, err := control.Snapshot(ctx, action, c.Test.Milestone)
		ended(err)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
