package patterns

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"

	"github.com/lootrig/lootrig/frame"
)

// wireVersion is the latest, which added Home. A pattern without one still travels as version 1.
const wireVersion = 2

// A pattern travels as its sources, so that two ends need not share a compiler.
type wirePattern struct {
	Version int
	Name    string
	Looks   []wireLook
}

type wireLook struct {
	Name    string
	PNG     []byte
	Options Options
}

// MarshalBinary encodes the pattern with its variants.
func (p *Pattern) MarshalBinary() ([]byte, error) {
	wire := wirePattern{Version: 1, Name: p.name}
	for _, l := range p.looks() {
		if l.twin {
			continue
		}
		if l.options.Home != nil {
			wire.Version = wireVersion
		}
		var picture bytes.Buffer
		if err := png.Encode(&picture, l.picture); err != nil {
			return nil, err
		}
		wire.Looks = append(wire.Looks, wireLook{l.name, picture.Bytes(), l.options})
	}
	return json.Marshal(wire)
}

// UnmarshalBinary compiles what MarshalBinary wrote into a zero Pattern.
func (p *Pattern) UnmarshalBinary(data []byte) error {
	var wire wirePattern
	if err := json.Unmarshal(data, &wire); err != nil {
		return fmt.Errorf("encoded pattern: %w", err)
	}
	if wire.Version < 1 || wire.Version > wireVersion {
		return fmt.Errorf("encoded pattern: version %d, and this program reads up to version %d", wire.Version, wireVersion)
	}
	if len(wire.Looks) == 0 {
		return errors.New("encoded pattern: no picture")
	}
	var looks []*look
	for _, source := range wire.Looks {
		img, err := frame.Decode(source.Name, source.PNG)
		if err != nil {
			return err
		}
		made, err := newLooks(source.Name, img, source.Options)
		if err != nil {
			return err
		}
		looks = append(looks, made...)
	}
	*p = *ready(wire.Name, looks)
	return nil
}
