package record

import (
	"image"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/mask"
	"github.com/lootrig/lootrig/scene/shapes"
)

// masked is what may show a secret from one moment on.
type masked struct {
	since time.Time
	areas []image.Rectangle
}

// followEchoes plays the film to the mask that a run would have, telling it when each secret was typed.
func (s *session) followEchoes(gestures []*gesture) {
	type run struct{ start, end time.Time }
	var runs []run
	for i, g := range gestures {
		if g.secret {
			runs = append(runs, run{g.start.Add(-time.Nanosecond), s.echoEnd(g, gestures[i+1:])})
		}
	}
	if runs == nil {
		return
	}
	echoes, typing := mask.New(nil), false
	pictureAt := func(at time.Time) *frame.Frame {
		if picture := s.film.picture(at); picture != nil {
			return frame.Of(picture, at)
		}
		return nil
	}
	var areas []image.Rectangle
	for f := range s.film.replay(runs[0].start) {
		for len(runs) > 0 && f.Captured.After(runs[0].start) {
			if !typing {
				echoes.Begin(pictureAt(runs[0].start))
			}
			typing = !f.Captured.After(runs[0].end)
			if typing {
				break
			}
			echoes.EndRun(pictureAt(runs[0].end), true)
			echoes.End()
			runs = runs[1:]
		}
		echoes.Cover(f)
		if now := echoes.Areas(); !slices.Equal(now, areas) {
			areas, s.masked = now, append(s.masked, masked{f.Captured, now})
		}
	}
	s.views = nil
	clear(s.read)
}

// echoEnd is when a run's last character has shown. A person does not wait for that, so
// it is also before whatever the next gesture changes outside the run's own row.
func (s *session) echoEnd(g *gesture, later []*gesture) time.Time {
	end := g.end.Add(s.reaction())
	if len(later) == 0 {
		return end
	}
	row, _ := s.echo(g, end)
	for _, c := range s.film.between(later[0].start, end) {
		if c.Min.Y < row.Min.Y || c.Max.Y > row.Max.Y {
			return c.at.Add(-time.Nanosecond)
		}
	}
	return end
}

// givesAway reports whether some text of a screen has a secret in it, or much of one.
func (s *session) givesAway(shown string) bool {
	const telling = 4 // characters in a row
	shown = strings.ToLower(shown)
	return slices.ContainsFunc(s.gestures, func(g *gesture) bool {
		if !g.secret {
			return false
		}
		secret := []rune(strings.ToLower(string(g.text)))
		if len(secret) < telling {
			return slices.Contains(strings.FieldsFunc(shown, func(r rune) bool { return !isAlphanumeric(r) }), string(secret)) || shown == string(secret)
		}
		length := max(telling, (len(secret)+1)/2)
		for i := 0; i+length <= len(secret); i++ {
			if strings.Contains(shown, string(secret[i:i+length])) {
				return true
			}
		}
		return false
	})
}

// hideSecrets masks each secret's echo, and takes away the lines that touch one.
func (s *session) hideSecrets(screen *cut.Screen, at time.Time) {
	i := latest(len(s.masked), at, func(i int) time.Time { return s.masked[i].since })
	if i < 0 {
		return
	}
	hidden := s.masked[i].areas
	screen.Masks = append(screen.Masks, hidden...)
	screen.Lines = slices.DeleteFunc(screen.Lines, func(l shapes.Line) bool { return slices.ContainsFunc(hidden, l.Rect.Overlaps) })
}
