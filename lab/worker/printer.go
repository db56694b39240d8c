package worker

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lootrig/lootrig/internal/clip"
)

const (
	printEvery = 200 * time.Millisecond
	// The queue keeps this much of an attempt's output; the trace has all of it.
	longestLine = 4000
	mostLines   = 10_000
	mostBytes   = 1 << 20
	// batch lines fit in one event however JSON escapes them.
	batch = 32
)

// printer sends a script's output in batches, so that Print never waits for the queue.
type printer struct {
	send    func(lines []string)
	sending sync.Mutex

	mu           sync.Mutex
	waiting      []string
	lines, bytes int
	timer        *time.Timer
}

func startPrinter(send func(lines []string)) *printer {
	p := &printer{send: send}
	p.timer = time.AfterFunc(printEvery, p.flush)
	return p
}

func (p *printer) print(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	full := func() bool { return p.lines >= mostLines || p.bytes >= mostBytes }
	if full() {
		return
	}
	if len(p.waiting) == 0 {
		p.timer.Reset(printEvery)
	}
	line = clip.To(line, longestLine)
	p.waiting, p.lines, p.bytes = append(p.waiting, line), p.lines+1, p.bytes+len(line)
	if full() {
		p.waiting = append(p.waiting, "(the rest of this script's output is only in its report)")
	}
}

func (p *printer) flush() { p.flushBut(0) }

// flushBut sends what is waiting, unless that is under so many bytes. It then returns it instead.
func (p *printer) flushBut(most int) []string {
	p.sending.Lock()
	defer p.sending.Unlock()
	p.mu.Lock()
	lines := p.waiting
	p.waiting = nil
	p.mu.Unlock()
	if len(strings.Join(lines, "\n")) < most {
		return lines
	}
	for some := range slices.Chunk(lines, batch) {
		p.send(some)
	}
	return nil
}

func (p *printer) close() {
	p.timer.Stop()
	p.flush()
}
