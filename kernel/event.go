package kernel

import (
	"image"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/patterns"
)

// Observer is told what a node sees and does, from several goroutines. It must
// not block or call the node. It is never shown a secret.
type Observer interface {
	// Frame is valid only during the call.
	Frame(f *frame.Frame)
	Event(e Event)
}

// EventKind sorts events.
type EventKind string

// The kinds of event.
const (
	EventKey     EventKind = "key"
	EventType    EventKind = "type"
	EventMove    EventKind = "move"
	EventClick   EventKind = "click"
	EventDrag    EventKind = "drag"
	EventScroll  EventKind = "scroll"
	EventDropped EventKind = "dropped"
	EventMatch   EventKind = "match"
	EventHandler EventKind = "handler"
	EventHandled EventKind = "handled"
	EventSignal  EventKind = "signal"
	EventPower   EventKind = "power"
	EventMedia   EventKind = "media"
	EventConsole EventKind = "console"
	// EventLook says that the latest picture has answered a question, whatever the answer was.
	EventLook EventKind = "look"
	// EventReport is each report that was delivered, timed no later than its delivery.
	EventReport EventKind = "report"
	// EventSecret stands for the reports of a secret, up to where text gives way to Enter or Tab, or goes on after them.
	EventSecret EventKind = "secret"
)

// Event is one thing that happened on a node.
type Event struct {
	Time time.Time
	Kind EventKind
	Text string
	// Point is where the pointer acted.
	Point image.Point
	// Match and Pattern say what was found; Pattern is nil for text.
	Match   patterns.Match
	Pattern *patterns.Pattern
	Report  hid.Report
}

type nobody struct{}

func (nobody) Frame(*frame.Frame) {}
func (nobody) Event(Event)        {}

func (n *Node) report(e Event) {
	if e.Time.IsZero() {
		e.Time = time.Now()
	}
	n.options.Observer.Event(e)
}
