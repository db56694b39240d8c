package power

import (
	"errors"
	"io"
	"sync"
)

// Console is a machine's serial line.
type Console interface {
	io.Writer
	// Listen has hear called with all that the machine prints until stop, and with the
	// error that ends the line, or interrupts it if it is ErrReconnecting. A later listener takes the place of an earlier one.
	Listen(hear func(output []byte, lost error)) (stop func())
}

// NewConsole reads line from its first listener on, until line is closed. What
// comes between two listeners belongs to neither, and is dropped.
func NewConsole(line io.ReadWriter) Console { return &console{ReadWriter: line} }

// console has one reader for all listeners: a Read cannot be called off, so one
// that a listener left behind would take the next one's output.
type console struct {
	io.ReadWriter
	reading sync.Once

	mu   sync.Mutex
	hear *func([]byte, error)
	lost error
}

func (c *console) Listen(hear func([]byte, error)) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.hear = &hear; c.lost != nil {
		hear(nil, c.lost)
	}
	c.reading.Do(func() { go c.read() })
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.hear == &hear {
			c.hear = nil
		}
	}
}

func (c *console) read() {
	buffer := make([]byte, 4096)
	for {
		count, err := c.Read(buffer)
		c.mu.Lock()
		c.lost = err
		if c.hear != nil {
			(*c.hear)(buffer[:count], err)
		}
		c.mu.Unlock()
		if err != nil && !errors.Is(err, ErrReconnecting) {
			return
		}
	}
}
