package queue

import (
	"time"

	"github.com/lootrig/lootrig/lab/queue/leases"
)

// Version is that of stored events. A host stops at an event of a later one.
const Version = 2

// Event asks for one change; exactly one of its pointers is set. Events are
// stored for years, so a field never changes its name or its meaning.
type Event struct {
	Version int `json:"v"`
	// By names the person or the host that asked.
	By string `json:"by,omitempty"`

	Join  *Join        `json:"join,omitempty"`
	Leave *leases.Host `json:"leave,omitempty"`

	Submit   *Submit `json:"submit,omitempty"`
	Stop     *Stop   `json:"stop,omitempty"`
	Reported *int64  `json:"reported,omitempty"`
	Forget   *Forget `json:"forget,omitempty"`

	Watch *Watch `json:"watch,omitempty"`

	Claim  *Claim  `json:"claim,omitempty"`
	Start  *Start  `json:"start,omitempty"`
	Print  *Print  `json:"print,omitempty"`
	Finish *Finish `json:"finish,omitempty"`
	End    *End    `json:"end,omitempty"`

	Reserve *Reserve `json:"reserve,omitempty"`
	Renew   *Renew   `json:"renew,omitempty"`
	Release *Release `json:"release,omitempty"`
	Aside   *Aside   `json:"aside,omitempty"`
	Act     *Act     `json:"act,omitempty"`
	Revise  *Revise  `json:"revise,omitempty"`
}

// Routine reports whether the event only tells how a job is getting on, and so
// frees no node and neither starts nor ends a run.
func (e *Event) Routine() bool { return e.Start != nil || e.Print != nil || e.Finish != nil }

// Join announces a host and its machines. A new session interrupts whatever
// the host's last one was running; the same session only changes the machines.
type Join struct {
	Host     leases.Host      `json:"host"`
	Machines []leases.Machine `json:"machines"`
}

// Submit adds a run. One with a verdict is over before it begins, which is how
// a schedule records that it could not start.
type Submit struct {
	Run Run `json:"run"`
	// Due is the time that a schedule fires for; it fires once, whoever asks.
	Due time.Time `json:"due,omitzero"`
	// Report says that the run's host must send its result to a webhook.
	Report bool `json:"report,omitempty"`
}

// Watch stores what a host knows of its schedules, by their names.
type Watch struct {
	Host      string             `json:"host"`
	Schedules map[string]Watched `json:"schedules"`
}

// Watched says since when a schedule has had its times. It is zero for one that has been removed.
type Watched struct {
	Times string    `json:"times,omitempty"`
	Since time.Time `json:"since,omitzero"`
}

// Stop cancels a run, or ends one that has passed its deadline.
type Stop struct {
	Run     int64 `json:"run"`
	Overdue bool  `json:"overdue,omitempty"`
}

// Forget takes out of the history the runs up to and including one, and the log before a time.
type Forget struct {
	Run    int64     `json:"run"`
	Before time.Time `json:"before"`
}

// Claim leases nodes to a job, in the order of its needs.
type Claim struct {
	Run   int64       `json:"run"`
	Job   int         `json:"job"`
	Host  leases.Host `json:"host"`
	Nodes []string    `json:"nodes"`
}

// Start must be accepted before a test does anything.
type Start struct {
	Attempt int64  `json:"attempt"`
	Test    int    `json:"test"`
	Name    string `json:"name"`
	// Repeatable allows another start if this one is cut off.
	Repeatable bool `json:"repeatable,omitempty"`
	// Again is a retry within the attempt, of a failed test or of one that it builds on.
	Again bool `json:"again,omitempty"`
}

// Print carries a script's output.
type Print struct {
	Attempt int64    `json:"attempt"`
	Lines   []string `json:"lines"`
}

// Finish gives the verdict of the test that was started last.
type Finish struct {
	Attempt int64   `json:"attempt"`
	Test    int     `json:"test"`
	Outcome Outcome `json:"outcome"`
	// Former is the name that version 1 gave a table's row, by which the history finds its past.
	Former string `json:"former,omitempty"`
	// Lines are the last of the test's output, which spares them an event of their own.
	Lines []string `json:"lines,omitempty"`
	// Aside gives, by node, why it must be taken out of service.
	Aside map[string]string `json:"aside,omitempty"`
}

// End gives back a job's nodes. The job is queued again if it has tests that are due.
type End struct {
	Attempt int64 `json:"attempt"`
	// Fault is set if the attempt ended early, and Final if another would be no use.
	Fault   Verdict           `json:"fault,omitempty"`
	Final   bool              `json:"final,omitempty"`
	Message string            `json:"message,omitempty"`
	Aside   map[string]string `json:"aside,omitempty"`
	// Suspect is the node whose rig broke. It is set aside if it also did in its attempt before.
	Suspect string `json:"suspect,omitempty"`
}

// Reserve leases nodes to a person.
type Reserve struct {
	Needs []leases.Need `json:"needs"`
	For   Seconds       `json:"seconds"`
	Note  string        `json:"note,omitempty"`
}

// Renew makes a reservation last at least so much longer.
type Renew struct {
	Lease int64   `json:"lease"`
	For   Seconds `json:"seconds"`
}

// Release ends a reservation. With Expired, it does so only if its time is up.
type Release struct {
	Lease   int64 `json:"lease"`
	Expired bool  `json:"expired,omitempty"`
}

// Aside takes a node out of service or, with no reason, puts it back.
type Aside struct {
	Node   string `json:"node"`
	Reason string `json:"reason,omitempty"`
}

// Act records what a person does that changes nothing in the queue.
type Act struct {
	Action string   `json:"action"`
	Nodes  []string `json:"nodes,omitempty"`
	Detail string   `json:"detail,omitempty"`
}
