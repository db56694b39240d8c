package eventlog

import (
	"errors"
	"testing"

	"github.com/nats-io/nats.go/jetstream"
)

func TestPrunedProjectsLeaveNothingBehind(t *testing.T) {
	ctx := t.Context()
	l, err := Open(ctx, Server{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	var names []string
	for range 6 {
		name, err := l.PutProject(ctx, make([]byte, 10_000))
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, name)
	}
	if err := l.PruneProjects(ctx, 30_000, func(name string) bool { return name == names[0] }); err != nil {
		t.Fatal(err)
	}
	for i, name := range names {
		if _, err := l.Project(ctx, name); errors.Is(err, ErrNoProject) != (i >= 1 && i <= 3) {
			t.Errorf("project %d: %v", i, err)
		}
	}
	if listed, err := l.projects.List(ctx, jetstream.ListObjectsShowDeleted()); err != nil || len(listed) != 3 {
		t.Errorf("%d entries are left: %v", len(listed), err)
	}
}
