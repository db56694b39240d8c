// Package node holds the devices of this host's machines, and lends them to
// one lease at a time.
//
// A lease is a context here. When it ends, the operations under way are
// cancelled and waited for, later ones are refused, and keys and buttons are
// released. Only then can the next lease have the node.
package node

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/lab/node/liveview"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/mask"
	"github.com/lootrig/lootrig/rig"
)

// reopenEvery is how often an idle node whose devices are missing is tried again.
const reopenEvery = 15 * time.Second

var errClosed = errors.New("the node's devices were closed")

// Opener opens the devices of a node.
type Opener func(ctx context.Context, node configs.Node) (rig.Devices, error)

// Node is one machine of this host.
type Node struct {
	open Opener
	// turn is held by a lease, or by the idle node's upkeep.
	turn chan struct{}
	poke chan struct{}
	stop context.CancelFunc
	life context.Context
	done chan struct{}
	// echoes outlast the devices, which each job opens anew.
	echoes mask.Memory

	mu      sync.Mutex
	config  configs.Node
	rig     *openRig
	fault   error
	holding *Holding
	// replaced is closed when rig changes.
	replaced chan struct{}
}

type openRig struct {
	rig.Devices
	config configs.Node
	hub    *liveview.Hub
	alive  context.Context
	lose   context.CancelCauseFunc
}

// Keep opens a node in the background, and keeps it open until Close. A node
// with a start command is open only while it is leased.
func Keep(ctx context.Context, config configs.Node, open Opener) *Node {
	n := &Node{
		open: open, config: config,
		turn: make(chan struct{}, 1), poke: make(chan struct{}, 1), done: make(chan struct{}), replaced: make(chan struct{}),
	}
	n.life, n.stop = context.WithCancel(context.WithoutCancel(ctx))
	go n.upkeep()
	return n
}

// Close waits for the holder's lease to end, then closes the devices.
func (n *Node) Close() {
	n.stop()
	<-n.done
}

// Config returns the node's entry in the lab file.
func (n *Node) Config() configs.Node {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.config
}

// Reconfigure takes effect once the node is idle.
func (n *Node) Reconfigure(config configs.Node) {
	n.mu.Lock()
	n.config = config
	n.mu.Unlock()
	n.wake()
}

// Fault is why the devices could not be opened, if they could not.
func (n *Node) Fault() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.fault
}

func (n *Node) wake() {
	select {
	case n.poke <- struct{}{}:
	default:
	}
}

func (n *Node) upkeep() {
	defer close(n.done)
	for {
		n.turn <- struct{}{}
		if n.life.Err() != nil {
			n.replace(nil)
			<-n.turn
			return
		}
		var again <-chan time.Time
		if len(n.Config().Start) > 0 {
			n.replace(nil)
		} else if _, err := n.ready(n.life, false); err != nil {
			again = time.After(reopenEvery)
		}
		<-n.turn
		select {
		case <-n.poke:
		case <-again:
		case <-n.life.Done():
		}
	}
}

// ready returns open devices. The caller has the turn.
func (n *Node) ready(ctx context.Context, fresh bool) (*openRig, error) {
	config := n.Config()
	if rig, _ := n.current(); rig != nil && !fresh && rig.alive.Err() == nil && sameDevices(rig.config, config) {
		return rig, nil
	}
	n.replace(nil)
	opened, err := n.open(ctx, config)
	if err != nil && ctx.Err() != nil {
		n.wake()
		return nil, err
	}
	n.mu.Lock()
	if err != nil && (n.fault == nil || n.fault.Error() != err.Error()) {
		zerolog.Ctx(n.life).Warn().Str("node", config.Name).Msg(err.Error())
	}
	n.fault = err
	n.mu.Unlock()
	if err != nil {
		return nil, err
	}
	opened.Echoes = &n.echoes
	rig := &openRig{Devices: opened, config: config}
	rig.alive, rig.lose = context.WithCancelCause(context.Background())
	if opened.Video != nil {
		rig.hub = liveview.NewHub(opened.Video)
	}
	n.replace(rig)
	return rig, nil
}

// sameDevices ignores where in the lab file things were written, and what only scripts see.
func sameDevices(a, b configs.Node) bool {
	for _, node := range []*configs.Node{&a, &b} {
		node.Places, node.Labels, node.Vars = nil, nil, nil
		for _, address := range []*configs.Address{&node.Link, &node.Video, &node.Input, &node.Power, &node.Media, &node.Console} {
			address.Place = ""
		}
	}
	return reflect.DeepEqual(a, b)
}

func (n *Node) current() (*openRig, <-chan struct{}) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.rig, n.replaced
}

func (n *Node) replace(rig *openRig) {
	n.mu.Lock()
	old := n.rig
	if old != rig {
		close(n.replaced)
		n.rig, n.replaced = rig, make(chan struct{})
	}
	n.mu.Unlock()
	if old == nil {
		return
	}
	old.lose(errClosed)
	if err := old.Close(); err != nil {
		zerolog.Ctx(n.life).Debug().Err(err).Str("node", old.config.Name).Msg("closing")
	}
}

// Hold lends the node to a lease, once the last holder is fenced off. For
// a job, the devices are opened anew, as they would be for a local run.
// Asking again with the same lease gives the same Holding.
func (n *Node) Hold(lease context.Context, forJob bool) (*Holding, error) {
	n.mu.Lock()
	h := n.holding
	first := h == nil || h.lease != lease || h.ended()
	if first {
		h = newHolding(lease, forJob)
		if lease.Err() == nil {
			n.holding = h
		}
	}
	n.mu.Unlock()
	if first {
		go n.lend(h)
	}
	<-h.opened
	return h, h.err
}

func (n *Node) lend(h *Holding) {
	defer close(h.fenced)
	defer h.end()
	select {
	case n.turn <- struct{}{}:
	case <-h.ctx.Done():
		h.fail(leases.ErrEnded)
		return
	}
	defer func() { <-n.turn }()
	if h.ended() || n.life.Err() != nil {
		h.fail(leases.ErrEnded)
		return
	}
	rig, err := n.ready(h.ctx, h.forJob)
	if err != nil {
		h.fail(err)
		time.AfterFunc(reopenEvery, n.wake)
		return
	}
	h.wrap(rig)
	close(h.opened)
	<-h.ctx.Done()
	if err := h.fence(func() { n.replace(nil) }); err != nil {
		n.replace(nil)
	}
	n.wake()
}

// within returns a context that also ends with another.
func within(ctx, other context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	detach := context.AfterFunc(other, func() { cancel(context.Cause(other)) })
	return ctx, func() { detach(); cancel(nil) }
}
