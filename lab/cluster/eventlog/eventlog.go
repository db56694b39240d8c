// Package eventlog keeps a lab's events, in one order that every host sees, and
// its submitted projects, on NATS JetStream.
package eventlog

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
)

// Subject is where events are published.
const Subject = "loot.events"

const (
	streamName = "LOOT"
	// attempt bounds one request to the server; retry is the pause after one that failed.
	attempt = 5 * time.Second
	retry   = 250 * time.Millisecond
)

// Entry is one stored event.
type Entry struct {
	Seq int64
	// At is the server's time, so every host reads the same.
	At   time.Time
	ID   string
	Data []byte
}

// Log is an open connection to the store.
type Log struct {
	// ID tells this event log from any other, and Last was its end when it was opened.
	ID   string
	Last int64
	// Conn also carries what hosts say to each other without storing it.
	Conn *nats.Conn

	embedded *embedded
	js       jetstream.JetStream
	stream   jetstream.Stream
	replicas int
	projects jetstream.ObjectStore
}

// Open connects, and creates the event log if the server has none.
func Open(ctx context.Context, where Server) (_ *Log, err error) {
	l := &Log{}
	defer func() {
		if err != nil {
			l.Close()
		}
	}()
	if where.URL != "" {
		l.Conn, err = where.dial(ctx)
	} else if l.embedded, err = embed(ctx, where); err == nil {
		l.Conn, err = nats.Connect("", nats.InProcessServer(l.embedded), nats.MaxReconnects(-1), nats.ReconnectWait(retry))
	}
	if err != nil {
		return nil, err
	}
	if l.js, err = jetstream.New(l.Conn); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	// A cluster that has just started needs a moment to choose its leader.
	for {
		err = l.declare(ctx, max(where.Replicas, 1))
		if err == nil {
			return l, nil
		}
		if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, nats.ErrNoResponders) && len(l.Conn.ConnectedClusterName()) == 0 {
			return nil, status.Wrong.Errorf("--nats: the server has no JetStream; start it with -js")
		}
		if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && refusal.Code != 503 && l.Conn.ConnectedClusterName() == "" || pause.For(ctx, retry) != nil {
			return nil, status.Broken.Errorf("open the queue: %w", err)
		}
	}
}

func (l *Log) declare(ctx context.Context, replicas int) (err error) {
	ctx, cancel := context.WithTimeout(ctx, attempt)
	defer cancel()
	_, err = l.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: streamName, Description: rand.Text(), Subjects: []string{Subject},
		Storage: jetstream.FileStorage, Replicas: replicas, Duplicates: 10 * time.Minute,
	})
	if err != nil && !errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		return err
	}
	if l.stream, err = l.js.Stream(ctx, streamName); err != nil {
		return err
	}
	info := l.stream.CachedInfo()
	l.ID, l.Last = info.Config.Description, int64(info.State.LastSeq)
	l.replicas = info.Config.Replicas
	l.projects, err = l.bucket(ctx, projectBucket)
	return err
}

func (l *Log) bucket(ctx context.Context, name string) (jetstream.ObjectStore, error) {
	bucket, err := l.js.ObjectStore(ctx, name)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		return l.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: name, Replicas: l.replicas})
	}
	return bucket, err
}

// Close disconnects, and stops an embedded server.
func (l *Log) Close() {
	if l.Conn != nil {
		l.Conn.Close()
	}
	if l.embedded != nil {
		l.embedded.close()
	}
}

// Append stores an event, trying until it succeeds or ctx ends. The id, which
// must be unique, keeps a repeated try from storing it twice.
func (l *Log) Append(ctx context.Context, id string, data []byte) error {
	if limit := l.Conn.MaxPayload() - 1024; int64(len(data)) > limit {
		return fmt.Errorf("the queue takes events of at most %d KiB", limit>>10)
	}
	for {
		once, cancel := context.WithTimeout(ctx, attempt)
		_, err := l.js.Publish(once, Subject, data, jetstream.WithMsgID(id))
		cancel()
		if err == nil {
			return nil
		}
		if l.Conn.IsClosed() || pause.For(ctx, retry) != nil {
			return status.Broken.Errorf("the queue did not answer: %w", err)
		}
	}
}

// Follow hands apply every entry after a sequence number, in order and in
// batches, until ctx ends or apply fails.
func (l *Log) Follow(ctx context.Context, after int64, apply func([]Entry) error) error {
	var last Entry
	for {
		entries, stop := l.read(ctx, after)
		if err := l.confirm(ctx, last); err != nil {
			stop()
			return err
		}
		for first := range entries {
			batch := []Entry{first}
			for len(entries) > 0 && len(batch) < cap(entries) {
				batch = append(batch, <-entries)
			}
			if first.Seq != after+1 || batch[len(batch)-1].Seq != after+int64(len(batch)) {
				stop()
				return status.Broken.Errorf("the queue has lost events after number %d; start again in case another host has trimmed them, and give stream %s no limits", after, streamName)
			}
			if err := apply(batch); err != nil {
				stop()
				return err
			}
			last = batch[len(batch)-1]
			after = last.Seq
		}
		stop()
		if err := pause.For(ctx, retry); err != nil {
			return err
		}
	}
}

// confirm makes sure that the server still has an entry, or has trimmed it. One that lost its
// last events in a power cut gives their numbers to others, and lets a reader skip those.
func (l *Log) confirm(ctx context.Context, seen Entry) error {
	for seen.Seq != 0 {
		once, cancel := context.WithTimeout(ctx, attempt)
		stored, err := l.stream.GetMsg(once, uint64(seen.Seq))
		cancel()
		if err == nil && stored.Header.Get(jetstream.MsgIDHeader) == seen.ID {
			break
		}
		if err == nil || errors.Is(err, jetstream.ErrMsgNotFound) {
			if extent, err := l.Extent(ctx); err != nil || extent.Trimmed >= seen.Seq {
				return err
			}
			return status.Broken.Errorf("the NATS server has lost event %d, which this host has applied; move history.db* away before starting again", seen.Seq)
		}
		if err := pause.For(ctx, retry); err != nil {
			return err
		}
	}
	return nil
}

// read delivers entries until it is stopped, the link to the server is made anew, or anything goes wrong.
func (l *Log) read(ctx context.Context, after int64) (<-chan Entry, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	entries, reconnected := make(chan Entry, 1000), l.Conn.StatusChanged(nats.CONNECTED)
	go func() {
		defer l.Conn.RemoveStatusListener(reconnected)
		select {
		case <-reconnected:
			stop()
		case <-ctx.Done():
		}
	}()
	go func() {
		defer close(entries)
		consumer, err := l.stream.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{
			DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: uint64(after + 1),
			// A cluster may place a consumer on a server that is down. The library would
			// ask for the same one for ever; Follow asks for a new one.
			MaxResetAttempts: 1,
		})
		if err != nil {
			return
		}
		messages, err := consumer.Messages(jetstream.PullHeartbeat(2 * time.Second))
		if err != nil {
			return
		}
		defer messages.Stop()
		for {
			message, err := messages.Next(jetstream.NextContext(ctx))
			if err != nil {
				return
			}
			meta, err := message.Metadata()
			if err != nil {
				return
			}
			select {
			case entries <- Entry{int64(meta.Sequence.Stream), meta.Timestamp.UTC(), message.Headers().Get(jetstream.MsgIDHeader), message.Data()}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return entries, stop
}
