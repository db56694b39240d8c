package project

import (
	"context"
	"os"
	"sync"
	"time"
)

// linger keeps a project from one job to the next.
const linger = 20 * time.Second

// Cache unpacks each stored project once for all the jobs that use it.
type Cache struct {
	// Dir holds the unpacked projects.
	Dir   string
	Fetch func(ctx context.Context, name string) ([]byte, error)

	mu       sync.Mutex
	unpacked map[string]*unpacked
}

type unpacked struct {
	users int
	dir   func() (string, error)
}

// Open returns a project's folder, which must not be written to. Call release when done with it.
func (c *Cache) Open(ctx context.Context, name string) (dir string, release func(), err error) {
	return c.open(name, func() (string, error) {
		// One caller's cancellation must not fail the others.
		packed, err := c.Fetch(context.WithoutCancel(ctx), name)
		if err != nil {
			return "", err
		}
		return UnpackTemp(packed, c.Dir)
	})
}

// Adopt takes over the folder of a project that has just been stored, so that its first jobs need not unpack it again.
func (c *Cache) Adopt(name, dir string) {
	if _, release, err := c.open(name, func() (string, error) { return dir, nil }); err == nil {
		release()
	}
}

func (c *Cache) open(name string, unpack func() (string, error)) (dir string, release func(), err error) {
	c.mu.Lock()
	entry := c.unpacked[name]
	if entry == nil {
		entry = &unpacked{dir: sync.OnceValues(unpack)}
		if c.unpacked == nil {
			c.unpacked = map[string]*unpacked{}
		}
		c.unpacked[name] = entry
	}
	entry.users++
	c.mu.Unlock()
	dir, err = entry.dir()
	drop := func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		entry.users--
		if entry.users == 0 {
			delete(c.unpacked, name)
			os.RemoveAll(dir)
		}
	}
	if err != nil {
		drop()
		return "", nil, err
	}
	return dir, func() { time.AfterFunc(linger, drop) }, nil
}

// UnpackTemp unpacks a project into a new folder under parent, which the caller removes.
func UnpackTemp(packed []byte, parent string) (string, error) {
	dir, err := os.MkdirTemp(parent, "project")
	if err != nil {
		return "", err
	}
	if err := Unpack(packed, dir); err != nil {
		os.RemoveAll(dir)
		return "", err
	}
	return dir, nil
}
