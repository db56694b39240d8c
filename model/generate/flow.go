package generate

import (
	"math"
	"slices"

	"github.com/lootrig/lootrig/model/explore"
)

// network moves each vertex's surplus to those with a lack, at the least cost, along arcs of any capacity.
// It is the primal-dual method: prices on the vertices make the shortest paths free, and Dinic's method fills those.
type network struct {
	surplus []int
	// arcs are sorted by the vertex that they leave; those of v start at first[v].
	arcs  []arc
	first []int32

	// level counts free arcs from a surplus, and next is the first arc of each vertex that may still take flow.
	level, next, queue []int32
	// space is told of the work, and ends it with its Err.
	space *explore.Space
}

// arc has a twin, the way back, whose room is its flow. Its cost includes the prices of its ends.
type arc struct {
	to, twin   int32
	cost, room int
}

const unbounded = math.MaxInt / 2

// balance returns how often each street must be taken beyond its times, for a vertex's surplus to come to nothing.
func balance(space *explore.Space, streets []street, surplus []int) []int {
	n := &network{surplus: surplus, arcs: make([]arc, 2*len(streets)), first: make([]int32, len(surplus)+1), level: make([]int32, len(surplus)), space: space}
	for _, s := range streets {
		n.first[s.from+1]++
		n.first[s.to+1]++
	}
	for v := range surplus {
		n.first[v+1] += n.first[v]
	}
	n.next = slices.Clone(n.first)
	flows := make([]int, len(streets))
	for i, s := range streets {
		forth := n.next[s.from]
		n.next[s.from]++
		back := n.next[s.to]
		n.next[s.to]++
		n.arcs[forth], n.arcs[back], flows[i] = arc{s.to, back, s.cost(), unbounded}, arc{s.from, forth, -s.cost(), 0}, int(back)
	}
	for space.Err == nil && n.reprice() {
		for space.Err == nil && n.layer() {
			copy(n.next, n.first)
			for v := range surplus {
				if surplus[v] > 0 {
					surplus[v] -= n.send(int32(v), surplus[v])
				}
			}
		}
	}
	for i, back := range flows {
		flows[i] = n.arcs[back].room
	}
	return flows
}

func (n *network) out(v int32) []arc { return n.arcs[n.first[v]:n.first[v+1]] }

// sources starts the queue with the vertices that have a surplus, at level 0.
func (n *network) sources() {
	n.queue = n.queue[:0]
	for v, surplus := range n.surplus {
		if n.level[v] = -1; surplus > 0 {
			n.level[v], n.queue = 0, append(n.queue, int32(v))
		}
	}
}

// reprice makes the shortest paths from a surplus free, by Bellman and Ford, and reports whether any surplus is left.
func (n *network) reprice() bool {
	n.sources()
	distance, queued := slices.Repeat([]int{unbounded}, len(n.surplus)), make([]bool, len(n.surplus))
	for _, v := range n.queue {
		distance[v], queued[v] = 0, true
	}
	for i := 0; i < len(n.queue) && n.space.Err == nil; i++ {
		v := n.queue[i]
		queued[v] = false
		n.space.Spend(4 + 2*len(n.out(v)))
		for _, a := range n.out(v) {
			if a.room > 0 && distance[v]+a.cost < distance[a.to] {
				if distance[a.to] = distance[v] + a.cost; !queued[a.to] {
					queued[a.to], n.queue = true, append(n.queue, a.to)
				}
			}
		}
	}
	for v := range distance {
		for i, a := range n.out(int32(v)) {
			n.out(int32(v))[i].cost += distance[v] - distance[a.to]
		}
	}
	n.space.Spend(2 * len(n.arcs))
	return len(n.queue) > 0
}

// layer gives levels along the free arcs, and reports whether they reach a lack.
func (n *network) layer() (reached bool) {
	n.sources()
	n.space.Spend(len(n.surplus) / 4)
	for i := 0; i < len(n.queue); i++ {
		v := n.queue[i]
		reached = reached || n.surplus[v] < 0
		n.space.Spend(4 + 2*len(n.out(v))) // send looks at them again
		for _, a := range n.out(v) {
			if a.cost == 0 && a.room > 0 && n.level[a.to] < 0 {
				n.level[a.to], n.queue = n.level[v]+1, append(n.queue, a.to)
			}
		}
	}
	return reached
}

// send moves up to most from v to lacks, going up a level with each arc.
func (n *network) send(v int32, most int) (sent int) {
	if n.surplus[v] < 0 {
		sent = min(most, -n.surplus[v])
		n.surplus[v] += sent
	}
	for ; sent < most && n.next[v] < n.first[v+1]; n.next[v]++ {
		if a := &n.arcs[n.next[v]]; a.cost == 0 && a.room > 0 && n.level[a.to] == n.level[v]+1 {
			more := n.send(a.to, min(most-sent, a.room))
			a.room -= more
			n.arcs[a.twin].room += more
			if sent += more; sent == most {
				break
			}
		}
	}
	n.space.Spend(1)
	return sent
}
