package explorer

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/scene/view"
)

// pageActions enter each entry of a page. They change no value: a list of values is opened, and closed again.
func (g *Graph) pageActions(s *State) (all []action) {
	for _, c := range s.View.Controls {
		isList := strings.HasPrefix(c.Value, "<")
		if s.View.Kind == view.Popup || c.Disabled {
			continue
		}
		a := g.use(s, c, fmt.Sprintf("%s.Select(%s)", firmware, format.Quote(c.Caption)))
		switch {
		case isList:
			a.delay = later
		case c.Value != "":
			a.do, a.harm, a.delay, a.checked = fmt.Sprintf("%s.Highlight(%s)", firmware, format.Quote(c.Caption)), "", later, true
		}
		a.key, a.ends = s.Name+"/"+c.Caption, a.harm != ""
		all = append(all, a)
	}
	if s.Parent != view.None {
		all = append(all, action{event: "Esc", do: press("Esc"), exit: true, delay: exiting, key: s.Name + "/Esc"})
	}
	return all
}

// walkPage moves the highlight round a page. That finds the entries which are out of view, and the rows which are only headings.
func (e *explorer) walkPage(ctx context.Context, s *State) error {
	const longest = 100 // entries
	var stops []string
	for v := e.seen; v.Current != "" && !slices.Contains(stops, v.Current) && len(stops) < longest; v = e.seen {
		stops = append(stops, v.Current)
		if entry, shown := v.Find(v.Current); shown && !slices.Contains(s.View.Words(), v.Current) {
			s.View.Controls = append(s.View.Controls, entry)
		}
		if err := e.moveDown(ctx); err != nil {
			return err
		}
		// Firmware that is still busy drops a key.
		if e.seen.Current == v.Current {
			if err := e.moveDown(ctx); err != nil {
				return err
			}
		}
	}
	for i, c := range s.View.Controls {
		s.View.Controls[i].Disabled = !slices.Contains(stops, c.Caption)
	}
	return nil
}

func (e *explorer) moveDown(ctx context.Context) error {
	// A page whose highlight has gone ends the walk, so a failure is of no account.
	_, err := e.run(ctx, fmt.Sprintf("page := Screen.Page(Font())\n%s\n_ = %s.Moved(page)", press("Down"), firmware))
	if err == nil {
		e.seen, err = e.machine.Look(ctx, 0, e.seen, image.Rectangle{})
	}
	return err
}
