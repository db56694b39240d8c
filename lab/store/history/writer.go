package history

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
)

// writer keeps its statements, which cost more to prepare than to run. In a
// transaction, it does nothing after its first error.
type writer struct {
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
	err      error
	bulk     bool
}

// pace spaces out the checkpoints, each of which waits for the disk, while there is much
// to write. Otherwise the log stays short, so that a full disk needs little room for it.
func (w *writer) pace(bulk bool) error {
	if bulk == w.bulk {
		return nil
	}
	pages := 1000
	if w.bulk = bulk; bulk {
		pages = 10_000
	}
	_, err := w.conn.ExecContext(context.Background(), fmt.Sprint("PRAGMA wal_autocheckpoint = ", pages))
	return err
}

// transact does without sql.Tx, which would prepare a connection's statements anew.
func (w *writer) transact(change func()) error {
	w.err = nil
	w.exec("BEGIN IMMEDIATE")
	change()
	if w.exec("COMMIT"); w.err != nil {
		_, _ = w.conn.ExecContext(context.Background(), "ROLLBACK") // the error may have done so already
	}
	return w.err
}

func (w *writer) close() {
	for _, statement := range w.prepared {
		if statement != nil {
			statement.Close()
		}
	}
	if w.conn != nil {
		w.conn.Close()
	}
}

func (w *writer) prepare(query string) *sql.Stmt {
	if w.err == nil && w.prepared[query] == nil {
		w.prepared[query], w.err = w.conn.PrepareContext(context.Background(), query)
	}
	return w.prepared[query]
}

func (w *writer) exec(query string, args ...any) {
	if statement := w.prepare(query); w.err == nil {
		_, w.err = statement.Exec(args...)
	}
}

// get reads one value, and reports whether there was a row.
func (w *writer) get(into any, query string, args ...any) bool {
	statement := w.prepare(query)
	if w.err != nil {
		return false
	}
	err := statement.QueryRow(args...).Scan(into)
	if !errors.Is(err, sql.ErrNoRows) {
		w.err = err
	}
	return err == nil
}

// getJSON is get for a body.
func (w *writer) getJSON(into any, query string, args ...any) bool {
	var body []byte
	if w.get(&body, query, args...) {
		w.err = json.Unmarshal(body, into)
	}
	return body != nil
}

func (w *writer) nextID(table string) (id int64) {
	w.get(&id, "SELECT coalesce(max(id), 0) + 1 FROM "+table)
	return id
}

func (w *writer) json(value any) string {
	body, err := json.Marshal(value)
	w.err = errors.Join(w.err, err)
	return string(body)
}
