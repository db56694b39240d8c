package progress

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"
)

// quick is how long work may take and not be mentioned.
const quick = 500 * time.Millisecond

// Task is work that prints nothing itself. Once it proves slow, a line on the terminal names it and counts its time.
type Task struct {
	what atomic.Value
	// Done ends the task, and wipes its line. It is called once.
	Done func()
}

// Start shows a task on standard error, if that is a terminal.
func Start(what string) *Task {
	if !Interactive(os.Stderr) {
		return start(io.Discard, what)
	}
	return start(os.Stderr, what)
}

func start(out io.Writer, what string) *Task {
	t, began, drawn := &Task{}, time.Now(), false
	t.Say(what)
	stop := everyTick(func() {
		if took := time.Since(began); took >= quick {
			fmt.Fprintf(out, "%s%s%4.1fs  %s%s", wipeLine, wrapOff, took.Seconds(), t.what.Load(), wrapOn)
			drawn = true
		}
	})
	t.Done = func() {
		if stop(); drawn {
			fmt.Fprint(out, wipeLine)
		}
	}
	return t
}

// Say changes the task's words.
func (t *Task) Say(what string) { t.what.Store(Printable(what)) }
