package correct

import (
	"net/url"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/status"
)

// The options that hold a calibration in a grabber's URL.
const (
	LevelsOption   = "levels"
	NoSignalOption = "nosignal"
	BarsOption     = "bars"
)

// The value of BarsOption that sets ShowsBars, and that of NoSignalOption that sets InventsNothing.
const (
	BarsAreAScreen = "screen"
	NoOwnPicture   = "none"
)

// Bare returns a grabber's URL without its calibration.
func Bare(address *url.URL) *url.URL {
	bare, options := *address, address.Query()
	for _, name := range []string{LevelsOption, NoSignalOption, BarsOption} {
		if options.Has(name) {
			options.Del(name)
			bare.RawQuery = options.Encode()
		}
	}
	return &bare
}

// FromURL reads the calibration in one of a node's URLs.
func FromURL(address *url.URL, node configs.Node) (c Calibration, err error) {
	options := address.Query()
	if options.Has(LevelsOption) {
		if c.Levels, err = ParseLevels(options.Get(LevelsOption)); err != nil {
			return c, status.Wrong.Mark(err)
		}
	}
	bars := options.Get(BarsOption)
	if c.ShowsBars = bars == BarsAreAScreen; options.Has(BarsOption) && !c.ShowsBars && bars != "nosignal" {
		return c, status.Wrong.Errorf("%s=%s: expected %s or nosignal", BarsOption, bars, BarsAreAScreen)
	}
	if c.InventsNothing = options.Get(NoSignalOption) == NoOwnPicture; options.Has(NoSignalOption) && !c.InventsNothing {
		if c.NoSignal, err = frame.Load(node.Path(&url.URL{Path: options.Get(NoSignalOption)})); err != nil {
			return c, status.Wrong.Errorf("%s: %w", NoSignalOption, err)
		}
	}
	return c, nil
}
