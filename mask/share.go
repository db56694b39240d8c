package mask

import "io"

// sharer sends a Memory to the process that it is a copy from.
type sharer struct {
	stop chan struct{}
	done chan error
}

// Share gives send the memory's JSON after each change, so that it outlasts this process.
// Call it before any Mask has the memory. Closing returns once the last change is sent.
func (m *Memory) Share(send func(json []byte) error) io.Closer {
	s, changed := sharer{make(chan struct{}, 1), make(chan error, 1)}, make(chan struct{}, 1)
	m.changed = changed
	go func() {
		defer close(s.done)
		for last := false; !last; {
			select {
			case <-changed:
			case <-s.stop:
				if len(changed) == 0 {
					return
				}
				last = true
			}
			json, err := m.MarshalJSON()
			if err == nil {
				err = send(json)
			}
			if err != nil {
				s.done <- err
				return
			}
		}
	}()
	return s
}

func (s sharer) Close() error {
	select {
	case s.stop <- struct{}{}:
	default:
	}
	return <-s.done
}

func (m *Memory) announce() {
	select {
	case m.changed <- struct{}{}:
	default:
	}
}
