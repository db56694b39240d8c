package view_test

import (
	"fmt"
	"image"
	"testing"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/agenda/agendatest"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/view"
)

func TestStatesFollowWindowsAndMenusAndNotTheirData(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads screens")
	}
	user := agendatest.Start(t, "seed=4")
	var on *scene.Scene
	var v *view.View
	read := func(clicked image.Rectangle) {
		user.Point(image.Pt(4000, 4000), 0)
		on = scene.New(agendatest.Shot(user), on)
		var err error
		if v, err = view.Read(t.Context(), on, v, clicked); err != nil {
			t.Fatal(err)
		}
	}
	read(image.Rectangle{})
	var states view.States
	at := &view.State{Parent: view.None, View: v}
	states.Add(at, "start")
	for _, step := range []struct{ click, keys, state, controls string }{
		{click: "Edit", state: "Edit menu", controls: "[New contact !Modify contact !Delete contact]"},
		{click: "New contact", state: "Create entry", controls: "[Name Surname Phone Age Save Cancel]"},
		{keys: "Enter", state: "Error over Create entry", controls: "[OK]"},
		{keys: "Enter", state: "Create entry"},
		{keys: "A", state: "Create entry"},
		{keys: "Esc", state: "Address Book", controls: "[File Edit View Tools Help Add !Change !Remove Look up]"},
		{keys: "Ctrl+Q", state: "gone after Ctrl+Q", controls: "[]"},
	} {
		control, found := v.Find(step.click)
		if found {
			for _, buttons := range []hid.Buttons{0, hid.LeftButton, 0} {
				user.Point(control.Rect.Min.Add(image.Pt(20, 5)), buttons)
			}
		} else {
			user.Press(step.keys)
		}
		read(control.Rect)
		if at = states.Identify(at, v, step.click); at.Name == "" {
			states.Add(at, step.click+step.keys)
		}
		captions := []string{}
		for _, c := range v.Controls {
			captions = append(captions, map[bool]string{true: "!"}[c.Disabled]+c.Caption)
		}
		if at.Name != step.state || step.controls != "" && fmt.Sprint(captions) != step.controls {
			t.Fatalf("after %s%s: got %s with %v", step.click, step.keys, at.Name, captions)
		}
	}
}
