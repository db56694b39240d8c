package history

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"
)

// few tests are quicker to read through than to look for among all the matches of a common word.
const few = 2000

// TestFilter narrows a list of tests. Search is part of a file's, test's or node's name.
type TestFilter struct {
	Suite, Search string
	Standing      Standing
	Flaky         bool
}

// narrow adds all of the filter but its search.
func (f TestFilter) narrow(q *query) *query {
	if f.Flaky {
		q.text += " AND flaky"
	}
	return q.and("suite = ?", f.Suite).and("standing = ?", string(f.Standing))
}

// Tests lists tests, the one with the latest result first, keyed by that result.
// A search lists the newest test first, keyed by its ID.
func (s *Store) Tests(ctx context.Context, filter TestFilter, page Page) ([]Test, error) {
	from := " FROM tests WHERE 1"
	if filter.Flaky {
		from = " FROM tests INDEXED BY tests_flaky WHERE 1"
	}
	if filter.Search == "" {
		return newestFirst[Test](ctx, s, filter.narrow(&query{text: "SELECT body" + from}), "latest", page)
	}
	if utf8.RuneCountInString(filter.Search) < 3 {
		return nil, errors.New("search for at least three characters")
	}
	counting := filter.narrow(&query{text: "SELECT count(*) FROM (SELECT 1" + from})
	count, err := list[int](ctx, s, counting.text+" LIMIT ?)", append(counting.args, few+1)...)
	if err != nil {
		return nil, err
	}
	if count[0] <= few {
		q := filter.narrow(&query{text: "SELECT body" + from}).and("instr(lower(file || ' ' || name || ' ' || node), lower(?))", filter.Search)
		// The plus keeps SQLite from walking every test in order of ID.
		return newestFirst[Test](ctx, s, q, "+id", page)
	}
	phrase := `"` + strings.NewReplacer(`"`, `""`, "\x00", " ").Replace(filter.Search) + `"`
	q := &query{"SELECT body FROM test_names CROSS JOIN tests ON id = test_names.rowid WHERE test_names MATCH ?", []any{phrase}}
	return newestFirst[Test](ctx, s, filter.narrow(q), "test_names.rowid", page)
}
