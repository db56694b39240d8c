package kernel

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/terminal"
	"github.com/lootrig/lootrig/power"
)

const (
	// consoleLimit is the most output kept for waits; older output is dropped.
	consoleLimit = 1 << 20
	// consoleQuiet is the silence after which no more is taken to be on its way.
	consoleQuiet = 200 * time.Millisecond
)

// Console is a node's serial line. Its fields are under the node's lock, and its offsets are those of text.
type Console struct {
	node *Node
	// telling keeps the lines for observers in order. It is taken before the node's lock.
	telling sync.Mutex

	text    *terminal.Text
	secrets *redact.Redactor
	// heard is when output last came, and written when the script last sent any.
	heard, written time.Time
	// lost is why the line is down now. gap is why output is missing from offset gapAt on, though it may be back.
	lost, gap error
	gapAt     int
	// gaps counts the times that it dropped.
	gaps int
	// quiet rings once the line has been silent for consoleQuiet.
	quiet *time.Timer

	// unread is the output since the last wait or power operation. told is what observers have not had.
	unread, told int
	// searches are those under way, of the wait and of handlers.
	searches map[*consoleSearch]bool
	// handled has, by trigger, the end of what last set it off.
	handled map[string]int
	// hidden is the echo of the last secret command.
	hidden redact.Span
}

func newConsole(n *Node) *Console {
	return &Console{
		node: n, text: terminal.New(), searches: map[*consoleSearch]bool{}, handled: map[string]int{},
		secrets: cmp.Or(n.options.Redactor, new(redact.Redactor)),
	}
}

// hear is the console's listener.
func (c *Console) hear(output []byte, lost error) {
	n := c.node
	n.locked(func() {
		if c.text.End()-c.text.Start() > 2*consoleLimit {
			c.text.Drop(c.text.End() - consoleLimit)
		}
		from := c.text.Write(output)
		if lost != nil {
			c.noteGap(lost)
		}
		c.unread, c.told = min(c.unread, from), min(c.told, from)
		for search := range c.searches {
			search.from, search.searched = min(search.from, from), min(search.searched, from)
		}
		c.heard, c.lost = time.Now(), lost
		c.awaitQuiet()
		n.changed()
	})
	c.tell(false)
}

// noteGap ends the line of text, so that what comes after the gap does not continue it. The node is locked.
func (c *Console) noteGap(cause error) {
	if c.lost == nil {
		c.gaps++
		if errors.Is(cause, power.ErrReconnecting) {
			c.text.Write([]byte("\n"))
		}
	}
	c.gap, c.gapAt = cause, c.text.End()
}

// close stops the console's timer, and tells of the last output.
func (c *Console) close() {
	c.node.locked(func() {
		if c.quiet != nil {
			c.quiet.Stop()
		}
	})
	c.Flush()
}

// awaitQuiet has the wait and the handlers judged again once the line is silent. The node is locked.
func (c *Console) awaitQuiet() {
	if c.quiet == nil {
		c.quiet = time.AfterFunc(consoleQuiet, func() {
			c.node.locked(c.node.changed)
			c.tell(false)
		})
	}
	c.quiet.Reset(consoleQuiet)
}

func (c *Console) isQuiet() bool { return c.lost != nil || time.Since(c.heard) >= consoleQuiet }

// forget drops the unread output. The node is locked.
func (c *Console) forget() { c.unread, c.gap = c.text.End(), c.lost }

// Flush tells observers of the output that was held back for the rest of its line.
func (c *Console) Flush() { c.tell(true) }

func (c *Console) tell(all bool) {
	c.telling.Lock()
	defer c.telling.Unlock()
	var lines string
	c.node.locked(func() { lines = c.untold(all) })
	var kept []string
	for line := range strings.Lines(lines) {
		// Firmware clears its screen with rows of spaces.
		if text := strings.TrimRight(line, " \n"); text != "" || line == "\n" {
			kept = append(kept, text)
		}
	}
	if kept != nil {
		c.node.report(Event{Kind: EventConsole, Text: strings.Join(kept, "\n")})
	}
}

// Write sends text. If it is a secret, observers are not shown it.
func (c *Console) Write(ctx context.Context, text string, secret bool) (Instant, error) {
	return c.send(ctx, text, text, secret, false)
}

// send reports typed as shown. hideEcho masks all output from now on, until the next send or until hidden is closed.
func (c *Console) send(ctx context.Context, typed, shown string, secret, hideEcho bool) (Instant, error) {
	n := c.node
	if err := n.begin(ctx, n.devices.Console != nil, "a serial console"); err != nil {
		return Instant{}, err
	}
	n.locked(func() {
		c.hidden.To = min(c.hidden.To, c.text.End())
		if hideEcho {
			c.hidden = redact.Span{From: c.text.End(), To: math.MaxInt}
		}
	})
	started := time.Now()
	_, err := io.WriteString(n.devices.Console, typed)
	if secret {
		shown = redact.Mask
	}
	at := Instant{Time: time.Now(), Doubt: time.Since(started)}
	n.locked(func() { c.written = at.Time })
	return n.ended(at, n.control(ctx, "console", err), Event{Kind: EventType, Text: shown})
}
