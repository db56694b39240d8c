package eventlog

import (
	"context"
	"errors"
	"testing"

	"github.com/nats-io/nats.go/jetstream"
)

// lagging is a replica of the store that lacks every object until it has been asked so many times.
type lagging struct {
	jetstream.ObjectStore
	misses int
}

func (s *lagging) GetBytes(ctx context.Context, name string, options ...jetstream.GetObjectOpt) ([]byte, error) {
	if s.misses > 0 {
		s.misses--
		return nil, jetstream.ErrObjectNotFound
	}
	return s.ObjectStore.GetBytes(ctx, name, options...)
}

func TestAProjectThatALaggingReplicaLacksIsAskedForAgain(t *testing.T) {
	l, err := Open(t.Context(), Server{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	name, err := l.PutProject(t.Context(), []byte("packed"))
	if err != nil {
		t.Fatal(err)
	}
	l.projects, l.replicas = &lagging{l.projects, 2}, 3
	if packed, err := l.Project(t.Context(), name); string(packed) != "packed" {
		t.Errorf("got %q, %v", packed, err)
	}
	if _, err := l.Project(t.Context(), "pruned"); !errors.Is(err, ErrNoProject) {
		t.Errorf("a project that no replica has gave %v", err)
	}
}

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
