package form

import (
	"image"
	"image/color"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Entry is a row of a menu, or an option with its value. It may take several rows.
type Entry struct {
	// Caption has no mark before it, and no final colon.
	Caption string
	// Value is as it is shown, with its brackets.
	Value string
	// Box is the cells that it takes.
	Box image.Rectangle

	// column is where the caption begins, and valueColumn the value.
	column, valueColumn int
	// lastCaption and lastValue are their parts on the last row.
	lastCaption, lastValue string
	ink                    color.YCbCr
	lit, starred           bool
}

var (
	// A mark shows a sub-menu or the chosen entry.
	mark = regexp.MustCompile(`^([►▶»] *|\* ?|> )`)
	// A dialog puts the tick before the caption.
	tick = regexp.MustCompile(`^(\[[ xX*✓]\]|\([ xX*•]\))`)
	// tickAfter follows a caption that fills its column.
	tickAfter = regexp.MustCompile(`^(.+) (\[[ X]\])$`)
	// leader is a row of dots that leads from a caption to its value.
	leader = regexp.MustCompile(`^(.*?[^. ]) ?\.{4,}:? (.+)$`)
	// A tag numbers an entry.
	tag = regexp.MustCompile(`^(\d{1,2}|[A-Z])[.)]?$`)
	// An action begins an entry of its own, even below a caption that may have been wrapped.
	action = regexp.MustCompile(`^(Commit|Discard|Save|Exit|Continue|Reset|Restore|Load|Go|Back|Press|Apply)\b`)
)

func length(text string) int { return utf8.RuneCountInString(text) }

// entryOf makes an entry of one row, but for its help. It reports false if nothing is left.
func entryOf(row []phrase) (Entry, bool) {
	row = slices.DeleteFunc(slices.Clone(row), func(p phrase) bool {
		return p.help || strings.Trim(p.text, upArrows+downArrows) == "" || p.text == more
	})
	if len(row) == 0 {
		return Entry{}, false
	}
	e := Entry{Box: line(row[0].y, row[0].from, row[len(row)-1].to), lit: slices.ContainsFunc(row, func(p phrase) bool { return p.lit })}
	strip := func(prefix string) {
		row[0].text, row[0].from = row[0].text[len(prefix):], row[0].from+length(prefix)
		if rest := strings.TrimLeft(row[0].text, " "); rest != "" {
			row[0].text, row[0].from = rest, row[0].to-length(rest)
		} else {
			row = row[1:]
		}
	}
	if prefix := mark.FindString(row[0].text); prefix != "" && (len(row) > 1 || prefix != row[0].text) {
		e.starred = prefix[0] == '*' || prefix[0] == '>'
		strip(prefix)
	}
	if prefix := tick.FindString(row[0].text); prefix != "" && (len(row) > 1 || prefix != row[0].text) {
		e.Value = prefix
		strip(prefix)
	}
	if len(row) > 1 && tag.MatchString(row[0].text) && !bracketed.MatchString(row[1].text) {
		row = row[1:]
	}
	e.Caption, e.column, e.ink = row[0].text, row[0].from, row[0].ink
	parts := tickAfter.FindStringSubmatch(e.Caption)
	if parts == nil {
		parts = leader.FindStringSubmatch(e.Caption)
	}
	switch {
	case e.Value != "":
	case len(row) > 1 && !row[1].walled:
		e.Value, e.valueColumn = row[1].text, row[1].from
	case parts != nil:
		e.Caption, e.Value, e.valueColumn = parts[1], parts[2], row[0].to-length(parts[2])
	}
	e.lastCaption, e.lastValue = e.Caption, e.Value
	return e, true
}

// entriesOf joins the rows of wrapped captions and values.
func entriesOf(rows [][]phrase) (entries []Entry) {
	for _, row := range rows {
		e, found := entryOf(row)
		if found && (entries == nil || !entries[len(entries)-1].absorb(e)) {
			entries = append(entries, e)
		}
	}
	for i := range entries {
		entries[i].Caption = strings.TrimRight(entries[i].Caption, ": ")
	}
	return entries
}

// absorb adds the next row to an entry, if that goes on with it.
func (e *Entry) absorb(next Entry) bool {
	caption, value := next.Caption, next.Value
	switch {
	case next.Box.Min.Y != e.Box.Max.Y || next.lit && !e.lit:
		return false
	case e.valueColumn > 0 && next.column == e.valueColumn:
		caption, value = "", next.Caption
	case next.column != e.column || next.Box.Min.X < next.column:
		return false
	case next.lit:
	case value != "" && (next.valueColumn != e.valueColumn || !e.valueGoesOn()):
		return false
	case value == "" && !e.captionGoesOn(next):
		return false
	}
	if caption != "" {
		e.Caption += " " + caption
	}
	if value != "" {
		// A word that is wider than its column is cut anywhere.
		if e.Value != "" && (strings.Contains(e.lastValue, " ") || length(e.lastValue) < e.width()) {
			e.Value += " "
		}
		e.Value += value
	}
	e.lastCaption, e.lastValue, e.Box = caption, value, e.Box.Union(next.Box)
	return true
}

// width is that of the caption's column. EDK II's values have the same.
func (e *Entry) width() int { return e.valueColumn - e.column - 1 }

func (e *Entry) valueGoesOn() bool {
	return strings.Count(e.Value, "<") > strings.Count(e.Value, ">") || strings.Count(e.Value, "[") > strings.Count(e.Value, "]")
}

// captionGoesOn reports whether a row with no value is the rest of an option's caption: its first word would not have fitted on the row above.
func (e *Entry) captionGoesOn(next Entry) bool {
	if e.valueColumn == 0 || e.lastCaption == "" || !e.lit && !sameInk(e.ink, next.ink) {
		return false
	}
	first, _, _ := strings.Cut(next.Caption, " ")
	initial, _ := utf8.DecodeRuneInString(first)
	fits := length(e.lastCaption)+1+length(first) < e.width()
	return !fits && length(next.Caption) <= e.width() && (!unicode.IsUpper(initial) || !action.MatchString(first))
}

// chosenByInk returns the one entry that is starred, or much brighter than the others of its column, or -1.
func chosenByInk(entries []Entry) int {
	const bright, lead = 150, 56
	starred, brightest := -1, -1
	stars, brights := 0, 0
	for i, e := range entries {
		others, rivals := 0, 0
		for k, other := range entries {
			if k != i && other.column == e.column {
				others++
				if int(e.ink.Y)-int(other.ink.Y) < lead {
					rivals++
				}
			}
		}
		if e.starred && others > 0 {
			starred, stars = i, stars+1
		}
		if others > 0 && rivals == 0 && e.ink.Y >= bright {
			brightest, brights = i, brights+1
		}
	}
	switch {
	case stars == 1:
		return starred
	case brights == 1:
		return brightest
	}
	return -1
}
