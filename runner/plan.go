package runner

import (
	"os"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/trace"
)

// Job is cases of one script, and the nodes to run them on.
type Job struct {
	Script *Script
	Cases  []Case
	Cast   Cast
	// Needs are what Cast meets. A daemon may meet them with other nodes.
	Needs []configs.Need
}

// Plan is lanes that run at once, each a list of jobs that run in turn. No node is in two lanes.
type Plan [][]Job

// NewPlan casts scripts from the lab's nodes, and verifies all that they need
// before anything is touched. on is as for Choose. With each, a label, every
// such node runs all the scripts.
func NewPlan(scripts []*Script, drivers rig.Drivers, world World, on, each string) (Plan, error) {
	plan, err := Placement{On: on, Each: each}.Plan(scripts, world.Lab.Nodes)
	if err != nil {
		return nil, err
	}
	if plan.Cases() > mostCases {
		return nil, tooMany("--each " + each)
	}
	return plan, plan.Verify(world, drivers.Verify)
}

// Plan casts scripts from nodes: in one lane, or with Each in a lane for each node.
func (p Placement) Plan(scripts []*Script, nodes []configs.Node) (Plan, error) {
	lane := func(nodes []configs.Node, each string) (jobs []Job, err error) {
		for _, script := range scripts {
			job, err := p.job(script, nodes, each)
			if err != nil {
				return nil, err
			}
			jobs = append(jobs, job)
		}
		return jobs, nil
	}
	if p.Each == "" {
		jobs, err := lane(nodes, "")
		return Plan{jobs}, err
	}
	nodes, err := Select(nodes, p.Each)
	plan := make(Plan, len(nodes))
	for i := 0; i < len(nodes) && err == nil; i++ {
		plan[i], err = lane(nodes[i:i+1], nodes[i].Name)
	}
	return plan, err
}

// Verify checks each node once, and each script once for each set of labels that it meets.
func (p Plan) Verify(world World, verifyNode func(configs.Node) error) error {
	type setting struct {
		script *Script
		labels string
	}
	nodes, settings := map[string]bool{}, map[setting]bool{}
	for _, job := range slices.Concat(p...) {
		for _, node := range job.Cast {
			if !nodes[node.Name] {
				nodes[node.Name] = true
				if err := verifyNode(node); err != nil {
					return err
				}
			}
		}
		if s := (setting{job.Script, strings.Join(job.Cast.labels(), "\n")}); !settings[s] {
			settings[s] = true
			if err := world.Verify(job.Script, job.Cast); err != nil {
				return err
			}
		}
	}
	return nil
}

// Replays reports whether a node of the plan plays the trace in a run's folder.
func (p Plan) Replays(dir string) bool {
	recorded, err := os.Stat(trace.Locate(dir))
	if err != nil {
		return false
	}
	nodes := map[string]configs.Node{}
	for _, job := range slices.Concat(p...) {
		for _, node := range job.Cast {
			nodes[node.Name] = node
		}
	}
	for _, node := range nodes {
		if slices.ContainsFunc([]configs.Address{node.Link, node.Video, node.Input, node.Power, node.Media}, func(a configs.Address) bool { return plays(node, a, recorded) }) {
			return true
		}
	}
	return false
}

func plays(node configs.Node, address configs.Address, recorded os.FileInfo) bool {
	parsed, err := node.URL(address)
	if err != nil || parsed.Scheme != "trace" {
		return false
	}
	played, err := os.Stat(trace.Locate(node.Path(parsed)))
	return err == nil && os.SameFile(played, recorded)
}

// Cases counts the cases in all lanes.
func (p Plan) Cases() int {
	count := 0
	for _, job := range slices.Concat(p...) {
		count += len(job.Cases)
	}
	return count
}
