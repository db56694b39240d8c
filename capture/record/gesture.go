package record

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/hid"
)

type kind int

const (
	typing kind = iota
	pressing
	clicking
	dragging
	scrolling
	checking
	markingSecret
)

// gesture is one thing that the person did.
type gesture struct {
	kind       kind
	start, end time.Time
	// count is the presses, clicks or notches; the last is negative downwards.
	count int

	text []rune
	// keyed are the moments of each key of the text, those taken back included.
	keyed          []time.Time
	marked, secret bool

	chord hid.Chord
	// held is set for a key that stayed down for long enough to repeat.
	held bool

	buttons  hid.Buttons
	from, to image.Point
}

const (
	doubleClickTime = 450 * time.Millisecond
	repeatDelay     = 660 * time.Millisecond
	// A hand moves this far, in pixels, without meaning to.
	tremor = 5
)

func (g *gesture) key() hid.Key {
	if g.kind != pressing || len(g.chord.Keys) == 0 {
		return 0
	}
	return g.chord.Keys[0]
}

// is reports whether the gesture is one plain press of a key.
func (g *gesture) is(key hid.Key) bool {
	return g.key() == key && g.chord.Modifiers == 0 && g.count == 1 && !g.held
}

// parser turns reports into gestures, one for each key, click and notch.
type parser struct {
	*session
	decoder  *hid.Decoder
	gestures []*gesture
	keys     hid.Report
	// down has the gesture of each key that is held, and pressed that of the buttons.
	down    map[hid.Key]*gesture
	pressed *gesture
	// lone is the modifiers that have been down with nothing else.
	lone hid.Modifiers
}

func (s *session) parse(touches []touch) []*gesture {
	p := parser{session: s, decoder: hid.NewDecoder(s.Layout), down: map[hid.Key]*gesture{}}
	for _, t := range touches {
		if t.Kind == hid.Keyboard {
			p.keyboard(t)
		} else {
			p.pointer(t)
		}
	}
	return p.gestures
}

func (p *parser) add(g gesture, at time.Time) *gesture {
	g.start, g.end, p.lone = at, at, 0
	p.gestures = append(p.gestures, &g)
	return &g
}

func (p *parser) keyboard(t touch) {
	p.inputs = append(p.inputs, t.at)
	for _, event := range hid.KeyEvents(p.keys, t.Report) {
		if g := p.down[event.Key]; g != nil && !event.Down {
			if g.held = t.at.Sub(g.start) > repeatDelay && g == p.gestures[len(p.gestures)-1]; g.held {
				g.end = t.at
			}
			delete(p.down, event.Key)
		}
	}
	switch {
	case !p.keys.Holds():
		p.lone = t.Modifiers
	case !t.Holds() && p.lone&(hid.LeftMeta|hid.RightMeta) != 0:
		p.add(gesture{kind: pressing, count: 1, chord: hid.Chord{Modifiers: p.lone}}, t.at)
	}
	p.keys = t.Report
	for _, press := range p.decoder.Feed(t.Report) {
		switch own := isOwnChord(press.Key, press.Modifiers); {
		case own && press.Key == secretKey:
			p.add(gesture{kind: markingSecret}, t.at)
		case own:
			at := p.trail.at(t.at)
			p.add(gesture{kind: checking, from: at, to: at}, t.at)
		case press.Key == hid.KeyCapsLock || press.Key == hid.KeyNumLock: // the text has their effect
		case press.Dead || press.Text != "" && press.Text != "\n" && press.Text != "\t":
			p.add(gesture{kind: typing, text: []rune(press.Text), keyed: []time.Time{t.at}}, t.at)
		default:
			p.down[press.Key] = p.add(gesture{kind: pressing, count: 1, chord: hid.Chord{Modifiers: press.Modifiers, Keys: []hid.Key{press.Key}}}, t.at)
		}
	}
}

func (p *parser) pointer(t touch) {
	if (t.Buttons != 0) == (p.pressed != nil) && t.Wheel == 0 {
		return
	}
	p.inputs = append(p.inputs, t.at)
	at := p.trail.at(t.at)
	begun := gesture{chord: hid.Chord{Modifiers: p.keys.Modifiers}, from: at, to: at}
	switch g := p.pressed; {
	case t.Wheel != 0:
		begun.kind, begun.count = scrolling, int(t.Wheel)
		p.add(begun, t.at)
	case g == nil:
		begun.kind, begun.count, begun.buttons = clicking, 1, t.Buttons
		p.pressed = p.add(begun, t.at)
	default:
		if g.end, p.pressed = t.at, nil; apart(at, g.from) && g.buttons == hid.LeftButton {
			g.kind, g.to = dragging, at
		}
	}
}

func apart(a, b image.Point) bool {
	return !a.In(image.Rect(-tremor, -tremor, tremor+1, tremor+1).Add(b))
}

// merge joins each gesture to the one before it, where join says so.
func merge(gestures []*gesture, join func(last, next *gesture) bool) (merged []*gesture) {
	for _, g := range gestures {
		if len(merged) > 0 && join(merged[len(merged)-1], g) {
			merged[len(merged)-1].end = g.end
		} else {
			merged = append(merged, g)
		}
	}
	return merged
}

// walkingKeys are those whose presses in a row are one step, with one result.
var walkingKeys = []hid.Key{hid.KeyUp, hid.KeyDown, hid.KeyLeft, hid.KeyRight, hid.KeyTab, hid.KeyBackspace, hid.KeySpace}

// isBootKey reports whether people hammer a key to catch firmware.
func isBootKey(key hid.Key) bool {
	return key >= hid.KeyF1 && key <= hid.KeyF12 || key == hid.KeyDelete || key == hid.KeyEsc
}

// repeats joins double and triple clicks, turns of the wheel and presses of one key.
func (s *session) repeats(last, next *gesture) bool {
	gap := next.start.Sub(last.end)
	same := last.kind == next.kind && last.chord.String() == next.chord.String() && !last.held && !next.held
	switch {
	case !same || apart(last.from, next.from):
		return false
	case last.kind == clicking:
		const triple = 3
		same = last.count < triple && last.buttons == hid.LeftButton && next.buttons == hid.LeftButton && next.start.Sub(last.start) < time.Duration(last.count)*doubleClickTime && gap < doubleClickTime
	case last.kind == scrolling:
		same = gap < time.Second && last.count > 0 == (next.count > 0)
	case last.kind == pressing && isBootKey(last.key()):
		same = gap < 600*time.Millisecond
	default:
		same = slices.Contains(walkingKeys, last.key()) && !s.waitedBetween(last, next, 4*screenful)
	}
	if same {
		last.count += next.count
	}
	return same
}
