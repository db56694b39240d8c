package history

import (
	"github.com/lootrig/lootrig/lab/queue"
)

// Result is one try of a test, as the history has it.
type Result struct {
	ID int64 `json:"id"`
	queue.Result
	TestID int64 `json:"test_id"`
	// Standing is the test's, just after this result; empty if the result did not judge it.
	Standing Standing `json:"standing,omitempty"`
	// Superseded is set when the run tried the test again.
	Superseded bool `json:"superseded,omitempty"`
}

// Note is a line of the log of who did what.
type Note struct {
	ID int64 `json:"id"`
	queue.Note
}

// catchingUp is more changes at once than a lab's tests make.
const catchingUp = 500

// Record stores changes and the progress that they bring, all or nothing.
func (s *Store) Record(progress Progress, changes []queue.Change) error {
	w := &s.writer
	if err := w.pace(len(changes) > catchingUp); err != nil {
		return err
	}
	return w.transact(func() {
		for _, change := range changes {
			w.record(change)
		}
		w.exec("UPDATE progress SET journal = ?, seq = ?", progress.EventLog, progress.Seq)
		if progress.State != nil {
			w.exec("UPDATE progress SET state = ?", progress.State)
		}
	})
}

func (w *writer) record(c queue.Change) {
	switch {
	case c.Run != nil:
		standing := string(c.Run.Stage)
		if c.Run.Stage == queue.Done {
			standing = string(c.Run.Verdict)
		}
		w.exec("REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", c.Run.ID, c.Run.Spec.Suite, c.Run.Schedule, standing, w.json(c.Run))
	case c.Job != nil:
		w.exec("REPLACE INTO jobs VALUES (?, ?, ?)", c.Job.Run, c.Job.Index, w.json(c.Job.Job))
		if c.Job.Stage == queue.Done && c.Job.Fault == "" {
			w.retire(c.Job)
		}
	case c.Attempt != nil:
		w.exec("INSERT INTO attempts VALUES (?, ?, ?)", c.Attempt.ID, c.Attempt.Run, w.json(c.Attempt))
	case c.Result != nil:
		w.result(c.Result)
	case c.Line != nil:
		w.exec("INSERT INTO feed (run, line) VALUES (?, ?)", c.Line.Run, c.Line.Text)
	case c.Note != nil:
		note := Note{w.nextID("notes"), *c.Note}
		w.exec("INSERT INTO notes VALUES (?, ?)", note.ID, w.json(note))
		for _, node := range note.Nodes {
			w.exec("INSERT OR IGNORE INTO note_nodes VALUES (?, ?)", node, note.ID)
		}
	case c.Forget != nil:
		w.forget(c.Forget)
	}
}

func (w *writer) forget(old *queue.Forget) {
	for _, table := range []string{"feed", "results", "attempts", "jobs"} {
		w.exec("DELETE FROM "+table+" WHERE run <= ?", old.Run)
	}
	w.exec("DELETE FROM runs WHERE id <= ?", old.Run)
	const unused = " FROM tests WHERE NOT EXISTS (SELECT 1 FROM results WHERE test = tests.id)"
	w.exec("INSERT INTO test_names (test_names, rowid, text) SELECT 'delete', id, file || ' ' || name || ' ' || node" + unused)
	w.exec("DELETE" + unused)
	var oldest int64
	w.get(&oldest, "SELECT id FROM notes WHERE unixepoch(body ->> 'at') >= ? ORDER BY id LIMIT 1", old.Before.Unix())
	w.exec("DELETE FROM notes WHERE id < ?", oldest)
	w.exec("DELETE FROM note_nodes WHERE note < ?", oldest)
}

func (w *writer) result(r *queue.Result) {
	var run queue.Run
	w.getJSON(&run, "SELECT body FROM runs WHERE id = ?", r.Run)
	test := w.testOf(run.Spec.Suite, r)
	test.take(r, run.RerunOf != 0)
	test.Result = w.nextID("results")
	w.exec("REPLACE INTO tests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
		test.ID, test.Suite, test.File, test.Each, test.Name, test.Standing, test.Flaky, test.Result, w.json(test))

	if r.Try > 1 {
		w.exec(`UPDATE results INDEXED BY results_by_place SET final = 0, body = json_set(body, '$.superseded', json('true'))
			WHERE run = ? AND job = ? AND position = ?`, r.Run, r.Job, r.Test)
	}
	result := Result{ID: test.Result, Result: *r, TestID: test.ID}
	if _, is := judged(r.Verdict); is {
		result.Standing = test.Standing
	}
	w.exec("INSERT INTO results VALUES (?, ?, ?, ?, ?, 1, ?, ?, ?)", result.ID, r.Run, r.Job, r.Test, test.ID, r.Verdict, result.Standing, w.json(result))
	w.exec("INSERT INTO feed (run, result) VALUES (?, ?)", r.Run, result.ID)
}
