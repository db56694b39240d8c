package builtin

import (
	"errors"
	"image"

	"github.com/lootrig/lootrig/internal/geom"
)

func init() {
	declare(
		Func{Signature: "Point Point(x: Integer, y: Integer)", Doc: "The pixel x across and y down.",
			Run: func(c Call) (Value, error) { return point(c.Args[0], c.Args[1]), nil }},
		property("Integer Point.X()", "How far across.", func(p image.Point) int64 { return int64(p.X) }),
		property("Integer Point.Y()", "How far down.", func(p image.Point) int64 { return int64(p.Y) }),

		Func{Signature: "Region Region(x: Integer, y: Integer, width: Integer, height: Integer)", Doc: "A rectangle, by its top-left corner and its size.",
			Run: func(c Call) (Value, error) { return region(point(c.Args[0], c.Args[1]), point(c.Args[2], c.Args[3])) }},
		Func{Signature: "Region Region(corner: Point, size: Point)",
			Run: func(c Call) (Value, error) { return region(c.Args[0].(image.Point), c.Args[1].(image.Point)) }},
		property("Point Region.Center()", "The middle.", geom.Centre),
		property("Boolean Region.IsEmpty()", "Whether it has no pixels.", image.Rectangle.Empty),
		method("Boolean Region.Contains(p: Point)", "Whether a point or a whole region lies inside.", func(r image.Rectangle, p image.Point) bool { return p.In(r) }),
		method("Boolean Region.Contains(other: Region)", "", func(r, other image.Rectangle) bool { return other.In(r) }),
		method("Region Region.Grow(pixels: Integer)", "The region with a margin on every side; a negative one shrinks it.",
			func(r image.Rectangle, pixels int64) image.Rectangle { return r.Inset(-int(pixels)) }),
		method("Region Region.Intersect(other: Region)", "What the two have in common.", image.Rectangle.Intersect),
		method("Region Region.Union(other: Region)", "The least region that holds both.", image.Rectangle.Union),
	)
	measures("Region", func(r image.Rectangle) image.Rectangle { return r })
}

// measures declares the members that every type with a rectangle has.
func measures[T any](receiver string, rect func(T) image.Rectangle) {
	declare(
		property("Integer "+receiver+".X()", "The left edge.", func(v T) int64 { return int64(rect(v).Min.X) }),
		property("Integer "+receiver+".Y()", "The top edge.", func(v T) int64 { return int64(rect(v).Min.Y) }),
		property("Integer "+receiver+".Width()", "The width in pixels.", func(v T) int64 { return int64(rect(v).Dx()) }),
		property("Integer "+receiver+".Height()", "The height in pixels.", func(v T) int64 { return int64(rect(v).Dy()) }),
		property("Point "+receiver+".Position()", "The top-left corner.", func(v T) image.Point { return rect(v).Min }),
		property("Point "+receiver+".Size()", "The width and the height.", func(v T) image.Point { return rect(v).Size() }),
	)
}

func point(x, y Value) image.Point { return image.Pt(int(x.(int64)), int(y.(int64))) }

func region(corner, size image.Point) (Value, error) {
	if size.X < 0 || size.Y < 0 {
		return nil, errors.New("a Region's width and height cannot be negative")
	}
	return image.Rectangle{Min: corner, Max: corner.Add(size)}, nil
}
