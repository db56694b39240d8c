package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/capture/record"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/trace"
)

// The most tokens, as estimated, of a look and of the news after a step.
const (
	lookTokens = 1700
	newsTokens = 1000
)

type lookInput struct {
	Picture bool   `json:"picture,omitempty" jsonschema:"also give the screen as a picture"`
	Find    string `json:"find,omitempty" jsonschema:"list only what contains this, in any case"`
	From    int    `json:"from,omitempty" jsonschema:"skip so many things, to go on with a list that was cut short"`
}

// observe reads the screen, with its secrets blanked. Without a signal it gives no picture and no error.
func (s *server) observe(ctx context.Context) (*frame.Frame, error) {
	if signal, err := s.Node().Screen.HasSignal(ctx); !signal || err != nil {
		s.seen = nil
		return nil, err
	}
	picture, err := s.Node().Screen.Shot(ctx)
	if err == nil {
		s.seen = s.outline(ctx, picture.Picture)
	}
	return picture, err
}

// outline reads a picture unless it is one of the last few, as it is when a menu has closed or a caret has blinked back.
func (s *server) outline(ctx context.Context, picture *image.YCbCr) (read *record.Outline) {
	const remembered = 3
	if i := slices.IndexFunc(s.recent, func(o *record.Outline) bool { return o.Shows(picture) }); i >= 0 {
		read = s.recent[i]
		s.recent = slices.Delete(s.recent, i, i+1)
	} else {
		read = record.ReadOutline(ctx, s.seen, picture)
	}
	s.recent = slices.Insert(s.recent[:min(len(s.recent), remembered-1)], 0, read)
	return read
}

const noSignal = "The machine shows no picture.\n"

func (s *server) look(ctx context.Context, in lookInput, a *answer) error {
	if in.From < 0 {
		return errors.New("from must not be below 0")
	}
	if err := s.ready(); err != nil {
		return err
	}
	picture, err := s.observe(ctx)
	if err != nil {
		return err
	}
	if picture == nil {
		a.WriteString(noSignal)
		return nil
	}
	fmt.Fprintf(a, "%s, %dx%d\n", s.Node().Name, picture.Size.X, picture.Size.Y)
	things := slices.DeleteFunc(slices.Clone(s.seen.Things), func(t *record.Thing) bool {
		return !strings.Contains(strings.ToLower(t.Text+"\n"+t.Value), strings.ToLower(in.Find))
	})
	things = things[min(in.From, len(things)):]
	if listed := s.list(a, things, lookTokens); listed < len(things) {
		fmt.Fprintf(a, "%d more: look with from %d, or with find.\n", len(things)-listed, in.From+listed)
	} else if listed == 0 {
		a.WriteString("No such text was read. The picture may show more.\n")
	}
	if !in.Picture {
		return nil
	}
	var encoded bytes.Buffer
	err = trace.EncodePNG(&encoded, frame.ToRGBA(picture.Picture, picture.Bounds()))
	a.picture = encoded.Bytes()
	return err
}

// list writes as many things as fit, each under its window, and returns their number.
func (s *server) list(a *answer, things []*record.Thing, room int) int {
	var under *record.Thing
	for i, t := range things {
		var text string
		switch {
		case t.Role == record.WindowRole:
			under = t
		case t.Window == nil:
			under = nil
		case t.Window != under:
			under, text = t.Window, s.describe(t.Window)+"\n "
		default:
			text = " "
		}
		text += s.describe(t) + "\n"
		if room -= tokens(text); room < 0 && i > 0 {
			return i
		}
		a.WriteString(text)
	}
	return len(things)
}

// tokens is a little more than what common tokenizers make of some text: one for each run of signs, and for every few letters or digits.
func tokens(text string) (count int) {
	kind, run := ' ', 0
	for _, r := range text {
		next, each := '.', 3
		switch {
		case r >= 'a' && r <= 'z':
			next, each = 'a', 6
		case r >= 'A' && r <= 'Z':
			next, each, kind = 'a', 1, ' '
		case r >= '0' && r <= '9':
			next = '0'
		case r > 127:
			each = 1
		}
		if next != kind {
			kind, run = next, 0
		}
		if run%each == 0 {
			count++
		}
		run++
	}
	return count
}

// describe gives a thing's locator, and all that this does not say.
func (s *server) describe(t *record.Thing) string {
	const longest = 300
	locator, quoted := s.seen.Locator(t), format.Quote(clip.To(t.Text, longest))
	var facts []string
	say := func(fact string, holds bool) {
		if holds {
			facts = append(facts, fact)
		}
	}
	doubt := ""
	if t.Unsure {
		doubt = "?"
	}
	say(string(t.Role), t.Role != record.TextRole && (locator == "" || strings.HasPrefix(locator, "Text(")))
	say("in "+quoted+doubt, locator != "" && !t.IsWhole())
	say("holds "+format.Quote(clip.To(t.Value, longest))+doubt, t.Value != "")
	say(string(t.State), t.State != "" && (t.Role != gadgets.Tab || t.State == gadgets.On))
	say("disabled", t.Disabled)
	say("highlighted", t.Highlighted)
	if locator == "" {
		locator = quoted + doubt
	}
	if facts == nil {
		return locator
	}
	return locator + " // " + strings.Join(facts, ", ")
}

// tellNews says how the screen differs from an earlier one, and reports whether it does.
func (s *server) tellNews(a *answer, before *record.Outline) bool {
	const mostGone, longest = 8, 40
	if s.seen == nil {
		a.WriteString(noSignal)
		return before != nil
	}
	came, went := before.Lacks(s.seen), s.seen.Lacks(before)
	if before == nil {
		came = s.seen.Things
	}
	var gone []string
	for _, t := range went {
		changed := slices.ContainsFunc(came, func(other *record.Thing) bool { return other.Text == t.Text })
		if !changed && !slices.Contains(went, t.Window) {
			gone = append(gone, format.Quote(clip.To(t.Text, longest)))
		}
	}
	if len(gone) > mostGone {
		gone = append(gone[:mostGone], fmt.Sprintf("and %d more", len(gone)-mostGone))
	}
	if gone != nil {
		fmt.Fprintf(a, "Gone: %s\n", strings.Join(gone, ", "))
	}
	if len(came) > 0 {
		a.WriteString("New or changed:\n")
	}
	if listed := s.list(a, came, newsTokens); listed < len(came) {
		fmt.Fprintf(a, "%d more: look for them.\n", len(came)-listed)
	}
	if len(came)+len(went) == 0 {
		a.WriteString("No text or gadget has changed.\n")
	}
	return len(came)+len(went) > 0
}
