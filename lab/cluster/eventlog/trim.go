package eventlog

import (
	"context"
	"strconv"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
)

// checkpointBucket has what stands for the trimmed events, named by the last of them.
const checkpointBucket = "LOOT_CHECKPOINTS"

// Extent is what the event log holds: the events after Trimmed, up to Last.
type Extent struct{ Trimmed, Last, Bytes int64 }

// Extent asks the server, until it answers or ctx ends.
func (l *Log) Extent(ctx context.Context) (Extent, error) {
	for {
		once, cancel := context.WithTimeout(ctx, attempt)
		stream, err := l.js.Stream(once, streamName)
		cancel()
		if err == nil {
			state := stream.CachedInfo().State
			return Extent{max(int64(state.FirstSeq)-1, 0), int64(state.LastSeq), int64(state.Bytes)}, nil
		}
		if pause.For(ctx, retry) != nil {
			return Extent{}, status.Broken.Errorf("the queue did not answer: %w", err)
		}
	}
}

// Size is about what an entry adds to an Extent's Bytes.
func (e Entry) Size() int64 { return int64(len(e.Data)) + 100 }

// Trim deletes the events up to and including one, and keeps a checkpoint in
// their place. Several hosts may do so at once.
func (l *Log) Trim(ctx context.Context, seq int64, checkpoint []byte) error {
	bucket, err := l.bucket(ctx, checkpointBucket)
	if err != nil {
		return err
	}
	if _, err := bucket.PutBytes(ctx, strconv.FormatInt(seq, 10), checkpoint); err != nil {
		return err
	}
	if err := l.stream.Purge(ctx, jetstream.WithPurgeSequence(uint64(seq+1))); err != nil {
		return err
	}
	stored, err := bucket.List(ctx)
	for _, object := range stored {
		if at, _ := strconv.ParseInt(object.Name, 10, 64); at < seq && err == nil {
			err = l.erase(ctx, bucket, object)
		}
	}
	return err
}

// Checkpoint returns what Trim was given with the last event that it deleted.
func (l *Log) Checkpoint(ctx context.Context, trimmed int64) (checkpoint []byte, err error) {
	bucket, err := l.js.ObjectStore(ctx, checkpointBucket)
	if err == nil {
		checkpoint, err = bucket.GetBytes(ctx, strconv.FormatInt(trimmed, 10))
	}
	if err != nil {
		return nil, status.Broken.Errorf("the queue has lost its first %d events, and has nothing in their place: %w", trimmed, err)
	}
	return checkpoint, nil
}
