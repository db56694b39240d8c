package builtin

import (
	"image"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/kernel"
)

// place is a value of LOOT's Place: an image.Point, a *Match or a *Pattern.
type place struct{ what Value }

func (p place) String() string { return Str(p.what) }

// aim takes nil for where the pointer is.
func aim(c Call, arg Value) (kernel.Aim, error) {
	switch what := optional[place](arg).what.(type) {
	case image.Point:
		return kernel.Point(what), nil
	case *Match:
		return what.Match, nil
	case *Pattern:
		l, err := what.Locator(c)
		return kernel.At(l), err
	}
	return kernel.Here, nil
}

func init() {
	for _, from := range []string{"Point", "Match", "Pattern"} {
		declare(conversion(from, "Place", func(what Value) place { return place{what} }))
	}
	pointing("Move", "", "Puts the pointer on a place.", func(c Call, at kernel.Aim, limit Value) (Value, error) {
		return c.Node.Mouse.Move(c.Ctx, at, timeout(limit))
	})
	clicking("Click", "Clicks the left button on a place, or where the pointer is.", hid.LeftButton, 1)
	clicking("ClickLeft", "The same as Click.", hid.LeftButton, 1)
	clicking("ClickRight", "Clicks the right button.", hid.RightButton, 1)
	clicking("ClickMiddle", "Clicks the middle button.", hid.MiddleButton, 1)
	clicking("DoubleClick", "Clicks the left button twice.", hid.LeftButton, 2)
	clicking("TripleClick", "Clicks the left button three times, which mostly selects a line.", hid.LeftButton, 3)
	declare(
		Func{Signature: "Instant Mouse.Drag(from: Place, to: Place, timeout: Duration = nil)", Doc: "Holds the left button from one place to another.",
			Run: func(c Call) (Value, error) { return drag(c, c.Args[0], c.Args[1], c.Args[2]) }},
		Func{Signature: "Instant Mouse.Drag(x1: Integer, y1: Integer, x2: Integer, y2: Integer)", Run: func(c Call) (Value, error) {
			return drag(c, place{point(c.Args[0], c.Args[1])}, place{point(c.Args[2], c.Args[3])}, nil)
		}},
		Func{Signature: "Instant Mouse.Scroll(notches: Integer)", Doc: "Turns the wheel, where the pointer is or over a place. Positive notches scroll up.",
			Run: func(c Call) (Value, error) { return scroll(c, nil, c.Args[0], nil) }},
		Func{Signature: "Instant Mouse.Scroll(at: Place, notches: Integer, timeout: Duration = nil)",
			Run: func(c Call) (Value, error) { return scroll(c, c.Args[0], c.Args[1], c.Args[2]) }},
		Func{Signature: "Instant Mouse.Scroll(x: Integer, y: Integer, notches: Integer)",
			Run: func(c Call) (Value, error) { return scroll(c, place{point(c.Args[0], c.Args[1])}, c.Args[2], nil) }},
		Func{Signature: "Point Mouse.Position()", Doc: "Where the script last put the pointer.",
			Run: func(c Call) (Value, error) { return c.Node.Mouse.Position(), nil }},
		Func{Signature: "Point Mouse.Enter(region: Region)", Event: true, Doc: "Each time that the script moves the pointer into a region.",
			Run: func(c Call) (Value, error) {
				return Event{kernel.Enter(c.Args[0].(image.Rectangle)), func(what kernel.Occurrence) Value { return what.Match.Click }}, nil
			}},
	)
}

// pointing declares an operation for a Place, whose default may follow it, and for two Integers.
func pointing(name, placeDefault, doc string, act func(c Call, at kernel.Aim, limit Value) (Value, error)) {
	declare(
		Func{Signature: "Instant Mouse." + name + "(at: Place" + placeDefault + ", timeout: Duration = nil)", Doc: doc, Run: func(c Call) (Value, error) {
			at, err := aim(c, c.Args[0])
			if err != nil {
				return nil, err
			}
			return act(c, at, c.Args[1])
		}},
		Func{Signature: "Instant Mouse." + name + "(x: Integer, y: Integer)",
			Run: func(c Call) (Value, error) { return act(c, kernel.Point(point(c.Args[0], c.Args[1])), nil) }},
	)
}

func clicking(name, doc string, button hid.Buttons, times int) {
	pointing(name, " = nil", doc, func(c Call, at kernel.Aim, limit Value) (Value, error) {
		return c.Node.Mouse.Click(c.Ctx, at, button, times, timeout(limit))
	})
}

func drag(c Call, from, to, limit Value) (Value, error) {
	start, err := aim(c, from)
	if err != nil {
		return nil, err
	}
	end, err := aim(c, to)
	if err != nil {
		return nil, err
	}
	return c.Node.Mouse.Drag(c.Ctx, start, end, timeout(limit))
}

func scroll(c Call, over, notches, limit Value) (Value, error) {
	at, err := aim(c, over)
	if err != nil {
		return nil, err
	}
	return c.Node.Mouse.Scroll(c.Ctx, at, int(notches.(int64)), timeout(limit))
}
