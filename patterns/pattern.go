package patterns

import (
	"image"

	"github.com/lootrig/lootrig/patterns/internal/correlate"
)

// ErrBland is wrapped by the refusal of a picture that would match too much.
var ErrBland = correlate.ErrBland

// Pattern is a compiled picture to look for. It does not change once made, and
// is safe for concurrent use.
type Pattern struct {
	name string
	// files are those of its pictures.
	files []string
	// looks compiles them at its first call, if a Cache has put that off.
	looks func() []*look
}

func ready(name string, looks []*look) *Pattern {
	p := &Pattern{name: name, looks: func() []*look { return looks }}
	p.files = p.Variants()
	return p
}

// Options is what a side file adds to a picture. Coordinates are the picture's,
// from its top-left corner.
type Options struct {
	// Click is where the mouse goes; nil is the centre.
	Click *image.Point
	// Ignore lists areas that may show anything.
	Ignore []image.Rectangle
	// Areas, if there are any, are all that counts, and each must match.
	Areas []Area
	// AnySmoothing accepts text drawn with other anti-aliasing.
	AnySmoothing bool
	// Home, if set, picks one of several places.
	Home *Home `json:",omitempty"`
	// Likeness, if set, lets it be found in another font, scale or theme. The correlator has no use for it.
	Likeness *Likeness `json:"-"`
}

// Home is where on the screen a picture's top-left corner belongs. While the picture
// shows within Margin pixels of there each way, the nearest such place is its only one.
type Home struct {
	At     image.Point
	Margin int
}

// Area is a part of a picture that may lie up to Slack pixels from its place.
type Area struct {
	Rect  image.Rectangle
	Slack int
}

// New compiles a picture, whose transparent pixels are ignored. It refuses one
// that is too bland to identify anything.
func New(name string, img image.Image) (*Pattern, error) { return NewWith(name, img, Options{}) }

// NewWith is New with the options of a side file.
func NewWith(name string, img image.Image, options Options) (*Pattern, error) {
	own, err := newLook(name, img, options)
	if err != nil {
		return nil, err
	}
	return ready(name, []*look{own}), nil
}

// Name is the pattern's path, or the name that it was made with.
func (p *Pattern) Name() string { return p.name }

// Files are the paths of the pattern's pictures. Unlike Variants, it compiles nothing.
func (p *Pattern) Files() []string { return p.files }

// Size is that of the pattern's own picture.
func (p *Pattern) Size() image.Point { return p.looks()[0].picture.Rect.Max }

// Image is the pattern's own picture, which must not be changed.
func (p *Pattern) Image() *image.NRGBA { return p.looks()[0].picture }

// Options are those of the pattern's own picture.
func (p *Pattern) Options() Options { return p.looks()[0].options }

// Variants names the pattern's pictures, indexed by Match.Variant.
// One that is searched for in several forms, as with a colour profile, is named for each.
func (p *Pattern) Variants() []string {
	names := make([]string, len(p.looks()))
	for i, l := range p.looks() {
		names[i] = l.name
	}
	return names
}
