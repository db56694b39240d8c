package queue

import (
	"slices"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/lab/queue/leases"
)

// maxNodeless bounds the jobs that run at once with no node to wait for.
const maxNodeless = 4

// Plan says which queued jobs should have which free nodes now. Every host
// makes the same plan, and asks for the claims that name it.
//
// The run that holds the fewest leases goes first, so a quick run from a desk
// is not stuck behind a long suite. A job that must wait for some of its nodes
// keeps the others from later jobs, so that it cannot starve.
func (s *State) Plan() []Claim {
	p, held := planner{State: s}, map[int64]int{}
	p.free = s.nodes(func(node *leases.Node) bool { return s.Lab.Obstacle(node, false) == "" })
	for _, lease := range s.Lab.Leases {
		held[lease.Run]++
		if len(lease.Nodes) == 0 {
			p.nodeless++
		}
	}
	type turn struct {
		run  *Run
		rest []*Job
		held int
	}
	var turns []*turn
	for _, run := range s.Runs {
		turns = append(turns, &turn{run, run.Jobs, held[run.ID]})
	}
	for len(turns) > 0 {
		next := slices.MinFunc(turns, func(a, b *turn) int { return a.held - b.held })
		placed := slices.IndexFunc(next.rest, func(job *Job) bool { return job.Stage == Queued && p.place(next.run, job) })
		if placed < 0 {
			turns = slices.DeleteFunc(turns, func(t *turn) bool { return t == next })
			continue
		}
		next.rest, next.held = next.rest[placed+1:], next.held+1
	}
	return p.claims
}

type planner struct {
	*State
	free     []*leases.Node
	nodeless int
	// hopeless holds the needs that the free nodes have already failed to meet.
	hopeless [][]leases.Need
	claims   []Claim
}

func (p *planner) place(run *Run, job *Job) bool {
	if len(job.Needs) == 0 {
		ready := slices.IndexFunc(p.Lab.Hosts, func(host leases.Host) bool { return host.Paused == "" })
		if p.nodeless >= maxNodeless || ready < 0 {
			return false
		}
		p.nodeless++
		p.claim(run, job, p.Lab.Hosts[ready].ID, nil)
		return true
	}
	if len(p.free) == 0 || slices.ContainsFunc(p.hopeless, func(needs []leases.Need) bool { return slices.Equal(needs, job.Needs) }) {
		return false
	}
	names, found := p.match(job.Needs)
	if found {
		first, _ := p.Lab.Node(names[0])
		p.claim(run, job, first.Host, names)
	} else {
		p.hopeless = append(p.hopeless, job.Needs)
		// Nodes that other runs hold will come free; a person's may not, for days.
		busy := p.nodes(func(node *leases.Node) bool {
			lease := p.Lab.Lease(node.Lease)
			return p.Lab.Online(node) && node.Aside == "" && (lease == nil || lease.Run != 0) && !slices.Contains(p.free, node)
		})
		names, _ = configs.Match(job.Needs, slices.Concat(p.free, busy))
	}
	p.free = slices.DeleteFunc(p.free, func(node *leases.Node) bool { return slices.Contains(names, node.Name) })
	return found
}

// match prefers nodes of one host, between which no frame crosses the network.
func (p *planner) match(needs []leases.Need) ([]string, bool) {
	for _, host := range p.Lab.Hosts {
		local := slices.DeleteFunc(slices.Clone(p.free), func(node *leases.Node) bool { return node.Host != host.ID })
		if names, found := configs.Match(needs, local); found {
			return names, true
		}
	}
	return configs.Match(needs, p.free)
}

func (p *planner) claim(run *Run, job *Job, hostID string, nodes []string) {
	host, _ := p.Lab.Host(hostID)
	p.claims = append(p.claims, Claim{run.ID, job.Index, host, nodes})
}
