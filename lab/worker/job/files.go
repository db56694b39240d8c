package job

import (
	"context"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/lootrig/lootrig/internal/ipc"
	"github.com/lootrig/lootrig/lab/store/evidence"
)

// The daemon writes a process's evidence, since only it knows what the quota has room for.

type piece struct {
	ipc.Bulk
	Path string
}

// fileServer is the daemon's end.
type fileServer struct {
	kept *evidence.Attempt
	// open has an io.WriteCloser for each path.
	open sync.Map
}

func (f *fileServer) serve(p *ipc.Peer) {
	createFile.Handle(p, func(_ context.Context, path string) error {
		file, err := f.kept.Create(path)
		if err == nil {
			f.open.Store(path, file)
		}
		return err
	})
	writeFile.Handle(p, func(_ context.Context, next piece) (int, error) {
		if file, ok := f.open.Load(next.Path); ok {
			return file.(io.Writer).Write(next.Bytes())
		}
		return 0, os.ErrClosed
	})
	closeFile.Handle(p, func(_ context.Context, path string) error {
		if file, ok := f.open.LoadAndDelete(path); ok {
			return file.(io.Closer).Close()
		}
		return os.ErrClosed
	})
}

func (f *fileServer) closeAll() {
	for _, file := range f.open.Range {
		file.(io.Closer).Close()
	}
}

// remoteFile is the process's end.
type remoteFile struct {
	*ipc.Peer
	path string
}

func (s *server) create(path string) (io.WriteCloser, error) {
	if err := createFile.Call(s.Life(), s.Peer, path); err != nil {
		return nil, err
	}
	return remoteFile{s.Peer, path}, nil
}

func (f remoteFile) Write(p []byte) (written int, err error) {
	const longest = 64 << 10 // a key may be waiting behind it
	for part := range slices.Chunk(p, longest) {
		count, err := writeFile.Call(f.Life(), f.Peer, piece{ipc.BulkOf(part), f.path})
		if written += count; err != nil {
			return written, err
		}
	}
	return written, nil
}

func (f remoteFile) Close() error { return closeFile.Call(f.Life(), f.Peer, f.path) }
