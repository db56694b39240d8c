package trace

import (
	"encoding/json"
	"io"
	"time"
)

// Part is one of the traces that make up a run which was spread over machines.
type Part struct {
	Path string
	// Started is on a clock that all the parts share.
	Started time.Time
	// Amend may change each of the part's results.
	Amend func(*Result)
}

// Merge writes parts, which are in order of their starts, as one trace. Two
// parts that share a node must not overlap in time.
func Merge(out io.Writer, parts []Part) error {
	compressor, err := compress(out)
	if err != nil {
		return err
	}
	m := merger{out: compressor, stored: map[string]bool{}}
	for _, part := range parts {
		if err := m.add(part, parts[0].Started); err != nil {
			return err
		}
	}
	return compressor.Close()
}

type merger struct {
	out   io.Writer
	tests int
	// stored has the start, scripts and patterns that are already written.
	stored map[string]bool
}

func (m *merger) add(part Part, began time.Time) error {
	earlier := m.tests
	var data []byte
	for entry, err := range Read(part.Path) {
		if err != nil {
			return err
		}
		if entry.At += part.Started.Sub(began); entry.Test > 0 {
			entry.Test += earlier
			m.tests = max(m.tests, entry.Test)
		}
		switch entry.Kind {
		case KindStart:
			entry.Text = began.Format(time.RFC3339Nano)
			fallthrough
		case KindSource, KindPattern:
			if m.stored[entry.Text] {
				continue
			}
			m.stored[entry.Text] = true
		case KindResult:
			part.Amend(entry.Result)
		}
		kind := byte(recordEntry)
		if entry.Kind == KindFrame {
			kind, data = recordFrame, append(appendHead(data[:0], entry.Node, entry.At), entry.patch...)
		} else if data, err = json.Marshal(entry); err != nil {
			return err
		}
		if err := writeRecord(m.out, kind, data); err != nil {
			return err
		}
	}
	return nil
}
