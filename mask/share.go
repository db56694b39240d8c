package mask

import (
	"io"
	"sync"
)

// sharer sends a Memory to the process that it is a copy from.
type sharer struct {
	memory     *Memory
	send       func(json []byte) error
	wake, stop chan struct{}
	stopOnce   sync.Once

	// mu is held while sending, so that changes arrive in order.
	mu     sync.Mutex
	sent   int
	failed error
}

// Share gives send the memory's JSON after each change, so that it outlasts this process.
// Call it before any Mask has the memory. Closing returns once the last change is sent.
func (m *Memory) Share(send func(json []byte) error) io.Closer {
	s := &sharer{memory: m, send: send, sent: m.version, wake: make(chan struct{}, 1), stop: make(chan struct{})}
	m.sharer = s
	go func() {
		for {
			select {
			case <-s.wake:
				_ = m.Flush() // the next Flush, or Close, gives the error
			case <-s.stop:
				return
			}
		}
	}()
	return s
}

// Flush returns once every change has reached the memory that this one is a copy of, if it is one. m may be nil.
func (m *Memory) Flush() error {
	if m == nil || m.sharer == nil {
		return nil
	}
	s := m.sharer
	s.mu.Lock()
	defer s.mu.Unlock()
	m.mu.Lock()
	version := m.version
	m.mu.Unlock()
	if version == s.sent || s.failed != nil {
		return s.failed
	}
	json, err := m.MarshalJSON()
	if err == nil {
		err = s.send(json)
	}
	s.sent, s.failed = version, err
	return err
}

func (s *sharer) Close() error {
	s.stopOnce.Do(func() { close(s.stop) })
	return s.memory.Flush()
}

func (s *sharer) announce() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
