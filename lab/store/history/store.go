// Package history keeps what a lab has done in SQLite, and answers questions
// about it. Each host has its own copy, made from the event log's events.
package history

import (
	"context"
	"database/sql"
	_ "embed" // for the schema
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/lootrig/lootrig/internal/status"
)

const version = 2

//go:embed schema.sql
var schema string

// ErrNotFound means that the history has no such run, test or attempt.
var ErrNotFound = errors.New("not found")

// NoRoom reports whether an error of Record may come from a full disk.
func NoRoom(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	// The low byte is the kind, of which SQLite gives several for a full disk.
	return ok && slices.Contains([]int{sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN}, failure.Code()&0xFF)
}

// Store is an open history. One goroutine records; any number may read.
type Store struct {
	db *sql.DB
	// The writer has a connection of its own, so that no reader can hold up a test.
	writer writer
}

// Progress says how far through which event log the history has come.
type Progress struct {
	EventLog string
	Seq      int64
	// State is the queue's, at Seq or earlier. Recording nil keeps the last one.
	State []byte
}

// Open opens a history, creating it if need be.
func Open(path string) (*Store, error) {
	// SQLite would let everybody read it.
	file, err := os.OpenFile(path, os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	file.Close()
	// A power cut may cost the last commits, which the event log then repeats.
	const options = "?_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=temp_store(MEMORY)" +
		"&_pragma=journal_size_limit(8000000)"
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(8)
	db.SetMaxIdleConns(8)
	s := &Store{db: db, writer: writer{prepared: map[string]*sql.Stmt{}}}
	if s.writer.conn, err = db.Conn(context.Background()); err == nil {
		err = s.create()
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s *Store) create() error {
	var found int
	if err := s.db.QueryRow("PRAGMA user_version").Scan(&found); err != nil || found == version {
		return err
	}
	if found == 1 { // it has the same tables, and its rows take their new names when they next run
		_, err := s.db.Exec(fmt.Sprint("PRAGMA user_version = ", version))
		return err
	}
	if found != 0 {
		return fmt.Errorf("version %d is from a later release; this one reads version %d", found, version)
	}
	return s.writer.transact(func() { s.writer.exec(schema) })
}

// Close closes the store.
func (s *Store) Close() error {
	s.writer.close()
	return s.db.Close()
}

// Progress returns what was last recorded.
func (s *Store) Progress() (Progress, error) {
	var p Progress
	err := s.db.QueryRow("SELECT journal, seq, state FROM progress").Scan(&p.EventLog, &p.Seq, &p.State)
	return p, err
}

// list runs a query whose one column is the JSON of a T.
func list[T any](ctx context.Context, s *Store, query string, args ...any) (_ []T, err error) {
	defer func() { err = status.Broken.Mark(err) }()
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	found := []T{}
	for rows.Next() {
		var body sql.RawBytes
		var item T
		if err := rows.Scan(&body); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(body, &item); err != nil {
			return nil, err
		}
		found = append(found, item)
	}
	return found, rows.Err()
}

func one[T any](ctx context.Context, s *Store, what, query string, id int64) (item T, err error) {
	found, err := list[T](ctx, s, query, id)
	if err != nil {
		return item, err
	}
	if len(found) == 0 {
		return item, fmt.Errorf("%s %d: %w", what, id, ErrNotFound)
	}
	return found[0], nil
}
