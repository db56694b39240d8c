package kernel

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hid/steer"
	"github.com/lootrig/lootrig/scene"
)

// Mouse plays a node's pointer. Each operation waits up to timeout for its aim,
// and returns when its last press was delivered.
type Mouse struct {
	node *Node
	// position is where the pointer was last sent, and aimed where the script
	// last sent it. sure is false once the machine may have moved it.
	position, aimed image.Point
	placed, sure    bool
	buttons         hid.Buttons
	// kind is the sort of pointer that the machine last took.
	kind hid.Kind
	// drawn means that the pointer has been seen in the video.
	drawn bool
	// busy keeps the kernel's own moves out of an operation.
	busy bool
	// hovering is set from a Move until the next mouse operation, and fromHover during that one.
	hovering, fromHover bool
	// pointer is for a machine that takes only relative movement.
	pointer steer.Pointer
	// clicked is the last click, which the next press must not make a double one.
	clicked struct {
		buttons hid.Buttons
		point   image.Point
		time    time.Time
	}
	// dropped is when the last drag ended.
	dropped time.Time
}

// dropTime is how long a toolkit gets to finish a drop. GTK swallows any press until it has.
const dropTime = 500 * time.Millisecond

// Two presses this close may count as a double click. Windows and macOS allow 500 ms, and Qt 5 pixels, doubled on a dense screen.
const (
	doubleClickTime  = 550 * time.Millisecond
	doubleClickReach = 12
)

// Position is where the script last put the pointer.
func (m *Mouse) Position() image.Point { return m.aimed }

// Move puts the pointer on aim.
func (m *Mouse) Move(ctx context.Context, aim Aim, timeout time.Duration) (Instant, error) {
	return m.operate(ctx, EventMove, "move to", aim, 0, timeout, func(g *gesture) {
		g.addPress(m.report(0), m.pace().Gap)
	})
}

// Click presses and releases buttons on aim, times times.
func (m *Mouse) Click(ctx context.Context, aim Aim, buttons hid.Buttons, times int, timeout time.Duration) (Instant, error) {
	// Slow pacing must still fit the shortest double-click time in use, 250 ms.
	const longestHalfClick = 60 * time.Millisecond
	verb, pace := "click", m.pace()
	// GTK 4 can lose a click whose press and release reach it together, as they do on a busy machine. A finger stays down for about this long.
	const fingerHold, keysInClick = 100 * time.Millisecond, 5
	pace.Hold = max(pace.Hold, min(keysInClick*pace.Hold, fingerHold))
	if buttons == hid.RightButton {
		verb = "right-click"
	}
	if times > 1 {
		verb, pace = map[int]string{2: "double-click", 3: "triple-click"}[times], hid.Pace{Hold: min(pace.Hold, longestHalfClick), Gap: min(pace.Gap, longestHalfClick)}
	}
	return m.operate(ctx, EventClick, verb, aim, buttons, timeout, func(g *gesture) {
		for range times {
			g.addPress(m.report(buttons), pace.Hold)
			g.add(m.report(0), pace.Gap)
		}
	})
}

// Scroll turns the wheel over aim; positive notches scroll up.
func (m *Mouse) Scroll(ctx context.Context, aim Aim, notches int, timeout time.Duration) (Instant, error) {
	const most = 1000
	if notches < -most || notches > most {
		return Instant{}, wrong("one Scroll turns at most %d notches, not %d", most, notches)
	}
	return m.operate(ctx, EventScroll, fmt.Sprintf("scroll %d at", notches), aim, 0, timeout, func(g *gesture) {
		notch := m.report(0)
		g.addPress(notch, 0)
		notch.Wheel = int8(min(max(notches, -1), 1))
		for range max(notches, -notches) {
			g.addPress(notch, m.pace().Gap)
		}
	})
}

// Drag holds the left button from one aim to another.
func (m *Mouse) Drag(ctx context.Context, from, to Aim, timeout time.Duration) (Instant, error) {
	// Toolkits start a drag only after some movement with the button down.
	// Qt then needs some moves to find what is under the pointer, and drops on nothing if the button comes up at once.
	const waypoints, shortestStep = 8, 80 * time.Millisecond
	n, text := m.node, fmt.Sprintf("drag %v to %v", from, to)
	if ok, err := m.begin(ctx, text); !ok {
		return now(), err
	}
	end, endArea, err := to.locate(ctx, n, timeout)
	if err != nil {
		return Instant{}, err
	}
	start, err := m.goTo(ctx, from, hid.LeftButton, timeout)
	if err != nil {
		return Instant{}, err
	}
	defer m.occupy()()
	var g gesture
	g.add(m.report(hid.LeftButton), m.pace().Hold)
	if m.kind == hid.RelativePointer {
		if _, err := n.play(g); err != nil {
			return Instant{}, err
		}
		n.locked(func() { m.buttons = hid.LeftButton })
		if err := m.steer(ctx, end, endArea); err != nil {
			return Instant{}, errors.Join(err, m.release())
		}
		g = gesture{}
		n.locked(func() { m.buttons = 0 })
	} else {
		for i := 1; i <= waypoints; i++ {
			g.add(m.absolute(start.Add(end.Sub(start).Mul(i).Div(waypoints)), hid.LeftButton), max(m.pace().Gap, shortestStep))
		}
	}
	m.arrive(end, true)
	g.addPress(m.report(0), m.pace().Gap)
	at, err := n.play(g)
	m.dropped = at.Time
	return n.ended(at, err, Event{Kind: EventDrag, Text: text, Point: end})
}

func (m *Mouse) begin(ctx context.Context, text string) (bool, error) {
	if m.node.devices.Input != nil && m.node.devices.Video == nil {
		return false, lacking("video")
	}
	return m.node.beginInput(ctx, text)
}

func (m *Mouse) operate(ctx context.Context, kind EventKind, verb string, aim Aim, buttons hid.Buttons, timeout time.Duration, act func(*gesture)) (Instant, error) {
	text := fmt.Sprintf("%s %v", verb, aim)
	if ok, err := m.begin(ctx, text); !ok {
		return now(), err
	}
	started := time.Now()
	m.hovering, m.fromHover = false, m.hovering
	defer func() { m.hovering, m.fromHover = kind == EventMove, false }()
	point, err := m.goTo(ctx, aim, buttons, timeout)
	if err != nil {
		return Instant{}, err
	}
	at := Instant{Time: m.node.lastInput}
	if kind != EventMove || at.Time.Before(started) {
		var g gesture
		act(&g)
		at, err = m.node.play(g)
	}
	if buttons != 0 {
		m.clicked.buttons, m.clicked.point, m.clicked.time = buttons, point, at.Time
	}
	return m.node.ended(at, err, Event{Kind: kind, Text: text, Point: point})
}

// goTo finds aim and puts the pointer on it, once a press of buttons there would be a press of its own.
func (m *Mouse) goTo(ctx context.Context, aim Aim, buttons hid.Buttons, timeout time.Duration) (image.Point, error) {
	for {
		point, area, err := aim.locate(ctx, m.node, timeout)
		if err != nil {
			return point, err
		}
		near := image.Rectangle{m.clicked.point, m.clicked.point}.Inset(-doubleClickReach)
		early := dropTime - time.Since(m.dropped)
		if buttons&m.clicked.buttons != 0 && point.In(near) {
			early = max(early, doubleClickTime-time.Since(m.clicked.time))
		}
		if buttons == 0 || early <= 0 {
			return point, m.place(ctx, point, area, true)
		}
		// The screen may change meanwhile, so the aim is found again.
		if _, err := m.node.await(ctx, fixedClock(early), never); err != nil {
			return point, err
		}
	}
}

// stepAside moves the pointer for the kernel's own sake.
func (m *Mouse) stepAside(ctx context.Context, to image.Point) error {
	err := m.place(ctx, to, image.Rectangle{}, false)
	if err == nil {
		m.node.report(Event{Kind: EventMove, Text: "move off a pattern", Point: to})
	}
	return err
}

// place moves to a point, by relative steps if the machine takes no absolute pointer.
func (m *Mouse) place(ctx context.Context, to image.Point, area image.Rectangle, scripted bool) error {
	defer m.occupy()()
	var sure bool
	m.node.locked(func() { sure = m.sure })
	var err error
	if !sure || m.kind == hid.AbsolutePointer {
		m.kind, err = m.jump(ctx, to, scripted, !sure)
	}
	if err == nil && m.kind == hid.RelativePointer {
		err = m.steer(ctx, to, area)
	}
	if err == nil {
		m.arrive(to, scripted)
	}
	return err
}

// jump makes an absolute move, and returns the kind of pointer that the machine
// follows. A device cannot tell that firmware ignores absolute reports, so the
// first move on each new picture is watched.
func (m *Mouse) jump(ctx context.Context, to image.Point, scripted, watched bool) (hid.Kind, error) {
	s, near := m.node.Screen, scene.PointerShape.Add(to)
	followed := false
	if watched {
		m.node.locked(func() { m.drawn = false })
		defer s.listen(func(spot change) {
			followed = followed || spot.moves(near)
			m.drawn = m.drawn || spot.Sharp > 0 && spot.Rect.Overlaps(near) && spot.Rect.In(near.Inset(-frame.Tile)) && !spot.blink
		})()
	}
	g := gesture{implicit: !scripted}
	g.add(m.absolute(to, 0), m.pace().Gap)
	if _, err := m.node.play(g); errors.Is(err, hid.ErrUnsupported) {
		return hid.RelativePointer, nil
	} else if err != nil || !watched {
		return hid.AbsolutePointer, err
	}
	seen := false
	if err := s.catchUp(ctx, nil, func() bool { seen = followed; return seen }); err != nil || seen {
		return hid.AbsolutePointer, err
	}
	// A machine may draw no pointer; only one that is seen somewhere else proves the move lost.
	tip, found, err := m.relative(ctx).Sight()
	if found && !tip.In(near.Inset(-8)) {
		return hid.RelativePointer, nil
	}
	if errors.Is(err, hid.ErrUnsupported) {
		err = nil
	}
	return hid.AbsolutePointer, err
}

func (m *Mouse) arrive(at image.Point, scripted bool) {
	m.node.locked(func() {
		m.position, m.placed, m.sure = at, true, true
		if scripted {
			m.aimed, m.node.Screen.revealed.pattern, m.node.Screen.steppedAside = at, image.Rectangle{}, false
			m.node.changed()
		}
	})
}

// occupy keeps handlers and the kernel's own moves out until done is called.
func (m *Mouse) occupy() (done func()) {
	was := m.busy
	m.node.locked(func() { m.busy = true })
	return func() { m.node.locked(func() { m.busy = was }) }
}

// report is the pointer staying where it is, with buttons down.
func (m *Mouse) report(buttons hid.Buttons) hid.Report {
	if m.kind == hid.RelativePointer {
		return hid.Report{Kind: hid.RelativePointer, Buttons: buttons}
	}
	return m.absolute(m.position, buttons)
}

func (m *Mouse) absolute(at image.Point, buttons hid.Buttons) hid.Report {
	var size image.Point
	m.node.locked(func() { size = m.node.Screen.lastSize })
	return hid.Report{Kind: hid.AbsolutePointer, Buttons: buttons, X: hid.ToAbsolute(at.X, size.X), Y: hid.ToAbsolute(at.Y, size.Y)}
}

func (m *Mouse) pace() hid.Pace { return m.node.Keyboard.pace }

func (m *Mouse) release() error {
	if m.buttons == 0 {
		return nil
	}
	m.node.locked(func() { m.buttons = 0 })
	return m.node.letGo(m.report(0))
}
