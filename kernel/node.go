package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/scene"
)

// Default is the timeout that stands for the node's default.
const Default time.Duration = -1

// DefaultTimeout is the default of Options.Timeout.
const DefaultTimeout = 30 * time.Second

// Options are a node's settings. The zero value has the defaults.
type Options struct {
	// Timeout bounds the waits that name no timeout of their own.
	Timeout time.Duration
	// Redactor knows the secrets to mask in the console's output.
	Redactor *redact.Redactor
	// TimeoutScale stretches every timeout, but never a Within.
	TimeoutScale float64
	Layout       *hid.Layout
	Pace         hid.Pace
	Observer     Observer
	// Withheld are secrets that the caller must never learn. They are blanked before they are typed, and also in what is read.
	Withheld []string
	// Find answers locators on a scene; nil is locate.Find.
	Find func(context.Context, *scene.Scene, ...locate.Locator) ([]locate.Answer, error)
}

// Node is one machine under test. With no devices it still keeps time.
type Node struct {
	Screen   *Screen
	Keyboard *Keyboard
	Mouse    *Mouse
	Time     *Time
	Power    *Power
	Media    *Media
	Console  *Console

	devices rig.Devices
	options Options
	// life ends at Close, or with the error that broke the rig.
	life    context.Context
	end     context.CancelCauseFunc
	workers sync.WaitGroup
	wake    chan struct{}

	mu       sync.Mutex
	waiter   *waiter
	handlers []*Handler
	queue    []*Handler
	running  *Handler
	limits   []*limit
	counts   Counts
	// inputs counts the script's input operations that reached the device.
	inputs               int
	lastPress, lastInput time.Time
	// The last power operation began at lastPower, and returned at powerDone.
	lastPower, powerDone time.Time
	// stillUntil is when the machine last stood still for a snapshot. No frame was due, and nothing went unseen.
	stillUntil time.Time
}

// Counts are the things that went unseen or undone.
type Counts struct {
	SkippedFrames int
	DroppedInputs int
}

var errClosed = errors.New("the node is closed")

// New starts watching a machine. ctx supplies only values, such as the logger.
func New(ctx context.Context, devices rig.Devices, options Options) *Node {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	options.TimeoutScale = cmp.Or(options.TimeoutScale, 1)
	if options.Layout == nil {
		options.Layout, _ = hid.LayoutNamed("") // the default always exists
	}
	if options.Pace == (hid.Pace{}) {
		options.Pace, _ = hid.PaceNamed("")
	}
	if options.Observer == nil {
		options.Observer = nobody{}
	}
	if options.Find == nil {
		options.Find = locate.Find
	}
	n := &Node{devices: devices, options: options, wake: make(chan struct{}, 1)}
	n.life, n.end = context.WithCancelCause(context.WithoutCancel(ctx))
	n.Screen = newScreen(n)
	for _, secret := range options.Withheld {
		n.Screen.censor.Learn(ctx, secret, nil, image.Rectangle{})
	}
	n.Keyboard = &Keyboard{node: n, layout: options.Layout, pace: options.Pace}
	n.Mouse = &Mouse{node: n}
	n.Time = &Time{n}
	n.Power = &Power{n}
	n.Media = &Media{n}
	n.Console = newConsole(n)

	if devices.Video != nil {
		n.workers.Go(func() { n.Screen.read(n.life) })
		streaming, ended := context.WithCancel(context.WithoutCancel(ctx))
		n.Screen.streaming = streaming
		n.workers.Go(func() {
			defer ended()
			defer n.recoverAs("video")
			err := devices.Video.Stream(n.life, n.Screen.deliver)
			_ = n.breakRig("video", cmp.Or(err, errors.New("the stream ended"))) // after Close, this changes nothing
		})
	}
	if devices.Lamps != nil {
		n.Keyboard.locks.due = time.Now().Add(rig.DefaultLag) // for their first state to arrive
		// A lost input device shows at the next key, which can say more about it.
		n.workers.Go(func() { _ = devices.Lamps(n.life, n.Keyboard.lampsChanged) })
	}
	if devices.Console != nil {
		stop := devices.Console.Listen(n.Console.hear)
		n.workers.Go(func() { <-n.life.Done(); stop(); n.Console.close() })
	}
	return n
}

func (n *Node) breakRig(what string, err error) error {
	n.end(status.Broken.Errorf("%s: %w", what, err))
	return n.Err()
}

// recoverAs is deferred, and turns a panic into a broken rig, so that the run ends with its keys released.
func (n *Node) recoverAs(what string) {
	if cause := recover(); cause != nil {
		_ = n.breakRig(what, fmt.Errorf("a fault in Lootrig itself: %v\n%s", cause, debug.Stack()))
	}
}

// Err returns why the rig is broken, or nil.
func (n *Node) Err() error { return context.Cause(n.life) }

// Close releases all keys and buttons and stops watching.
func (n *Node) Close() error {
	err := n.Release()
	n.end(errClosed)
	n.workers.Wait()
	n.mu.Lock()
	defer n.mu.Unlock()
	n.Screen.prompts.stop()
	return err
}

// Release ends a test: it drops every handler and lets go of all keys and buttons.
func (n *Node) Release() error {
	var handlers []*Handler
	n.locked(func() { handlers, n.queue = slices.Clone(n.handlers), nil })
	n.Drop(handlers...)
	return n.ReleaseInput()
}

// ReleaseInput lets go of all keys and buttons.
func (n *Node) ReleaseInput() error { return errors.Join(n.Keyboard.release(), n.Mouse.release()) }

// TakeCounts returns the counts since the last call.
func (n *Node) TakeCounts() Counts {
	n.mu.Lock()
	defer n.mu.Unlock()
	counts := n.counts
	n.counts = Counts{}
	return counts
}

func (n *Node) lag() time.Duration { return n.devices.VideoLag() }

// begin starts every operation: it runs the waiting handlers, and refuses if
// the node lacks the device.
func (n *Node) begin(ctx context.Context, has bool, device string) error {
	if !has {
		return lacking(device)
	}
	return n.Yield(ctx)
}

func lacking(device string) error {
	return status.Wrong.Errorf("this needs a node with %s; give one with --node NAME=URL or in the lab file", device)
}

// locked runs change with the node's state locked.
func (n *Node) locked(change func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	change()
}
