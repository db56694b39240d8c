package host

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/cluster/peer"
	"github.com/lootrig/lootrig/lab/cluster/replica"
	"github.com/lootrig/lootrig/lab/node"
	"github.com/lootrig/lootrig/lab/node/remote"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/lab/queue/schedule"
	"github.com/lootrig/lootrig/lab/worker/job"
	"github.com/lootrig/lootrig/rig"
)

// remoteNodeService is the name by which other hosts ask for a node.
const remoteNodeService = "node"

// LabFile returns the lab file in force.
func (h *Host) LabFile() *configs.Lab {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.lab
}

func (h *Host) readLab() (*configs.Lab, []schedule.Schedule, error) {
	lab, err := h.Lab()
	if err != nil {
		return nil, nil, err
	}
	for _, config := range lab.Nodes {
		if err := h.Drivers.Verify(config); err != nil {
			return nil, nil, err
		}
	}
	lab.MaskSecrets(h.Redactor.Add)
	schedules, err := schedule.Parse(lab.Schedules)
	return lab, schedules, err
}

// Reload reads the lab file again. A file with a mistake changes nothing. A
// node in use takes its new settings when its lease ends, and cannot be removed.
func (h *Host) Reload(ctx context.Context, by string) error {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	lab, schedules, err := h.readLab()
	if err != nil {
		return err
	}
	h.Replica.Read(func(s *queue.State) {
		for _, known := range s.Lab.Nodes {
			stays := slices.ContainsFunc(lab.Nodes, func(n configs.Node) bool { return n.Name == known.Name })
			if known.Host == h.ID && known.Lease != 0 && !stays {
				err = fmt.Errorf("%s, so it cannot be removed yet; set it aside, and reload when it is free", s.Lab.Obstacle(known, true))
			}
		}
	})
	if err != nil {
		return err
	}
	if err := h.adopt(ctx, lab, schedules); err != nil {
		return err
	}
	zerolog.Ctx(h.life).Info().Int("nodes", len(lab.Nodes)).Int("schedules", len(schedules)).Msg("reloaded the lab file")
	_, err = h.Ask(ctx, by, queue.Event{Act: &queue.Act{Action: "reloaded the lab file", Detail: h.Name}})
	return err
}

// adopt puts a lab file in force, once the lab has accepted its nodes.
func (h *Host) adopt(ctx context.Context, lab *configs.Lab, schedules []schedule.Schedule) error {
	h.announcing.Lock()
	defer h.announcing.Unlock()
	if err := h.join(ctx, lab); err != nil {
		return err
	}
	open := func(ctx context.Context, config configs.Node) (rig.Devices, error) {
		return h.Drivers.Open(ctx, config, h.Redactor)
	}
	h.mu.Lock()
	old := h.nodes
	h.lab, h.schedules, h.nodes = lab, schedules, map[string]*node.Node{}
	for _, config := range lab.Nodes {
		if kept := old[config.Name]; kept != nil {
			kept.Reconfigure(config)
			h.nodes[config.Name] = kept
			delete(old, config.Name)
		} else {
			h.nodes[config.Name] = node.Keep(h.life, config, open)
		}
	}
	h.mu.Unlock()
	for _, removed := range old {
		removed.Close()
	}
	return nil
}

func (h *Host) closeNodes() {
	for _, own := range h.nodes {
		own.Close()
	}
}

// Locate returns one of this host's nodes or, for another's, that host's ID.
func (h *Host) Locate(name string) (own *node.Node, owner string, err error) {
	h.Replica.Read(func(s *queue.State) {
		var known *leases.Node
		if known, err = s.Lab.Node(name); err == nil {
			owner = known.Host
		}
	})
	if owner == h.ID {
		// The lab may know of a new node a moment before it is open here.
		if own = h.Node(name); own == nil {
			h.announcing.Lock()
			own = h.Node(name)
			h.announcing.Unlock()
		}
		if own == nil {
			err = status.Broken.Errorf("%s is not in this host's lab file", name)
		}
	}
	return own, owner, err
}

// Node returns one of this host's nodes, or nil.
func (h *Host) Node(name string) *node.Node {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.nodes[name]
}

// Hold returns the devices of one of this host's nodes, fenced by a lease that
// has it, and a context that ends with the lease.
func (h *Host) Hold(id int64, name string) (*node.Holding, context.Context, error) {
	lease, current, err := h.Replica.Lease(h.life, id)
	if err != nil {
		return nil, nil, err
	}
	own, _, err := h.Locate(name)
	if err != nil || own == nil || !slices.Contains(lease.Nodes, name) {
		return nil, nil, replica.Refuse(fmt.Errorf("lease %d is not for %s", id, name))
	}
	holding, err := own.Hold(current, lease.Run != 0)
	return holding, current, err
}

func (h *Host) openNode(ctx context.Context, lease int64, name string) (rig.Devices, error) {
	own, owner, err := h.Locate(name)
	if err != nil {
		return rig.Devices{}, err
	}
	if own == nil {
		return remote.Open(ctx, func(ctx context.Context) (net.Conn, error) {
			return peer.Dial(ctx, h.EventLog.Conn, owner, remoteNodeService)
		}, lease, name)
	}
	// The opening goes by the lease, which ends only after a cancelled job has given up here.
	var holding *node.Holding
	opened := make(chan error, 1)
	go func() {
		var err error
		holding, _, err = h.Hold(lease, name)
		opened <- err
	}()
	select {
	case err := <-opened:
		if err != nil {
			return rig.Devices{}, err
		}
		return holding.Devices, nil
	case <-ctx.Done():
		return rig.Devices{}, context.Cause(ctx)
	}
}

// reopen tries only this host's nodes. Another's is found out by its next attempt.
func (h *Host) reopen(ctx context.Context, lease int64, name string) error {
	if h.Node(name) == nil {
		return nil
	}
	rig, err := h.openNode(ctx, lease, name)
	if err != nil {
		return err
	}
	return rig.Close()
}

func (h *Host) serveNodes() error {
	listener, err := peer.Listen(h.EventLog.Conn, h.ID, remoteNodeService)
	if err != nil {
		return err
	}
	h.undo = append(h.undo, func() { listener.Close() })
	go remote.Server{
		Images: func(name string) string { return filepath.Join(h.Data, "images", name) },
		Hold: func(id int64, name string) (rig.Devices, context.Context, error) {
			holding, lease, err := h.Hold(id, name)
			if err != nil {
				return rig.Devices{}, nil, fmt.Errorf("%s", h.Redactor.Text(err.Error()))
			}
			return holding.Devices, lease, nil
		},
	}.Serve(h.life, listener)
	return nil
}

// lost reports whether a node's host is another that does not answer. If so it
// waits for the lab to notice, or the job would be given the same node again.
func (h *Host) lost(lease context.Context, name string) bool {
	_, owner, err := h.Locate(name)
	if err != nil || owner == h.ID {
		return false
	}
	conn, err := peer.Dial(lease, h.EventLog.Conn, owner, remoteNodeService)
	if err == nil {
		conn.Close()
		return false
	}
	_ = pause.AtMost(lease, 2*h.Patience, h.jobs.ctx.Done()) // any end of the wait will do
	return true
}

// Launcher starts a process for a client's session.
func (h *Host) Launcher() job.Launcher { return h.worker.Launcher() }
