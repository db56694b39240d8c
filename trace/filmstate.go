package trace

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/motion"
)

// leastMoving is the area below which a change is cheap however often it comes, as a spinner or a progress bar is.
const leastMoving = 128 * 128

// filmState knows, for each tile of a screen, when it last changed and how well the film has it.
type filmState struct {
	bounds image.Rectangle
	ratio  image.YCbCrSubsampleRatio
	tiles  []tileState
	// lossyAt is when anything was last recorded with loss, or zero if the film is exact.
	lossyAt time.Time
}

type tileState struct {
	recordedAt time.Time
	// inexact means that it was recorded with loss, and pending that it has changed since it was recorded.
	inexact, pending bool
}

func (s *filmState) exact() bool { return s.lossyAt.IsZero() }

// fit starts afresh if f has another video mode.
func (s *filmState) fit(f *frame.Frame) {
	if f.Picture == nil {
		*s = filmState{}
	} else if s.bounds != f.Bounds() || s.ratio != f.Picture.SubsampleRatio {
		*s = filmState{bounds: f.Bounds(), ratio: f.Picture.SubsampleRatio, tiles: make([]tileState, (f.Size.X/frame.Tile+1)*(f.Size.Y/frame.Tile+1))}
	}
}

// choose calls wanted for each tile of some areas, and returns the tiles for which it holds, joined along their rows.
func (s *filmState) choose(areas []image.Rectangle, wanted func(*tileState) bool) (chosen []image.Rectangle) {
	for _, area := range areas {
		for tile := range motion.Tiles(area.Intersect(s.bounds)) {
			if !wanted(&s.tiles[tile.Min.Y/frame.Tile*(s.bounds.Dx()/frame.Tile+1)+tile.Min.X/frame.Tile]) {
				continue
			}
			tile = tile.Intersect(s.bounds)
			if last := len(chosen) - 1; last >= 0 && chosen[last].Max == image.Pt(tile.Min.X, tile.Max.Y) {
				chosen[last].Max = tile.Max
			} else {
				chosen = append(chosen, tile)
			}
		}
	}
	return chosen
}

func (s *filmState) update(areas []image.Rectangle, change func(*tileState)) {
	s.choose(areas, func(t *tileState) bool { change(t); return false })
}

// postpone notes the changes of a frame that is not recorded yet.
func (s *filmState) postpone(f *frame.Frame) {
	s.fit(f)
	s.update(f.Changed, func(t *tileState) { t.pending = true })
}

// takePostponed returns all those changes, and forgets them.
func (s *filmState) takePostponed() []image.Rectangle {
	areas := s.choose([]image.Rectangle{s.bounds}, func(t *tileState) bool { return t.pending })
	s.update(areas, func(t *tileState) { t.pending = false })
	return areas
}

// split sorts the changes of a frame that is being recorded into those that must be exact and those of a playing film,
// whose tiles were also recorded after since. Once the motion has ended, or if exactly is set, it adds all that was inexact.
func (s *filmState) split(f *frame.Frame, since time.Time, exactly bool) (exact, moving []image.Rectangle) {
	s.fit(f)
	now, exact := time.Now(), f.Changed
	moves := func(t *tileState) bool { return t.inexact || t.recordedAt.After(since) }
	moving = s.choose(f.Changed, moves)
	if exactly || motion.Area(moving) < leastMoving || !photographic(f.Picture, moving) {
		moving = nil
	} else {
		exact, s.lossyAt = s.choose(f.Changed, func(t *tileState) bool { return !moves(t) }), now
	}
	s.update(exact, func(t *tileState) { t.recordedAt, t.inexact = now, false })
	s.update(moving, func(t *tileState) { t.recordedAt, t.inexact = now, true })
	if !s.exact() && (exactly || s.lossyAt.Before(since)) {
		rested := s.choose([]image.Rectangle{s.bounds}, func(t *tileState) bool { return t.inexact })
		s.update(rested, func(t *tileState) { t.inexact = false })
		exact, s.lossyAt = slices.Concat(exact, rested), time.Time{}
	}
	return exact, moving
}
