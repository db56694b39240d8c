package history

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/lab/queue"
)

// The sizes of a page.
const (
	DefaultPage = 100
	MaxPage     = 1000
)

// Page picks part of a list. From is the key of the last item already seen, or zero.
type Page struct {
	From  int64
	Limit int
}

// query builds a statement from fixed text; values travel only as arguments.
type query struct {
	text string
	args []any
}

// and adds a condition, unless its value is the zero one.
func (q *query) and(condition string, value any) *query {
	if value != "" && value != int64(0) {
		q.text, q.args = q.text+" AND "+condition, append(q.args, value)
	}
	return q
}

func newestFirst[T any](ctx context.Context, s *Store, q *query, key string, page Page) ([]T, error) {
	return paged[T](ctx, s, q.and(key+" < ?", page.From), key+" DESC", page)
}

func oldestFirst[T any](ctx context.Context, s *Store, q *query, key string, page Page) ([]T, error) {
	return paged[T](ctx, s, q.and(key+" > ?", page.From), key, page)
}

func paged[T any](ctx context.Context, s *Store, q *query, order string, page Page) ([]T, error) {
	return list[T](ctx, s, q.text+" ORDER BY "+order+" LIMIT ?", append(q.args, cmp.Or(page.Limit, DefaultPage))...)
}

// RunFilter narrows a list of runs. Standing is verdicts, or stages of a live run, with commas between them.
type RunFilter struct{ Suite, Schedule, Standing string }

// Runs lists runs, newest first.
func (s *Store) Runs(ctx context.Context, filter RunFilter, page Page) ([]queue.Run, error) {
	q := &query{text: "SELECT body FROM runs WHERE 1"}
	q.and("suite = ?", filter.Suite).and("schedule = ?", filter.Schedule)
	if filter.Standing != "" {
		list, _ := json.Marshal(strings.Split(filter.Standing, ",")) // strings always marshal
		q.and("standing IN (SELECT value FROM json_each(?))", string(list))
	}
	return newestFirst[queue.Run](ctx, s, q, "id", page)
}

// Run returns a run without its jobs.
func (s *Store) Run(ctx context.Context, id int64) (queue.Run, error) {
	return one[queue.Run](ctx, s, "run", "SELECT body FROM runs WHERE id = ?", id)
}

// Jobs lists all of a run's jobs.
func (s *Store) Jobs(ctx context.Context, run int64) ([]*queue.Job, error) {
	return list[*queue.Job](ctx, s, "SELECT body FROM jobs WHERE run = ? ORDER BY job", run)
}

// Attempts lists all of a run's attempts.
func (s *Store) Attempts(ctx context.Context, run int64) ([]queue.Attempt, error) {
	return list[queue.Attempt](ctx, s, "SELECT body FROM attempts WHERE run = ? ORDER BY id", run)
}

// Attempt returns one attempt.
func (s *Store) Attempt(ctx context.Context, id int64) (queue.Attempt, error) {
	return one[queue.Attempt](ctx, s, "attempt", "SELECT body FROM attempts WHERE id = ?", id)
}

// ResultFilter narrows a run's results. Either field leaves out superseded tries.
type ResultFilter struct {
	Verdict  queue.Verdict
	Standing Standing
}

// Results lists a run's results in the order in which they came.
func (s *Store) Results(ctx context.Context, run int64, filter ResultFilter, page Page) ([]Result, error) {
	q := &query{"SELECT body FROM results WHERE run = ?", []any{run}}
	q.and("final AND verdict = ?", string(filter.Verdict)).and("final AND standing = ?", string(filter.Standing))
	return oldestFirst[Result](ctx, s, q, "id", page)
}

// FinalResults lists the last try of each of a run's tests, in the order of its
// scripts. A script that left tests out has one more result, which says why.
func (s *Store) FinalResults(ctx context.Context, run int64) ([]Result, error) {
	results, err := list[Result](ctx, s, "SELECT body FROM results WHERE run = ? AND final ORDER BY job, position", run)
	if err != nil {
		return nil, err
	}
	jobs, err := s.Jobs(ctx, run)
	for _, job := range jobs {
		if job.Message != "" {
			results = append(results, Result{Result: job.Shortfall(run)})
		}
	}
	slices.SortStableFunc(results, func(a, b Result) int { return a.Job - b.Job })
	return results, err
}

// Count returns how many of a run's tests it left in a standing.
func (s *Store) Count(ctx context.Context, run int64, standing Standing) (count int, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT count(*) FROM results WHERE run = ? AND final AND standing = ?", run, standing).Scan(&count)
	return count, err
}

// FeedItem is a printed line or a result.
type FeedItem struct {
	ID     int64   `json:"id"`
	Line   *string `json:"line,omitempty"`
	Result *Result `json:"result,omitempty"`
}

// Feed lists a run's output and results in the order in which they came.
func (s *Store) Feed(ctx context.Context, run int64, page Page) ([]FeedItem, error) {
	q := &query{`SELECT '{"id":' || feed.id || coalesce(',"result":' || body, ',"line":' || json_quote(line)) || '}'
		FROM feed LEFT JOIN results ON results.id = feed.result WHERE feed.run = ?`, []any{run}}
	return oldestFirst[FeedItem](ctx, s, q, "feed.id", page)
}

// SuiteTests lists every test of a suite.
func (s *Store) SuiteTests(ctx context.Context, suite string) ([]Test, error) {
	return list[Test](ctx, s, "SELECT body FROM tests WHERE suite = ?", suite)
}

// Test returns one test.
func (s *Store) Test(ctx context.Context, id int64) (Test, error) {
	return one[Test](ctx, s, "test", "SELECT body FROM tests WHERE id = ?", id)
}

// TestResults lists a test's results through all runs, newest first.
func (s *Store) TestResults(ctx context.Context, test int64, page Page) ([]Result, error) {
	return newestFirst[Result](ctx, s, &query{"SELECT body FROM results WHERE test = ?", []any{test}}, "id", page)
}

// Notes lists who did what, newest first: to one node, or to any.
func (s *Store) Notes(ctx context.Context, node string, page Page) ([]Note, error) {
	if node == "" {
		return newestFirst[Note](ctx, s, &query{text: "SELECT body FROM notes WHERE 1"}, "id", page)
	}
	return newestFirst[Note](ctx, s, &query{"SELECT body FROM note_nodes JOIN notes ON id = note WHERE node = ?", []any{node}}, "note", page)
}
