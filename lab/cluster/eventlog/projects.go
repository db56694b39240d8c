package eventlog

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
)

const (
	projectBucket = "LOOT_PROJECTS"
	transfer      = 2 * time.Minute
	fetchTries    = 6
)

// ErrNoProject means that a project has made room for newer ones.
var ErrNoProject = errors.New("its project is no longer stored; submit it again")

// PutProject stores a packed project and returns its name.
func (l *Log) PutProject(ctx context.Context, packed []byte) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, transfer)
	defer cancel()
	name := rand.Text()
	if _, err := l.projects.PutBytes(ctx, name, packed); err != nil {
		return "", status.Broken.Errorf("store the project: %w", err)
	}
	return name, nil
}

// Project returns a packed project. It keeps trying while a cluster recovers from the loss of a server.
func (l *Log) Project(ctx context.Context, name string) ([]byte, error) {
	for try := 1; ; try++ {
		once, cancel := context.WithTimeout(ctx, min(attempt<<try, transfer))
		packed, err := l.projects.GetBytes(once, name)
		cancel()
		// A replica that lags does not have it yet.
		if errors.Is(err, jetstream.ErrObjectNotFound) && (l.replicas == 1 || try == fetchTries) {
			return nil, ErrNoProject
		}
		if err == nil || try == fetchTries || l.Conn.IsClosed() || pause.For(ctx, retry) != nil {
			return packed, status.Broken.Mark(err)
		}
	}
}

// PruneProjects keeps the stored projects within a budget of bytes. The newest
// stay, and those that are in use. It frees a tenth at a time, since it must list them all.
func (l *Log) PruneProjects(ctx context.Context, budget int64, inUse func(name string) bool) error {
	// overhead is more than the server stores with each object.
	const overhead = 1 << 10
	ctx, cancel := context.WithTimeout(ctx, transfer)
	defer cancel()
	if bucket, err := l.projects.Status(ctx); err != nil || int64(bucket.Size()) <= budget {
		return err
	}
	stored, err := l.projects.List(ctx)
	if err != nil {
		return err
	}
	slices.SortFunc(stored, func(a, b *jetstream.ObjectInfo) int { return b.ModTime.Compare(a.ModTime) })
	budget -= budget / 10
	for _, project := range stored {
		if budget -= int64(project.Size) + overhead; budget < 0 && !inUse(project.Name) {
			if err := l.erase(ctx, l.projects, project); err != nil {
				return err
			}
		}
	}
	return nil
}

// erase deletes an object, and the marker that the store would keep of it for ever.
func (l *Log) erase(ctx context.Context, bucket jetstream.ObjectStore, object *jetstream.ObjectInfo) error {
	if err := bucket.Delete(ctx, object.Name); err != nil {
		return err
	}
	// The names are those of NATS's design record ADR-20.
	stream, err := l.js.Stream(ctx, "OBJ_"+object.Bucket)
	if err != nil {
		return err
	}
	return stream.Purge(ctx, jetstream.WithPurgeSubject("$O."+object.Bucket+".M."+base64.URLEncoding.EncodeToString([]byte(object.Name))))
}
