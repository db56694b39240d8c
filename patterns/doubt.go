package patterns

import (
	"context"
	"fmt"
	"image"
	"slices"
)

// Doubt is a place that a Finder neither accepts nor can call something else.
// It satisfies no wait, and while it shows, what is searched for has not gone.
type Doubt struct {
	Rect image.Rectangle
	// Cause completes "it is", and quotes nothing from the screen.
	Cause string
	// Known is set if the place is surely not wanted as it is, as a greyed word is not.
	Known bool
}

func (d Doubt) String() string { return fmt.Sprintf("at %v it is %s", d.Rect.Min, d.Cause) }

type doubtsKey struct{}

// WithDoubts returns a context for one search, whose finders add to doubts, however deeply they are nested.
func WithDoubts(ctx context.Context, doubts *[]Doubt) context.Context {
	return context.WithValue(ctx, doubtsKey{}, doubts)
}

// Report adds d to the doubts of a search, if they are wanted.
func (d Doubt) Report(ctx context.Context) {
	if doubts, wanted := ctx.Value(doubtsKey{}).(*[]Doubt); wanted && !slices.Contains(*doubts, d) {
		*doubts = append(*doubts, d)
	}
}
