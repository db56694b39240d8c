package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Log is the tests of a trace. Their entries and film, which may be far larger, stay in the file.
type Log struct {
	// Path is the trace's file.
	Path    string
	Started time.Time
	// Length is the time of the last entry or frame.
	Length time.Duration
	Tests  []*Test
	// Nodes are those that have a film, in order of their first frames.
	Nodes []string
	// Sources has each script's text, and Patterns each pattern's PNG, by path.
	Sources  map[string]string
	Patterns map[string][]byte
}

// Test is one case of a run.
type Test struct {
	// Result is Interrupted if the trace ends before the verdict.
	Result
	Number     int
	Start, End time.Duration
}

// Load reads a trace, or the one in a run's folder.
func Load(path string) (*Log, error) {
	log := &Log{Path: Locate(path), Sources: map[string]string{}, Patterns: map[string][]byte{}}
	tests := map[int]*Test{}
	wanted := func(head Entry) bool {
		log.Length = max(log.Length, head.At)
		if head.Kind == KindFrame && !slices.Contains(log.Nodes, head.Node) {
			log.Nodes = append(log.Nodes, head.Node)
		}
		return slices.Contains([]Kind{KindStart, KindSource, KindPattern, KindTest, KindResult}, head.Kind)
	}
	for entry, err := range readIf(path, wanted) {
		if err != nil {
			return nil, err
		}
		switch entry.Kind {
		case KindStart:
			log.Started, _ = time.Parse(time.RFC3339Nano, entry.Text) // only shown
		case KindSource:
			log.Sources[entry.Text] = string(entry.Data)
		case KindPattern:
			log.Patterns[entry.Text] = entry.Data
		case KindTest:
			test := &Test{Number: entry.Test, Start: entry.At, End: -1, Result: Result{
				Script: entry.Place.File, Name: entry.Text, Nodes: entry.Nodes, Started: log.Started.Add(entry.At),
				Verdict: Interrupted, Message: "the trace ends before the verdict",
			}}
			tests[entry.Test], log.Tests = test, append(log.Tests, test)
		case KindResult:
			if test := tests[entry.Test]; test != nil {
				test.Result, test.End = *entry.Result, entry.At
			}
		}
	}
	for _, test := range log.Tests {
		if test.End < 0 {
			test.End, test.Duration = log.Length, log.Length-test.Start
		}
	}
	return log, nil
}

// Each gives visit the entries of the log's tests that are of some kinds, in the order written.
func (l *Log) Each(visit func(*Test, Entry), kinds ...Kind) error {
	tests := make(map[int]*Test, len(l.Tests))
	for _, test := range l.Tests {
		tests[test.Number] = test
	}
	for entry, err := range Read(l.Path, kinds...) {
		if err != nil {
			return err
		}
		if test := tests[entry.Test]; test != nil {
			visit(test, entry)
		}
	}
	return nil
}

// Entries gathers each test's entries of some kinds, in order of time.
func (l *Log) Entries(kinds ...Kind) (map[*Test][]Entry, error) {
	entries := map[*Test][]Entry{}
	err := l.Each(func(test *Test, entry Entry) { entries[test] = append(entries[test], entry) }, kinds...)
	for _, list := range entries {
		slices.SortStableFunc(list, func(a, b Entry) int { return cmp.Compare(a.At, b.At) })
	}
	return entries, err
}

// Only returns the log with just the tests whose names contain one of texts, in either case. With no texts, that is all.
func (l *Log) Only(texts ...string) (*Log, error) {
	only := *l
	only.Tests = slices.DeleteFunc(slices.Clone(l.Tests), func(test *Test) bool { return !NameHas(test.Name, texts...) })
	for _, text := range texts {
		if text != "" && !slices.ContainsFunc(only.Tests, func(test *Test) bool { return NameHas(test.Name, text) }) {
			return nil, fmt.Errorf("%s: no test has %q in its name", l.Path, text)
		}
	}
	return &only, nil
}

// NameHas is the rule of every --test flag.
func NameHas(name string, texts ...string) bool {
	return len(texts) == 0 || slices.ContainsFunc(texts, func(text string) bool {
		return strings.Contains(strings.ToLower(name), strings.ToLower(text))
	})
}

// Node returns the filmed node of that name, or the only one if name is "".
func (l *Log) Node(name string) (string, error) {
	switch {
	case slices.Contains(l.Nodes, name):
		return name, nil
	case len(l.Nodes) == 0:
		return "", fmt.Errorf("%s holds no video", l.Path)
	case name == "" && len(l.Nodes) == 1:
		return l.Nodes[0], nil
	}
	return "", fmt.Errorf("%s holds the nodes %s; name one of them", l.Path, strings.Join(l.Nodes, ", "))
}
