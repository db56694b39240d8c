package generate

import (
	"math"
	"slices"

	"github.com/lootrig/lootrig/model/explore"
)

// network moves each vertex's surplus to those with a lack, at the least cost, along arcs of any capacity.
type network struct {
	surplus []int
	// Arc 2n is the nth that was added, and arc 2n+1 its way back.
	to, cost, room []int
	out            [][]int

	distance []int
	// next is the first arc of each vertex that may still take flow in this phase.
	next   []int
	onPath []bool

	// space is told of the work, and ends it with its Err.
	space *explore.Space
}

const unbounded = math.MaxInt / 2

func newNetwork(vertices int, space *explore.Space) *network {
	return &network{space: space, surplus: make([]int, vertices), out: make([][]int, vertices), onPath: make([]bool, vertices)}
}

func (n *network) add(from, to, cost int) {
	n.out[from], n.out[to] = append(n.out[from], len(n.to)), append(n.out[to], len(n.to)+1)
	n.to, n.cost, n.room = append(n.to, to, from), append(n.cost, cost, -cost), append(n.room, unbounded, 0)
}

// balance returns the flow in each arc. Each phase sends all that it can along
// shortest paths to the nearest vertices that lack any, which keeps the cost least.
func (n *network) balance() []int {
	for nearest := n.measure(); nearest < unbounded && n.space.Err == nil; nearest = n.measure() {
		n.next = make([]int, len(n.out))
		for v := range n.out {
			for n.surplus[v] > 0 && n.distance[v] == 0 {
				sent := n.send(v, n.surplus[v], nearest)
				if n.surplus[v] -= sent; sent == 0 {
					break
				}
			}
		}
	}
	flows := make([]int, len(n.to)/2)
	for i := range flows {
		flows[i] = n.room[2*i+1]
	}
	return flows
}

// measure finds each vertex's distance from a surplus, by Bellman and Ford, and returns that of the nearest lack.
func (n *network) measure() (nearest int) {
	n.distance = slices.Repeat([]int{unbounded}, len(n.out))
	queued := make([]bool, len(n.out))
	var queue []int
	for v, surplus := range n.surplus {
		if surplus > 0 {
			n.distance[v], queued[v], queue = 0, true, append(queue, v)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		queued[v] = false
		n.space.Spend(3 * len(n.out[v])) // send looks at them again
		for _, arc := range n.out[v] {
			if w := n.to[arc]; n.room[arc] > 0 && n.distance[v]+n.cost[arc] < n.distance[w] {
				if n.distance[w] = n.distance[v] + n.cost[arc]; !queued[w] {
					queued[w], queue = true, append(queue, w)
				}
			}
		}
	}
	nearest = unbounded
	for v, surplus := range n.surplus {
		if surplus < 0 {
			nearest = min(nearest, n.distance[v])
		}
	}
	return nearest
}

func (n *network) send(v, most, nearest int) (sent int) {
	if n.surplus[v] < 0 && n.distance[v] == nearest {
		sent = min(most, -n.surplus[v])
		n.surplus[v] += sent
		return sent
	}
	n.onPath[v] = true
	defer func() { n.onPath[v] = false }()
	for ; n.next[v] < len(n.out[v]); n.next[v]++ {
		arc := n.out[v][n.next[v]]
		if w := n.to[arc]; n.room[arc] > 0 && !n.onPath[w] && n.distance[w] == n.distance[v]+n.cost[arc] {
			if sent = n.send(w, min(most, n.room[arc]), nearest); sent > 0 {
				n.room[arc] -= sent
				n.room[arc^1] += sent
				return sent
			}
		}
	}
	return 0
}
