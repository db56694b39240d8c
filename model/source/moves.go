package source

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/view"
	"github.com/lootrig/lootrig/trace"
)

// screens reads what was in front on a node, at times that follow each other.
type screens struct {
	film  *trace.Film
	scene *scene.Scene
	view  *view.View
}

func (s *screens) at(when time.Duration, clicked image.Rectangle) (_ *view.View, err error) {
	picture := s.film.At(when)
	if picture == nil || !picture.Signal {
		s.view = &view.View{}
		return s.view, s.film.Err()
	}
	s.scene = scene.OfCopy(picture.Picture, s.scene)
	s.view, err = view.Read(context.Background(), s.scene, s.view, clicked)
	return s.view, err
}

// place is a state of a recording: one that is known by its view, or else by a pattern that was waited for.
type place struct {
	*view.State
	waited string
}

func titled(title string) string {
	return "Text(" + format.Quote(title) + ").Title().Best().OrGreyed()"
}

func (p place) addTo(m *model.Model, names model.Names, all view.States) *model.State {
	if p.State == nil {
		otherwise := map[bool]string{true: "start", false: "end"}[m.Start == nil]
		state := m.AddState(names.Distinct(gist(p.waited, otherwise), " "))
		state.Shows = p.waited
		return state
	}
	state := m.AddState(names.Distinct(p.Name, " "))
	state.Window = all.FirstVariant(all.Window(p.State)).Name
	if words, isTitle := all.Telltale(p.State); isTitle {
		state.Shows = titled(words)
	} else if words != "" {
		state.Shows = "Text(" + format.Quote(words) + ").OrGreyed()"
	}
	return state
}

// move is what a node was made to do, until something else was in front.
type move struct {
	// do has the inputs with the waits among them.
	do     []string
	inputs []input
	to     place
	expect string
	class  model.Class
}

// input is a step that sent some, with the caption of the gadget that it clicked, if any.
type input struct{ text, gadget string }

// event names a move by its last input.
func (m move) event() string {
	last := m.inputs[len(m.inputs)-1]
	call, _, _ := strings.Cut(last.text, "(")
	return cmp.Or(last.gadget, gist(strings.Join(m.do, " "), call))
}

var (
	// aimedStep waits for its own target.
	aimedStep  = regexp.MustCompile(`^Mouse\.\w+\((Text|Pattern)`)
	textTarget = regexp.MustCompile(`^Text\((` + stringLiteral + `)\)`)
	pointStep  = regexp.MustCompile(`^(Mouse\.\w*Click\w*)\((Point\(\d+, \d+\)|\d+, \d+)\)$`)
	// asideStep is what the class library does after a click, by numbers that hold only while the window stays where it was.
	asideStep = regexp.MustCompile(`^(Mouse\.Move\(\d+, \d+\)$|Screen\.WaitStill\(Region)`)
)

// cutter cuts a session into moves.
type cutter struct {
	screens *screens
	seen    *view.States
	start   place
	at      place
	moves   []move
	next    move
	// waits are the steps since the last input, clicked is the place of the control that was last clicked, and named is set if that click is by its caption now.
	waits   []string
	clicked image.Rectangle
	named   bool
}

// moves cuts a session wherever it has waited, and something else was then in front.
func (s session) moves(screens *screens, seen *view.States) (start place, _ []move, _ error) {
	c := cutter{screens: screens, seen: seen}
	for _, step := range s.steps {
		step.text = lasting(step.text)
		switch {
		case strings.Contains(quoted.ReplaceAllString(step.text, ""), "(the menu"), c.named && asideStep.MatchString(step.text):
		case inputStep.MatchString(step.text):
			if err := c.input(step); err != nil {
				return place{}, nil, err
			}
		case settingStep.MatchString(step.text):
			c.waits = append(c.waits, step.text)
		}
	}
	err := c.look(s.end, true)
	return c.start, c.moves, err
}

func (c *cutter) input(step step) error {
	aim := c.aim(step.text)
	waited := slices.ContainsFunc(c.waits, func(wait string) bool { return strings.HasPrefix(wait, "Screen.") || strings.HasPrefix(wait, "Time.") })
	if waited || c.screens.view == nil || step.click != nil || aimedStep.MatchString(step.text) {
		if err := c.look(step.at, false); err != nil {
			return err
		}
	}
	in := input{text: step.text}
	c.named, c.clicked = false, image.Rectangle{}
	if step.click != nil {
		c.clicked = image.Rectangle{*step.click, step.click.Add(image.Pt(1, 1))}
		if control, found := c.screens.view.At(*step.click); found {
			c.clicked, in.gadget = control.Rect, control.Caption
			step.text = c.byCaption(step.text, control)
		} else if caption := textTarget.FindStringSubmatch(aim); caption != nil {
			// The pointer has hidden the caption.
			in.gadget, _ = strconv.Unquote(caption[1])
			step.text = pointStep.ReplaceAllString(step.text, "${1}("+strings.ReplaceAll(aim, "$", "$$")+")")
		}
	}
	c.next.do, c.next.inputs, c.waits = slices.Concat(c.next.do, c.waits, []string{step.text}), append(c.next.inputs, in), nil
	return nil
}

// aim is the pattern that an input is given, or else the one that was found just before it.
func (c *cutter) aim(text string) string {
	if last := len(c.waits) - 1; last >= 0 && pointStep.MatchString(text) && strings.HasPrefix(c.waits[last], "Screen.Only(") {
		text = c.waits[last]
	}
	_, argument, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	return argument
}

// byCaption rewrites a click on a point, which the class library makes once it has found a gadget, as a click on that gadget.
func (c *cutter) byCaption(text string, control view.Control) string {
	click := pointStep.FindStringSubmatch(text)
	if click == nil || c.screens.view.Kind != view.Window {
		return text
	}
	c.named = true
	c.waits = slices.DeleteFunc(c.waits, func(wait string) bool { return strings.HasPrefix(wait, "Screen.Only(") })
	caption := fmt.Sprintf("Text(%s).Caption().Inside(%s.Window()).OrGreyed()", format.Quote(control.Caption), titled(c.screens.view.Title))
	if control.Role == gadgets.Field || control.Role == gadgets.DropDown {
		return click[1] + "(" + caption + ".Labelling().Field())"
	}
	return click[1] + "(" + caption + ".Nth(1))"
}

// look ends the move if another state is in front at some time, or if it is the last.
func (c *cutter) look(when time.Duration, last bool) error {
	v, err := c.screens.at(when, c.clicked)
	if err != nil {
		return err
	}
	first := slices.IndexFunc(c.waits, waitStep.MatchString)
	now := c.at
	switch {
	case v.Kind != view.Nothing:
		now = place{State: c.identify(v)}
	case first >= 0:
		now = place{waited: waitStep.FindStringSubmatch(c.waits[first])[1]}
	case last:
		now = place{}
	}
	if c.next.inputs == nil && c.moves == nil {
		c.start = now
	}
	if c.next.inputs != nil && (now != c.at || last) {
		c.end(now, first)
	}
	if c.next.inputs == nil && now.State != nil {
		// The state's own words are waited for in their place. What else they saw may be data, which another order of events changes.
		c.waits = slices.DeleteFunc(c.waits, func(wait string) bool { return strings.HasPrefix(wait, "Screen.") })
	}
	c.at = now
	return nil
}

func (c *cutter) identify(v *view.View) *view.State {
	s, event := &view.State{Parent: view.None, View: v.Kept()}, "start"
	if n := len(c.next.inputs); n > 0 {
		event = c.next.event()
	}
	if len(*c.seen) > 0 {
		s = c.seen.Identify(cmp.Or(c.at.State, (*c.seen)[0]), v, event)
	}
	if s.Name == "" {
		c.seen.Add(s, event)
	}
	return s
}

// end ends the move at a place. first is the index of the first wait for a pattern since its last input, or -1.
func (c *cutter) end(to place, first int) {
	from := c.at
	c.next.to = to
	switch {
	case to.State == nil:
		if first < 0 {
			first = len(c.waits)
		}
		c.next.do, c.waits = append(c.next.do, c.waits[:first]...), c.waits[min(first+1, len(c.waits)):]
	case from.State == nil:
	case to.View.Menus > from.View.Menus:
		c.next.class = model.MenuOpen
	case to.Parent == c.seen.Window(from.State).Number && first >= 0 && strings.HasPrefix(c.waits[first], "Screen.Wait("):
		c.next.expect = c.waits[first]
	}
	c.moves, c.next = append(c.moves, c.next), move{}
}
