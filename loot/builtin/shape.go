package builtin

import (
	"cmp"
	"errors"
	"image"
	"strings"

	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/shapes"
)

func init() {
	declare(
		Func{Signature: "Pattern Screen.NextMenu(anchor: Region)", Doc: "Any frame that touches a region and is not there now: the menu that a click on it will open.",
			Run: onScene(func(_ Call, on *scene.Scene, anchor image.Rectangle) (Value, error) {
				menu := locate.NextMenu(on, anchor)
				return patternOf(menu.String(), menu), nil
			})},
		Func{Signature: "Pattern Screen.NextLook(area: Region)", Doc: "A region, once it has another ground or other shapes than now: the row that a click will select.",
			Run: onScene(func(_ Call, on *scene.Scene, area image.Rectangle) (Value, error) {
				look := locate.NextLook(on, area)
				return patternOf(look.String(), look), nil
			})},
		Func{Signature: "Pattern Screen.Next(p: Pattern = nil)", Doc: "The places of p, or else any lines of text, that do not look as they do now: those in the list that a click will open.",
			Run: onScene(func(c Call, on *scene.Scene, _ image.Rectangle) (v Value, err error) {
				var l locate.Locator
				if p := patternIn(c); p != nil {
					l, err = p.Locator(c)
				}
				return patternOf(l.Since(on).String(), l.Since(on)), err
			})},
		Func{Signature: "Pattern Screen.Remember(p: Pattern)", Doc: "The places that p has now, whatever shows later: those of a heading that is about to scroll away.",
			Run: onScene(func(c Call, on *scene.Scene, _ image.Rectangle) (Value, error) {
				l, err := patternIn(c).Locator(c)
				return patternOf(l.Formerly(on).String(), l.Formerly(on)), err
			})},
		Func{Signature: "String Screen.ReadValue(area: Region)", Doc: "The first words in a region, up to a gap or to a caption that ends with a colon.",
			Run: onScene(func(c Call, on *scene.Scene, area image.Rectangle) (Value, error) { return on.Value(c.Ctx, area) })},
		Func{Signature: "Region Screen.Thumb(track: Region)", Doc: "The thumb in the track of a scroll bar, or an empty region.",
			Run: onScene(func(_ Call, on *scene.Scene, track image.Rectangle) (Value, error) {
				return shapes.Thumb(on.Picture, track), nil
			})},
		Func{Signature: "Screen.Compare(id: Pattern, look: Pattern, names: List of String, parts: List of Pattern)", Run: onScene(compare),
			Doc: "Fails unless the window with that id differs from its picture only in where things are. The parts may also differ in what they show. Window.Verify uses it."},
	)
}

// onScene runs on the picture that counts now. It is given the region among the arguments, or else all of it.
func onScene(run func(c Call, on *scene.Scene, area image.Rectangle) (Value, error)) func(Call) (Value, error) {
	return func(c Call) (Value, error) {
		var area image.Rectangle
		for _, arg := range c.Args {
			if given, isRegion := arg.(image.Rectangle); isRegion && given.Empty() {
				return nil, c.Node.Fail(nil, "%s has nothing of the screen", Str(given))
			} else if isRegion {
				area = given
			}
		}
		on, err := c.Node.Screen.Scene(c.Ctx, area)
		if err != nil {
			return nil, err
		}
		return run(c, on, cmp.Or(area, on.Bounds()))
	}
}

func compare(c Call, on *scene.Scene, _ image.Rectangle) (Value, error) {
	names := each[string](c.Args[2])
	locators, err := locatorsOf(c, append([]*Pattern{c.Args[0].(*Pattern)}, each[*Pattern](c.Args[3])...))
	look, lookErr := pictureOf(c, c.Args[1].(*Pattern))
	if err = cmp.Or(err, lookErr); err != nil {
		return nil, err
	}
	if len(locators) != len(names)+1 {
		return nil, errors.New("each part needs a name")
	}
	var parts []locate.Part
	for i, name := range names {
		parts = append(parts, locate.Part{Name: name, Locator: locators[i+1]})
	}
	differences, err := locate.Compare(c.Ctx, on, locators[0], look, parts)
	if err != nil || differences == nil {
		return nil, err
	}
	var marks []image.Rectangle
	var complaints []string
	for _, d := range differences {
		marks, complaints = append(marks, d.Area), append(complaints, d.What+" "+Str(d.Area))
	}
	return nil, c.Node.Fail(marks, "the window differs from %v: %s", c.Args[1], strings.Join(complaints, "; "))
}
