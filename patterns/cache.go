package patterns

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/lootrig/lootrig/internal/filename"
	"github.com/lootrig/lootrig/internal/textfile"
	"github.com/lootrig/lootrig/internal/version"
)

const (
	// compiledAtOnce is how many patterns a Cache loads in the plain way. A project of no more leaves no file.
	compiledAtOnce = 256
	// mostDigests bounds the cache's file.
	mostDigests = 200_000
)

// digest stands for a fact that this very program found out about some bytes.
type digest [16]byte

// Cache loads a large library. It gives the errors that Load would, but compiles a pattern only when that is first used.
// A file in the user's cache folder spares later runs the trial of pictures that have compiled before.
// Every file of a pattern is still read, and is known by its content alone, so the cache cannot be out of date.
// The zero value is ready, and it is safe for concurrent use.
type Cache struct {
	mu    sync.Mutex
	loads int
	// path is empty if there can be no file. program starts each digest.
	path, program string
	// proved has the file's digests and the new ones, and whether this run has needed each.
	proved map[digest]bool
	grown  bool
}

// Load is the function Load, with the work put off.
func (c *Cache) Load(path string) (*Pattern, error) {
	c.mu.Lock()
	c.loads++
	few := c.loads <= compiledAtOnce
	if !few && c.proved == nil {
		c.openLocked()
	}
	c.mu.Unlock()
	if few {
		return Load(path)
	}
	path = filename.OnDisk(path)
	sources, err := readSources(path, c.variants)
	if err != nil {
		return nil, err
	}
	p := &Pattern{name: path}
	for _, s := range sources {
		p.files = append(p.files, s.path)
		if key := c.digest("compiles", s.side.data, s.picture); !c.has(key) {
			if _, err := s.compile(); err != nil {
				return nil, err
			}
			c.add(key)
		}
	}
	p.looks = sync.OnceValue(func() []*look {
		looks, err := compileAll(sources)
		if err != nil {
			panic(fmt.Sprintf("%v, though %s says otherwise; delete that file", err, c.path))
		}
		return looks
	})
	return p, nil
}

// variants spares the parsing of a side file that is known to list none.
func (c *Cache) variants(side sideSource) ([]string, error) {
	if side.data == nil {
		return nil, nil
	}
	key := c.digest("has no variants", side.data)
	if c.has(key) {
		return nil, nil
	}
	names, err := side.variants()
	if err == nil && len(names) == 0 {
		c.add(key)
	}
	return names, err
}

func (c *Cache) digest(fact string, files ...[]byte) digest {
	hash := sha256.New()
	hash.Write([]byte(c.program + fact))
	for _, data := range files {
		hash.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(data))))
		hash.Write(data)
	}
	return digest(hash.Sum(nil))
}

func (c *Cache) has(key digest) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, known := c.proved[key]
	if known {
		c.proved[key] = true
	}
	return known
}

func (c *Cache) add(key digest) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.proved[key], c.grown = true, true
}

// openLocked reads the file. Any damage to it only makes digests that nothing has.
func (c *Cache) openLocked() {
	c.proved = map[digest]bool{}
	folder, folderErr := os.UserCacheDir()
	executable, _ := os.Executable() // without it, Stat fails
	info, err := os.Stat(executable)
	if folderErr != nil || err != nil {
		return
	}
	// Another build may judge a picture otherwise.
	c.path, c.program = filepath.Join(folder, "lootrig", "checked-patterns"), fmt.Sprintln(version.Number, executable, info.Size(), info.ModTime().UnixNano())
	data, _ := textfile.ReadBytes(c.path, mostDigests*int64(len(digest{}))) // without it, every picture is tried
	for key := range slices.Chunk(data, len(digest{})) {
		if len(key) == len(digest{}) {
			c.proved[digest(key)] = false
		}
	}
}

// Save writes what is new to the file. A failure costs the next run only time.
func (c *Cache) Save() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.grown || c.path == "" {
		return
	}
	if len(c.proved) > mostDigests {
		maps.DeleteFunc(c.proved, func(_ digest, needed bool) bool { return !needed })
	}
	var file bytes.Buffer
	for key := range c.proved {
		file.Write(key[:])
	}
	_ = writeFile(c.path, file.Bytes())
	c.grown = false
}
