package main

import (
	"context"
	"fmt"
	"image"
	"log"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/text"
)

// truth is a gadget as its toolkit knows it.
type truth struct {
	Role, Caption, State, Text string
	Enabled                    bool
	Percent                    int
	Box                        [4]int
}

type outcome int

const (
	right outcome = iota
	undecided
	notFound
	wrongPlace
	wrongState
	wrongEnabled
	outcomes
)

var outcomeNames = [outcomes]string{"right", "undecided", "not found", "wrong place", "wrong state", "wrong enabled"}

// slack is how far off a slider or a progress bar may be read, in percent.
const slack = 5

// judge asks about one gadget as its class does.
type judge struct {
	on *scene.Scene
	// window is what the gadget is searched for in, or zero for all of the picture.
	window locate.Locator
	truth
}

func (j judge) find(l locate.Locator) locate.Answer {
	answers, err := locate.Find(context.Background(), j.on, l)
	if err != nil {
		log.Fatal(err)
	}
	return answers[0]
}

func (j judge) has(l locate.Locator) bool { return len(j.find(l).With(locate.There)) > 0 }

func (j judge) only(l locate.Locator) (image.Rectangle, bool) {
	places := j.find(l).Places
	if len(places) != 1 || places[0].Verdict != locate.There {
		return image.Rectangle{}, false
	}
	return places[0].Rect, true
}

func (j judge) outcome() (outcome, string) {
	caption := locate.Text(text.Phrase{Words: j.Caption}).Caption()
	if !j.window.IsZero() {
		caption = caption.Inside(j.window)
	}
	caption = caption.OrGreyed()
	switch j.Role {
	case "button":
		caption = caption.Button()
	case "tickbox", "radio", "switch":
		caption = caption.WithIndicator()
	case "tab":
		caption = caption.Tab()
	case "field", "dropdown":
		caption = caption.Labelling()
	}
	if _, found := j.only(caption); !found {
		return notFound, fmt.Sprint("caption: ", j.find(caption).Places)
	}
	part := caption
	switch j.Role {
	case "label":
		return j.plain(caption)
	case "field", "dropdown":
		part = caption.Field()
	case "tickbox", "radio", "switch":
		part = caption.Indicator()
	case "slider", "progressbar":
		part = caption.Track()
	}
	area, found := j.only(part)
	switch box := image.Rect(j.Box[0], j.Box[1], j.Box[0]+j.Box[2], j.Box[1]+j.Box[3]); {
	case !found:
		return notFound, "box"
	case !geom.Centre(area).In(box), j.Role == "field" && !image.Pt(area.Min.X+area.Dx()/4, geom.Centre(area).Y).In(box):
		return wrongPlace, area.String()
	}
	if result, note := j.state(part, area); result != right {
		return result, note + " " + area.String()
	}
	return j.enabled(caption, part)
}

func (j judge) enabled(caption, part locate.Locator) (outcome, string) {
	var asked []locate.Locator
	switch j.Role {
	case "button", "tickbox", "radio", "switch":
		asked = []locate.Locator{caption}
	case "slider":
		asked = []locate.Locator{caption, part}
	default:
		return right, ""
	}
	verdict := locate.There
	for _, l := range asked {
		verdict = max(verdict, j.find(l.Enabled()).Places[0].Verdict)
	}
	switch note := fmt.Sprint("truly enabled: ", j.Enabled); {
	case verdict == locate.Perhaps:
		return undecided, note
	case (verdict == locate.There) != j.Enabled:
		return wrongEnabled, note
	}
	return right, ""
}

// plain makes sure that the icon of a label is not read as a state.
func (j judge) plain(caption locate.Locator) (outcome, string) {
	indicator := caption.Indicator()
	if j.has(indicator.Except(indicator.Ticked())) || j.has(indicator.Ticked()) {
		return wrongPlace, "an icon as an indicator"
	}
	return right, ""
}

func (j judge) state(part locate.Locator, area image.Rectangle) (outcome, string) {
	var on locate.Locator
	switch j.Role {
	case "tickbox", "radio", "switch":
		on = part.Ticked()
	case "tab":
		on = part.InFront()
	case "field":
		on = part.Caret()
	case "slider", "progressbar":
		return j.value(part, area)
	}
	if on.IsZero() || j.State == "" {
		return right, ""
	}
	read := "off"
	switch {
	case j.has(on):
		read = "on"
	case on == part.Ticked() && j.has(part.Mixed()):
		read = "mixed"
	case len(j.find(on).Places) > 0, j.Role == "field" && j.State == "on": // a box that shows no caret is refused
		return undecided, j.State
	}
	if read != j.State {
		return wrongState, j.State + " as " + read
	}
	return right, ""
}

func (j judge) value(track locate.Locator, area image.Rectangle) (outcome, string) {
	filled, _ := j.only(track.Filled())
	percent, sure := 100*filled.Dx()/area.Dx(), len(j.find(track.Filled()).With(locate.Perhaps)) == 0
	if j.Role == "slider" {
		knob, found := j.only(track.Knob())
		percent, sure = 100*(knob.Min.X-area.Min.X)/(area.Dx()-knob.Dx()), found
	}
	switch {
	case !sure:
		return undecided, "value"
	case max(percent-j.Percent, j.Percent-percent) > slack:
		return wrongState, fmt.Sprint(j.Percent, " as ", percent)
	}
	return right, ""
}
