package kernel

import (
	"fmt"
	"slices"
	"time"
)

const (
	// stallLimit is how long a source may leave a request for a frame unanswered.
	stallLimit = 15 * time.Second
	// promptGap spaces the requests to a source whose answers fall just short.
	promptGap = 5 * time.Millisecond
)

// prompter gets frames out of a source that sends only changes. Silence could
// be a still screen or a dead link, so only a frame proves what is showing.
type prompter struct {
	screen *Screen
	// wanted are the moments, in order, that still need a frame captured after them.
	wanted []time.Time
	// asked is when the source was last asked; answered, that a frame came since.
	asked    time.Time
	answered bool
	alarm    *time.Timer
}

// need asks for a frame captured no earlier than at. The node is locked.
func (p *prompter) need(at time.Time) {
	if !at.After(p.screen.stamp().earliest()) {
		return
	}
	if i, has := slices.BinarySearchFunc(p.wanted, at, time.Time.Compare); !has {
		if p.wanted = slices.Insert(p.wanted, i, at); i == 0 {
			p.schedule()
		}
	}
}

func (p *prompter) arrived() {
	p.answered = true
	if len(p.wanted) > 0 {
		captured := p.screen.stamp().earliest()
		p.wanted = slices.DeleteFunc(p.wanted, func(at time.Time) bool { return !at.After(captured) })
		p.schedule()
	}
}

// due is when the source must next be asked, or given up on.
func (p *prompter) due() time.Time {
	switch next := p.wanted[0]; {
	case p.asked.Before(next):
		return next
	case p.answered:
		return p.asked.Add(promptGap)
	default:
		return p.asked.Add(stallLimit)
	}
}

func (p *prompter) schedule() {
	switch {
	case len(p.wanted) == 0:
		p.stop()
	case p.alarm == nil:
		p.alarm = time.AfterFunc(time.Until(p.due()), p.ring)
	default:
		p.alarm.Reset(time.Until(p.due()))
	}
}

func (p *prompter) ring() {
	n := p.screen.node
	ask := false
	n.locked(func() {
		if len(p.wanted) == 0 || n.Err() != nil {
			return
		}
		if !p.asked.Before(p.wanted[0]) && time.Since(later(p.wanted[0], n.stillUntil)) >= stallLimit {
			_ = n.breakRig("video", fmt.Errorf("no new frame for %v", stallLimit))
			return
		}
		if ask = !time.Now().Before(p.due()); ask {
			p.asked, p.answered = time.Now(), false
		}
		p.schedule()
	})
	if ask {
		n.devices.Video.Refresh()
	}
}

func (p *prompter) stop() {
	if p.alarm != nil {
		p.alarm.Stop()
	}
}
