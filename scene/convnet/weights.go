package convnet

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"unsafe"

	"github.com/lootrig/lootrig/internal/vector"
)

// Load reads what train/quantise.py writes: a line with the format's version, a line of JSON for header, and then
// the factors and weights of each block of each layer. The networks are fields of header, in the file's order.
func Load(file []byte, version string, header any, networks ...*Network) error {
	parts := bytes.SplitN(file, []byte("\n"), 3)
	if len(parts) < 3 || string(parts[0]) != version {
		return fmt.Errorf("the weights do not start with %q", version)
	}
	if err := json.Unmarshal(parts[1], header); err != nil {
		return err
	}
	data := bytes.NewBuffer(parts[2])
	for _, n := range networks {
		for _, l := range n.Layers {
			if err := l.load(data); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *layer) load(data *bytes.Buffer) error {
	groups := len(l.offsets(nil, 0))
	size := groups * vector.Channels * vector.Group
	for range l.Outputs / vector.Channels {
		var factors vector.Factors
		if err := binary.Read(data, binary.LittleEndian, &factors); err != nil || data.Len() < size {
			return errors.New("the weights end early")
		}
		l.blocks = append(l.blocks, vector.NewFilters(factors, unsafe.Slice((*vector.Weights)(unsafe.Pointer(&data.Next(size)[0])), groups)))
	}
	return nil
}
