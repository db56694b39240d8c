package builtin

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"strings"

	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/cells"
	"github.com/lootrig/lootrig/scene/cells/form"
)

// CellPage is a menu or a form of character cells, as one picture showed it.
type CellPage struct{ *form.Page }

func (p *CellPage) String() string {
	var entries []string
	for _, e := range p.Entries {
		entries = append(entries, Source(strings.TrimSpace(e.Caption+" "+e.Value)))
	}
	return "CellPage(" + strings.Join(entries, ", ") + ")"
}

// current is the highlighted entry, or none.
func (p *CellPage) current() form.Entry {
	if p.Current < 0 {
		return form.Entry{}
	}
	return p.Entries[p.Current]
}

func init() {
	Types["CellPage"] = Type{Doc: "A menu or a form of character cells, as one picture showed it. ScreenTextual is built on it."}
	declare(
		Func{Signature: "CellPage Screen.Page(font: Font)", Doc: "The menu or the form that has the keyboard now: a pop-up, if one is open.",
			Run: onCells(func(_ Call, grid *cells.Grid, picture *image.YCbCr) (Value, error) {
				return &CellPage{form.Read(grid, picture)}, nil
			})},
		Func{Signature: "String Screen.Ink(font: Font, at: Point)", Doc: `The colour of the character in the cell at a point, as "#rrggbb". A blank cell has that of its paper.`,
			Run: colourOf(func(c cells.Colours) color.YCbCr { return c.Ink })},
		Func{Signature: "String Screen.Paper(font: Font, at: Point)", Doc: `The colour behind the character in the cell at a point, as "#rrggbb".`,
			Run: colourOf(func(c cells.Colours) color.YCbCr { return c.Paper })},
		Func{Signature: "Region Screen.Cursor(font: Font)", Doc: "The cell with the underline cursor, or an empty region if not exactly one shows now.",
			Run: onCells(func(_ Call, grid *cells.Grid, _ *image.YCbCr) (Value, error) {
				if len(grid.Cursors) != 1 {
					return image.Rectangle{}, nil
				}
				at := grid.Cursors[0]
				return grid.Rect(at.Y, at.X, at.X+1), nil
			})},
		Func{Signature: "Timer Time.Timeout(timeout: Duration = nil)", Doc: "Starts a countdown that lasts as long as a wait with that timeout would, so --timeout-scale stretches it.",
			Run: func(c Call) (Value, error) { return c.Node.Time.Timeout(timeout(c.Args[0])), nil }},

		property("String CellPage.Current()", `The caption of the highlighted entry, or "".`, func(p *CellPage) string { return p.current().Caption }),
		property("String CellPage.CurrentValue()", `The value of the highlighted entry, or "".`, func(p *CellPage) string { return p.current().Value }),
		property("String CellPage.Doubt()", `Why it cannot be told which entry is highlighted, or "".`, func(p *CellPage) string { return p.Doubt }),
		property("String CellPage.Popup()", `The text of the pop-up that is open, or "".`, func(p *CellPage) string { return p.Popup }),
		method("String CellPage.Place(sideways: Boolean = false)", "Text that differs for each position of the highlight. With sideways, tabs and buttons count too.",
			func(p *CellPage, sideways bool) string {
				if sideways {
					return p.Place() + p.Marked()
				}
				return p.Place()
			}),
		method("Boolean CellPage.HasMore(key: String)", `Whether an arrow shows that "Up" or "Down" would scroll it.`,
			func(p *CellPage, key string) bool { return key == "Up" && p.MoreAbove || key == "Down" && p.MoreBelow }),
		method("Boolean CellPage.Follows(earlier: CellPage)", "Whether it can be an earlier page whose highlight has moved.",
			func(p *CellPage, earlier Value) bool {
				e, given := earlier.(*CellPage)
				return given && p.Follows(e.Page)
			}),
		method("Boolean CellPage.Marks(text: String)", "Whether some text stands on a paper of its own, as a chosen tab or button does.", (*CellPage).Marks),
		method("String CellPage.Toward(caption: String)", `"Up" or "Down", if the entry with a caption is that way from the highlight; or else "".`,
			func(p *CellPage, caption string) string { return []string{"Up", "", "Down"}[p.Toward(caption)+1] }),
		Func{Signature: "Boolean CellPage.IsOn(caption: String)", Doc: "Whether the highlighted entry has that whole caption. It fails if two entries may have it.",
			Run: func(c Call) (Value, error) {
				p := c.Self.(*CellPage)
				at, err := p.Find(c.Args[0].(string))
				if errors.Is(err, form.ErrAbsent) {
					return false, nil
				}
				return at == p.Current, failing(c, err)
			}},
		Func{Signature: "String CellPage.Value(caption: String)", Doc: "The value beside a caption. It fails if that cannot be told.",
			Run: func(c Call) (Value, error) {
				value, err := c.Self.(*CellPage).Value(c.Args[0].(string))
				return value, failing(c, err)
			}},
		method("Boolean CellPage.HasValue(caption: String)", "Whether Value would succeed.",
			func(p *CellPage, caption string) bool { _, err := p.Value(caption); return err == nil }),
		Func{Signature: "Map of String to String CellPage.Settings(scrolled: CellPage...)", Run: settings,
			Doc: "The values under their captions, with those of further views of the page as it scrolled."},
	)
}

// failing turns what a screen does not tell into a failed test.
func failing(c Call, err error) error {
	if err == nil {
		return nil
	}
	return c.Node.CannotTell("%v", err)
}

// onCells is onScene for the whole screen in the Font that is the first argument. In another font, it has no cells.
func onCells(run func(c Call, grid *cells.Grid, picture *image.YCbCr) (Value, error)) func(Call) (Value, error) {
	return onScene(func(c Call, on *scene.Scene, area image.Rectangle) (Value, error) {
		return run(c, on.Grid(c.Args[0].(*Font).Font, area), on.Picture)
	})
}

func colourOf(which func(cells.Colours) color.YCbCr) func(Call) (Value, error) {
	return onCells(func(c Call, grid *cells.Grid, picture *image.YCbCr) (Value, error) {
		at := c.Args[1].(image.Point)
		for y, row := range grid.Rows {
			for x, character := range row {
				if at.In(grid.Rect(y, x, x+1)) && character != cells.Unknown {
					colour := which(grid.Colours(picture, y)[x])
					red, green, blue := color.YCbCrToRGB(colour.Y, colour.Cb, colour.Cr)
					return fmt.Sprintf("#%02x%02x%02x", red, green, blue), nil
				}
			}
		}
		return nil, c.Node.CannotTell("%s is in no cell that the font can read", Str(at))
	})
}

func settings(c Call) (Value, error) {
	views := []*form.Page{c.Self.(*CellPage).Page}
	for _, view := range each[*CellPage](c.Args[0]) {
		if view != nil {
			views = append(views, view.Page)
		}
	}
	entries, err := form.Settings(views)
	values := &Map{}
	for _, e := range entries {
		values.Set(e.Caption, e.Value)
	}
	return values, failing(c, err)
}
