// Package studio is where the console makes scripts and patterns: it records,
// cuts and repairs into drafts. A draft is a project that the lab keeps. It can
// be run and downloaded, and nobody's own files change until they unpack it.
package studio

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/lootrig/lootrig/capture/repair"
	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/lab/host"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/patterns"
)

// suitePrefix keeps the runs of a draft out of the history of real suites.
const suitePrefix = "draft "

// Studio is safe for concurrent use.
type Studio struct {
	host *host.Host
	// editing spares this host's edits from colliding with each other.
	editing sync.Mutex

	// proposer remembers the screens that it has read, which an approval looks at again.
	proposer repair.Proposer
	// pointed has a *pointing for each node, until its lease ends.
	pointed sync.Map

	mu sync.Mutex
	// recordings is nil once closing is closed.
	recordings map[string]*recording
	closing    chan struct{}
	saving     sync.WaitGroup
}

// New makes the studio of a host.
func New(h *host.Host) *Studio {
	return &Studio{host: h, recordings: map[string]*recording{}, closing: make(chan struct{})}
}

// checkName refuses a name that is not safe as a path in any system.
func checkName(what, name string) error {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.@/", r)
	}
	if !fs.ValidPath(name) || len(name) > 200 || strings.ContainsFunc(name, odd) || strings.Contains("/"+name, "/.") {
		return fmt.Errorf("%q cannot name a %s: use letters, digits, - and _", clip.To(name, 40), what)
	}
	return nil
}

func checkDraftName(name string) error {
	if strings.Contains(name, "/") || len(name) > 64 {
		return errors.New("a draft's name has no / and at most 64 characters")
	}
	return checkName("draft", name)
}

// Drafts lists the drafts, the latest changed first.
func (s *Studio) Drafts() []queue.Draft {
	drafts := []queue.Draft{}
	s.host.Replica.Read(func(state *queue.State) { drafts = slices.AppendSeq(drafts, maps.Values(state.Drafts)) })
	slices.SortFunc(drafts, func(a, b queue.Draft) int { return b.Changed.Compare(a.Changed) })
	return drafts
}

// Draft returns one draft.
func (s *Studio) Draft(name string) (draft queue.Draft, err error) {
	s.host.Replica.Read(func(state *queue.State) { draft = state.Drafts[name] })
	if draft.Project == "" {
		err = fmt.Errorf("draft %q: %w", name, history.ErrNotFound)
	}
	return draft, err
}

// Delete deletes a draft.
func (s *Studio) Delete(ctx context.Context, by, name string) error {
	old, err := s.Draft(name)
	if err == nil {
		_, err = s.host.Ask(ctx, by, queue.Event{Revise: &queue.Revise{Draft: queue.Draft{Name: name}, Replaces: old.Project, What: "deleted"}})
	}
	return err
}

// Put writes a script into a draft or, if text is nil, deletes any of its files.
// replaces may refuse, given what the file holds now, or nil if there is none.
func (s *Studio) Put(ctx context.Context, by, name, file string, text []byte, replaces func(old []byte) error) (queue.Draft, error) {
	if !fs.ValidPath(file) || text != nil && (checkName("script", file) != nil || filepath.Ext(file) != ".loot") {
		return queue.Draft{}, errors.New("a script's name is letters, digits, - and _, and ends in .loot")
	}
	return s.edit(ctx, by, queue.Draft{Name: name}, "edited "+file, func(dir string) error {
		root, err := os.OpenRoot(dir)
		if err != nil {
			return err
		}
		defer root.Close()
		old, _ := root.ReadFile(file) // one that cannot be read cannot be written either
		if err := replaces(old); err != nil {
			return err
		}
		if text == nil && old != nil && filepath.Ext(file) == ".png" {
			return patterns.Remove(filepath.Join(dir, file))
		}
		if text == nil {
			return root.Remove(file)
		}
		return errors.Join(root.MkdirAll(filepath.Dir(file), 0o700), root.WriteFile(file, text, 0o600))
	})
}

// Run queues a draft. One that began as a run has that run's settings, unless on is given.
func (s *Studio) Run(ctx context.Context, by, name string, paths []string, on string) (int64, error) {
	draft, err := s.Draft(name)
	if err != nil {
		return 0, err
	}
	var origin queue.Run
	if draft.Run != 0 {
		// A draft may outlive that run's place in the history.
		if origin, err = s.host.History.Run(ctx, draft.Run); err != nil && !errors.Is(err, history.ErrNotFound) {
			return 0, err
		}
	}
	spec := origin.Spec
	if spec.Suite = suitePrefix + name; on != "" {
		spec.On, spec.Each = on, ""
	}
	if len(paths) > 0 {
		spec.Paths = paths
	}
	packed, err := s.host.EventLog.Project(ctx, draft.Project)
	if err != nil {
		return 0, err
	}
	return s.host.Submit(ctx, by, spec, packed)
}

// edit lets change work on a copy of a draft, which begins as fresh if it does not exist.
func (s *Studio) edit(ctx context.Context, by string, fresh queue.Draft, what string, change func(dir string) error) (queue.Draft, error) {
	if err := checkDraftName(fresh.Name); err != nil {
		return fresh, err
	}
	s.editing.Lock()
	defer s.editing.Unlock()
	for {
		revise := &queue.Revise{Draft: fresh, What: what}
		if old, err := s.Draft(fresh.Name); err == nil {
			revise.Draft, revise.Replaces = old, old.Project
		}
		err := s.revised(ctx, &revise.Draft, change)
		if err == nil {
			_, err = s.host.Ask(ctx, by, queue.Event{Revise: revise})
		}
		if err == nil {
			return s.Draft(fresh.Name)
		}
		if !errors.Is(err, queue.ErrDraftChanged) {
			return fresh, err
		}
	}
}

func (s *Studio) revised(ctx context.Context, draft *queue.Draft, change func(dir string) error) error {
	dir, err := os.MkdirTemp(s.host.Scratch(), "draft")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var before string
	if draft.Project != "" {
		var release func()
		if before, release, err = s.host.Projects.Open(ctx, draft.Project); err != nil {
			return err
		}
		defer release()
		if err := os.CopyFS(dir, os.DirFS(before)); err != nil {
			return err
		}
	}
	if err := change(dir); err != nil {
		return project.Folder(dir).Explain(err)
	}
	all, earlier := []string{"."}, map[string]bool{}
	for _, file := range draft.Files {
		earlier[file] = true
	}
	draft.Files = []string{}
	err = fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if all = append(all, file); before == "" || earlier[file] || differ(filepath.Join(before, file), filepath.Join(dir, file)) {
			draft.Files = append(draft.Files, file)
		}
		return nil
	})
	if err != nil {
		return err
	}
	packed, err := project.Pack(dir, all...)
	if err == nil {
		draft.Project, err = s.host.StoreProject(ctx, packed)
	}
	return err
}

func differ(a, b string) bool {
	first, errA := os.ReadFile(a)
	second, errB := os.ReadFile(b)
	return errA != nil || errB != nil || !bytes.Equal(first, second)
}
