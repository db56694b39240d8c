package history

import (
	"regexp"

	"github.com/lootrig/lootrig/lab/queue"
)

const ofScript = " FROM tests WHERE suite = ?1 AND file = ?2 AND node = ?3"

// formerName is how version 1 named a table's row: by its line, and then its first cells.
var formerName = regexp.MustCompile(`^(.* \(line) \d+(: .*\))$`)

// testOf finds the test of a result, or adds it. A row takes over the past that it has under its
// former name, on whichever line it then was.
func (w *writer) testOf(suite string, r *queue.Result) Test {
	test := Test{Suite: suite, File: r.File, Each: r.Each}
	if w.getJSON(&test, "SELECT body"+ofScript+" AND name = ?4", suite, r.File, r.Each, r.Name) {
		return test
	}
	parts := formerName.FindStringSubmatch(r.Former)
	if parts != nil && (w.getJSON(&test, "SELECT body"+ofScript+" AND name = ?4", suite, r.File, r.Each, r.Former) ||
		w.getJSON(&test, "SELECT body"+ofScript+" AND name > ?4 AND name < ?5 AND substr(name, -length(?6)) = ?6 ORDER BY +latest DESC",
			suite, r.File, r.Each, parts[1]+" ", parts[1]+"!", parts[2])) {
		w.exec("INSERT INTO test_names (test_names, rowid, text) VALUES ('delete', ?, ?)", test.ID, r.File+" "+test.Name+" "+r.Each)
	} else {
		test.ID = w.nextID("tests")
	}
	test.Name = r.Name
	w.exec("INSERT INTO test_names (rowid, text) VALUES (?, ?)", test.ID, r.File+" "+r.Name+" "+r.Each)
	return test
}

// retire marks as gone the tests that a job did not have, if it ran all of today's script. They would else fail for ever.
func (w *writer) retire(job *queue.JobChange) {
	var run queue.Run
	if !w.getJSON(&run, "SELECT body FROM runs WHERE id = ?", job.Run) || run.RerunOf != 0 || run.Spec.From != "" || len(run.Spec.Names())+len(run.Spec.Tags) > 0 {
		return
	}
	w.exec(`UPDATE tests SET standing = ?1, flaky = 0, body = json_set(body, '$.previous', standing, '$.standing', ?1, '$.flaky', json('false'))
		WHERE suite = ?2 AND file = ?3 AND node = ?4 AND +standing != ?1 AND body ->> 'run' < ?5`, Gone, run.Spec.Suite, job.File, job.Each, job.Run)
}
