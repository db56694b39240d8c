package kernel

import (
	"bytes"
	"context"
	"io"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/redact"
)

// consoleLimit is the most output kept for Wait; older output is dropped.
const consoleLimit = 1 << 20

// Console is a node's serial line.
type Console struct {
	node *Node
	// unread is the output since the last Wait or power operation, as of heard.
	unread []byte
	heard  time.Time
	lost   error
	// sought does not start in the first searched bytes of unread.
	sought   string
	searched int
	// line is the part of a line that observers have not been told of.
	line []byte
}

// hear is the console's listener.
func (c *Console) hear(output []byte, lost error) {
	n := c.node
	n.locked(func() {
		if len(c.unread) > 2*consoleLimit {
			c.unread, c.searched = bytes.Clone(c.unread[len(c.unread)-consoleLimit:]), 0
		}
		c.unread, c.heard, c.lost = append(c.unread, output...), time.Now(), lost
		n.changed()
	})
	// Whole lines, so that the redactor sees an echoed secret in one piece.
	if end := bytes.LastIndexByte(output, '\n'); end >= 0 {
		n.report(Event{Kind: EventConsole, Text: strings.TrimRight(string(append(c.line, output[:end]...)), "\r")})
		c.line, output = c.line[:0], output[end+1:]
	}
	if c.line = append(c.line, output...); len(c.line) > consoleLimit {
		c.line = c.line[:0]
	}
}

// forget drops the unread output. The node is locked.
func (c *Console) forget() { c.unread, c.searched = nil, 0 }

// take returns the unread output up to the end of text, if that has come. The node is locked.
func (c *Console) take(text string) (output string, found bool) {
	if c.sought != text {
		c.sought, c.searched = text, 0
	}
	at := bytes.Index(c.unread[c.searched:], []byte(text))
	if at < 0 {
		c.searched = max(len(c.unread)-len(text), 0)
		return "", false
	}
	end := c.searched + at + len(text)
	output, c.unread, c.searched = string(c.unread[:end]), c.unread[end:], 0
	return output, true
}

// Write sends text. If it is a secret, observers are not shown it.
func (c *Console) Write(ctx context.Context, text string, secret bool) (Instant, error) {
	n := c.node
	if err := n.begin(ctx, n.devices.Console != nil, "a serial console"); err != nil {
		return Instant{}, err
	}
	started := time.Now()
	_, err := io.WriteString(n.devices.Console, text)
	if secret {
		text = redact.Mask
	}
	at := Instant{Time: time.Now(), Doubt: time.Since(started)}
	return n.ended(at, n.control(ctx, "console", err), Event{Kind: EventType, Text: text})
}

// Wait waits for text, and returns the output up to its end, which no later Wait sees again.
func (c *Console) Wait(ctx context.Context, text string, timeout time.Duration) (string, error) {
	n := c.node
	if err := n.begin(ctx, n.devices.Console != nil, "a serial console"); err != nil {
		return "", err
	}
	var output string
	var at Instant
	var found bool
	var lost error
	clock := n.startClock(timeout)
	_, err := n.await(ctx, clock, func() bool {
		if !found {
			output, found = c.take(text)
			at.Time = c.heard
		}
		lost = c.lost
		return found || lost != nil
	})
	switch {
	case err != nil:
		return "", err
	case found:
		n.reached(at)
		return output, nil
	case lost != nil:
		return "", n.breakRig("console", lost)
	}
	return "", n.Fail(nil, "the console did not print %q %v", text, clock)
}
