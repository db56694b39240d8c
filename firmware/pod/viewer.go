package pod

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"sync/atomic"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/motion"
	"github.com/lootrig/lootrig/link/pod/wire"
	"github.com/lootrig/lootrig/patterns"
)

// viewer is a session's view of the video: its patterns, and what it has been told.
type viewer struct {
	pod  *pod
	conn *wire.Conn
	// lastEvent numbers the latest frame in which a match or the video mode changed.
	lastEvent atomic.Uint64
	pixels    pixelFlow
	outbox    outbox

	// These belong to the session's video worker.
	patterns  map[uint64]*patterns.Pattern
	unsettled bool
	snapshots frame.Mirror
	snapshot  uint64

	// These are guarded by the eye's lock.
	watches []*watch
	// opening is the ID of the Video message that the next frame answers.
	opening  *uint64
	number   uint64
	size     image.Point
	suspect  bool
	skipping bool
	motion   motion.Detector
	carets   motion.Carets
	// A frame is owed, changed or not, until one was captured at fresh or later.
	owed  bool
	fresh wire.Stamp
}

type watch struct {
	id      uint64
	pattern *patterns.Pattern
	told    []patterns.Match
	known   bool
}

func newViewer(p *pod, conn *wire.Conn) *viewer {
	return &viewer{pod: p, conn: conn, pixels: pixelFlow{conn: conn}, outbox: outbox{conn: conn}, patterns: map[uint64]*patterns.Pattern{}}
}

func (v *viewer) handle(m *wire.Message) {
	var err error
	switch {
	case m.Define != nil:
		v.patterns[m.ID] = new(patterns.Pattern)
		if err = v.patterns[m.ID].UnmarshalBinary(m.Define); err != nil {
			delete(v.patterns, m.ID)
			break
		}
		v.conn.Send(wire.Main, &wire.Message{ID: m.ID, Reply: &wire.Reply{}})
	case m.Forget != 0:
		delete(v.patterns, m.Forget)
	case m.Watch != nil:
		err = v.watch(m.Watch)
	case m.Unwatch != 0:
		v.unwatch(func(w *watch) bool { return w.id == m.Unwatch })
	case m.Video != nil:
		v.setVideo(m.ID, *m.Video)
	case m.Refresh != nil:
		v.refresh(*m.Refresh)
	case m.Snapshot != nil:
		v.takeSnapshot(m.ID, *m.Snapshot)
	case m.ID != 0:
		v.conn.Send(wire.Main, &wire.Message{ID: m.ID, Reply: wire.ReplyOf(errors.New("the request is newer than this pod's firmware"))})
	}
	if err != nil {
		v.conn.Finish(&wire.Message{Fatal: "the pod cannot search for a pattern: " + err.Error()})
	}
}

func (v *viewer) watch(asked *wire.Watch) error {
	e := v.pod.eye
	e.mu.Lock()
	defer e.mu.Unlock()
	pattern := v.patterns[asked.Pattern]
	if pattern == nil || slices.ContainsFunc(v.watches, func(w *watch) bool { return w.pattern == pattern }) {
		return fmt.Errorf("pattern %d is not defined, or is watched already", asked.Pattern)
	}
	e.watcher.Watch(pattern)
	v.watches, v.unsettled = append(v.watches, &watch{id: asked.ID, pattern: pattern}), true
	return nil
}

func (v *viewer) unwatch(chosen func(*watch) bool) {
	e := v.pod.eye
	e.mu.Lock()
	defer e.mu.Unlock()
	v.watches = slices.DeleteFunc(v.watches, func(w *watch) bool {
		if chosen(w) {
			e.watcher.Unwatch(w.pattern)
		}
		return chosen(w)
	})
}

func (v *viewer) setVideo(id uint64, video wire.Video) {
	e := v.pod.eye
	e.mu.Lock()
	defer e.mu.Unlock()
	e.viewer = nil
	if video.Frames {
		e.viewer, v.opening, v.unsettled = v, &id, true
		v.motion = motion.Detector{}
		v.pixels.start(video.Pixels)
		for _, w := range v.watches {
			w.known = false
		}
	}
}

func (v *viewer) close() {
	v.setVideo(0, wire.Video{})
	v.unwatch(func(*watch) bool { return true })
}

// settle searches the current frame for the patterns that were just added.
func (v *viewer) settle() {
	if !v.unsettled {
		return
	}
	v.unsettled = false
	e := v.pod.eye
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.current != nil && e.viewer == v {
		same := e.again()
		e.watcher.Update(same)
		v.publish(same)
	}
}

func (v *viewer) refresh(after wire.Stamp) {
	if v.pod.devices.Video == nil {
		return
	}
	time.AfterFunc(min(after-v.pod.now(), wire.Silence), func() {
		v.pod.eye.mu.Lock()
		v.owed, v.fresh = true, max(v.fresh, after)
		v.pod.eye.mu.Unlock()
		if v.conn.Context().Err() == nil {
			v.pod.devices.Video.Refresh()
		}
	})
}

// publish tells the host of a frame that the watcher has seen, if there is anything to tell.
func (v *viewer) publish(f *frame.Frame) {
	sent := v.describe(f)
	results, moved := v.results()
	newMode, opening := sent.Size() != v.size, v.opening
	differs, changed := f.Changed, v.realChanges(f)
	if opening != nil || newMode {
		differs = []image.Rectangle{f.Bounds()}
		changed = differs
	}
	// The host adds up skipped frames until it hears of one that skipped none.
	event := len(results) > 0 || newMode || opening != nil || f.Suspect != v.suspect || f.Skipped > 0 || v.skipping
	needed := event || len(changed) > 0 || v.owed
	v.suspect, v.skipping = f.Suspect, f.Skipped > 0
	if !needed && len(differs) == 0 {
		return
	}
	if sent.Pixels = v.pixels.send(f.Picture, differs); !needed && sent.Pixels == 0 {
		return
	}
	v.number++
	if moved || newMode && opening == nil {
		v.lastEvent.Store(v.number)
	}
	v.size, v.opening, v.owed = sent.Size(), nil, v.owed && sent.Captured < v.fresh
	sent.Number, sent.Results = v.number, results
	message := &wire.Message{Frame: sent}
	if opening != nil {
		message.ID = *opening
	}
	v.outbox.send(message, changed, !event && sent.Pixels == 0)
}

// realChanges leaves out noise and blinking carets, which a host cannot tell without pixels.
func (v *viewer) realChanges(f *frame.Frame) (areas []image.Rectangle) {
	for _, spot := range v.motion.Update(f) {
		if !v.carets.Blink(spot) {
			areas = append(areas, spot.Rect)
		}
	}
	return areas
}

func (v *viewer) describe(f *frame.Frame) *wire.Frame {
	sent := &wire.Frame{Captured: f.Captured.Sub(v.pod.began), Doubt: f.Doubt, Suspect: f.Suspect, Skipped: uint32(f.Skipped)}
	if f.Signal {
		sent.Width, sent.Height = uint16(f.Size.X), uint16(f.Size.Y)
	}
	return sent
}

// results lists what the host does not know yet. moved says that some of it
// overturns what the host was told before.
func (v *viewer) results() (results []wire.Result, moved bool) {
	// Noise changes the score of a match that stays where it is.
	same := func(a, b patterns.Match) bool {
		a.Score = b.Score
		return a == b
	}
	for _, w := range v.watches {
		places, known := v.pod.eye.watcher.Matches(w.pattern)
		if !known || w.known && slices.EqualFunc(places, w.told, same) {
			continue
		}
		moved = moved || w.known
		w.told, w.known = append(w.told[:0], places...), true
		result := wire.Result{Watch: w.id}
		for _, place := range places {
			result.Places = append(result.Places, wire.PlaceOf(place))
		}
		results = append(results, result)
	}
	return results, moved
}
