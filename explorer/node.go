package explorer

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/scene/view"
	"github.com/lootrig/lootrig/session"
	"github.com/lootrig/lootrig/trace"
)

// Node is the Machine that a session drives.
type Node struct {
	life    context.Context
	options session.Options
	session *session.Session
	rounds  int
	// parked is set while the pointer is out of the way.
	parked bool
}

// NewNode opens its node when it is first used. Its evidence goes to folders under the Dir of the options.
func NewNode(ctx context.Context, options session.Options) *Node {
	return &Node{life: ctx, options: options, session: session.New(ctx, options)}
}

// Close releases all input, and closes the node.
func (n *Node) Close() { n.session.Close() }

// Reopen implements Machine.
func (n *Node) Reopen() {
	n.Close()
	n.session = session.New(n.life, n.options)
}

// Check finds the mistakes in some LOOT.
func (n *Node) Check(source string) error {
	_, err := n.session.Check(source)
	return err
}

// Run implements Machine.
func (n *Node) Run(ctx context.Context, source string) error {
	n.parked = false
	_, err := n.session.Run(ctx, source)
	return err
}

// NextRound implements Machine.
func (n *Node) NextRound(failure error) (evidence string, _ error) {
	ended, err := n.session.End(failure, nil)
	if err == nil && failure == nil {
		err = os.RemoveAll(ended.Evidence)
	}
	if err != nil {
		return "", err
	}
	n.rounds++
	return ended.Evidence, n.session.Begin(fmt.Sprint("round ", n.rounds), nil)
}

// Look implements Machine.
func (n *Node) Look(ctx context.Context, rest time.Duration, before *view.View, clicked image.Rectangle) (*view.View, error) {
	// Qt closes a submenu soon after the pointer has left its parent.
	if !n.parked && before != nil && before.Kind == view.Menu && !clicked.Empty() {
		if v, err := n.look(ctx, rest, before, clicked); err != nil || v.Menus > before.Menus {
			return v, err
		}
	}
	// A drawn pointer hides words, and a resting one brings tooltips. Firmware may take no mouse.
	if !n.parked && (before == nil || before.Kind != view.Page && before.Kind != view.Popup) {
		_ = n.Run(ctx, "Mouse.Move(Screen.Size().X - 2, Screen.Size().Y * 3 / 4)")
		n.parked = true
	}
	return n.look(ctx, rest, before, clicked)
}

func (n *Node) look(ctx context.Context, rest time.Duration, before *view.View, clicked image.Rectangle) (*view.View, error) {
	screen := n.session.Node().Screen
	if rest > 0 {
		rest = time.Duration(float64(rest) * max(n.options.TimeoutScale, 1))
		// A screen may never rest.
		if _, err := screen.WaitStill(ctx, image.Rectangle{}, rest, 3*rest+2*time.Second); err != nil && status.Of(err) != status.Failed {
			return nil, err
		}
	}
	if signal, err := screen.HasSignal(ctx); !signal || err != nil {
		return &view.View{}, err
	}
	on, err := screen.Scene(ctx, image.Rectangle{})
	if status.Of(err) == status.Failed {
		return &view.View{}, nil
	} else if err != nil {
		return nil, err
	}
	v, err := view.Read(ctx, on, before, clicked)
	if err == nil {
		n.dropSecrets(v)
	}
	return v, err
}

// dropSecrets takes out of a view whatever shows a secret, as its words go into files.
func (n *Node) dropSecrets(v *view.View) {
	isSecret := func(text string) bool { return n.options.Redactor.Text(text) != text }
	showsOne := func(c view.Control) bool { return isSecret(c.Caption) }
	v.Title, v.Lines = n.options.Redactor.Text(v.Title), slices.DeleteFunc(v.Lines, isSecret)
	v.Controls, v.Rows = slices.DeleteFunc(slices.Clone(v.Controls), showsOne), slices.DeleteFunc(v.Rows, showsOne)
	for i, c := range v.Controls {
		v.Controls[i].Value = n.options.Redactor.Text(c.Value)
	}
}

// Picture implements Machine.
func (n *Node) Picture(ctx context.Context, area image.Rectangle) ([]byte, error) {
	shot, err := n.session.Node().Screen.Shot(ctx)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = trace.EncodePNG(&encoded, frame.ToRGBA(shot.Picture, area.Intersect(shot.Bounds())))
	return encoded.Bytes(), err
}
