package api

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/lab/cluster/replica"
	"github.com/lootrig/lootrig/lab/node"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

// seat is a node in the hands of the person who has reserved it.
type seat struct {
	rig.Devices
	node  *node.Node
	name  string
	lease int64
	// current ends with the lease.
	current context.Context
}

// leased lets through only the holder of the reservation that the query names.
func (s *Server) leased(answer func(*call, *seat) error) func(*call, *node.Node) error {
	return func(c *call, n *node.Node) error {
		id, err := c.number("lease")
		if err != nil {
			return err
		}
		if id == 0 {
			return errors.New("reserve the node first, and give the lease's number as ?lease=")
		}
		lease, _, err := s.host.Replica.Lease(s.host.Life(), id)
		if err != nil {
			return err
		}
		if lease.Run != 0 || lease.Holder != c.user.Name {
			return replica.Refuse(fmt.Errorf("lease %d is not a reservation of %s", id, c.user.Name))
		}
		name := n.Config().Name
		holding, current, err := s.host.Hold(id, name)
		if err != nil {
			return err
		}
		at := &seat{holding.Devices, n, name, id, current}
		if at.Input != nil {
			at.Input = s.studio.Input(current, name, at.Input)
		}
		return answer(c, at)
	}
}

// note logs what a person is about to do. If it cannot be logged, it is not done.
func (s *Server) note(c *call, at *seat, action, detail string) error {
	_, err := s.ask(c, queue.Event{Act: &queue.Act{Action: action, Nodes: []string{at.name}, Detail: detail}})
	return err
}

func lacks(at *seat, what string) error {
	return refused(http.StatusConflict, "%s has no %s", at.name, what)
}

func deviceError(err error) error {
	if errors.Is(err, leases.ErrEnded) || errors.Is(err, hid.ErrOffline) || errors.Is(err, power.ErrUnsupported) {
		return replica.Refuse(err)
	}
	return status.Broken.Mark(err)
}

// Input is text to type and then chords to press, such as "Ctrl+Alt+Del".
type Input struct {
	Type  string   `json:"type,omitempty"`
	Press []string `json:"press,omitempty"`
}

// steps checks all of the input, so that none is sent unless all can be.
func (i Input) steps(layout *hid.Layout, pace hid.Pace) (steps []hid.Step, err error) {
	var chords []hid.Chord
	for position, letter := range []rune(i.Type) {
		typed, ok := layout.Chords(letter)
		if !ok {
			return nil, fmt.Errorf("character %d cannot be typed in the layout %s", position+1, layout.Name())
		}
		chords = append(chords, typed...)
	}
	for _, name := range i.Press {
		chord, err := layout.ParseChord(name)
		if err != nil {
			return nil, err
		}
		chords = append(chords, chord)
	}
	for _, chord := range chords {
		var report hid.Report
		for _, key := range append(chord.Modifiers.Keys(), chord.Keys...) {
			report = report.With(hid.KeyEvent{Key: key, Down: true})
			steps = append(steps, hid.Step{Report: report, Pause: pace.Hold})
		}
		steps = append(steps, hid.Step{Pause: pace.Gap})
	}
	return steps, nil
}

func (s *Server) input(c *call, at *seat) error {
	var asked Input
	if err := c.read(&asked); err != nil {
		return err
	}
	if at.Input == nil {
		return lacks(at, "keyboard")
	}
	layout, pace, err := rig.Keyboard(at.node.Config())
	if err != nil {
		return err
	}
	steps, err := asked.steps(layout, pace)
	if err != nil {
		return err
	}
	// The text may be a password, so not even its length is logged.
	if err := s.note(c, at, "typed", ""); err != nil {
		return err
	}
	defer at.Input.Close()
	_, err = hid.Play(c.ctx, at.Input, steps)
	return c.done(deviceError(err))
}

type powerRequest struct {
	Action power.Action `json:"action"`
}

func (s *Server) power(c *call, at *seat) error {
	var asked powerRequest
	switch err := c.read(&asked); {
	case err != nil:
		return err
	case !slices.Contains([]power.Action{power.On, power.Off, power.Reset, power.Shutdown}, asked.Action):
		return errors.New("action must be on, off, reset or shutdown")
	case at.Power == nil:
		return lacks(at, "power control")
	}
	if err := s.note(c, at, "power", string(asked.Action)); err != nil {
		return err
	}
	return c.done(deviceError(at.Power.Power(c.ctx, asked.Action)))
}

type mediaRequest struct {
	Image string `json:"image"`
}

func (s *Server) media(c *call, at *seat) error {
	var asked mediaRequest
	if err := c.read(&asked); err != nil {
		return err
	}
	images := s.host.LabFile().Images
	image, known := images[asked.Image]
	action, change := "ejected", func() error { return at.Media.Eject(c.ctx) }
	switch {
	case at.Media == nil:
		return lacks(at, "virtual drive")
	case known:
		action, change = "inserted", func() error { return at.Media.Insert(c.ctx, image) }
	case asked.Image != "":
		return fmt.Errorf("the lab file has no image %q%s", asked.Image, suggest.Hint(asked.Image, slices.Sorted(maps.Keys(images))))
	}
	if err := s.note(c, at, action, asked.Image); err != nil {
		return err
	}
	return c.done(deviceError(change()))
}
