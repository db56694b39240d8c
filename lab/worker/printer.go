package worker

import (
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	printEvery = 200 * time.Millisecond
	// batch lines fit in one event however JSON escapes them.
	batch = 32
)

// printer sends a script's output in batches, so that Print never waits for the queue.
type printer struct {
	send    func(lines []string)
	sending sync.Mutex

	mu      sync.Mutex
	waiting []string
	timer   *time.Timer
}

func startPrinter(send func(lines []string)) *printer {
	p := &printer{send: send}
	p.timer = time.AfterFunc(printEvery, p.flush)
	return p
}

func (p *printer) print(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.waiting) == 0 {
		p.timer.Reset(printEvery)
	}
	p.waiting = append(p.waiting, line)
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
