package schedule

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/lootrig/lootrig/lab/store/project"
)

const fetchLimit = 10 * time.Minute

var credentials = regexp.MustCompile(`://[^/\s]+@`)

// Source says where the project comes from, without credentials.
func (s *Schedule) Source() string {
	if s.Git == "" {
		return s.Folder
	}
	return credentials.ReplaceAllString(s.Git, "://") + " " + cmp.Or(s.Ref, "HEAD")
}

// Fetch packs the schedule's project as it is now, with its submodules. A git address is taken from
// labDir if it is a relative path, and is checked out under scratch.
func (s *Schedule) Fetch(ctx context.Context, labDir, scratch string) (packed []byte, commit string, err error) {
	if s.Git == "" {
		packed, err = project.Pack(s.Folder)
		return packed, "", err
	}
	tree, err := os.MkdirTemp(scratch, "git")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(tree)
	ctx, cancel := context.WithTimeout(ctx, fetchLimit)
	defer cancel()
	origin, files := s.origin(labDir)
	// The git program, unlike a library, knows the host's keys and credential helpers.
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"remote", "add", "--", "origin", origin}, // a submodule's address may be relative to it
		{"fetch", "--quiet", "--depth=1", "--no-tags", "--", "origin", cmp.Or(s.Ref, "HEAD")},
		{"checkout", "--quiet", "--detach", "FETCH_HEAD"},
		{"submodule", "update", "--quiet", "--init", "--recursive"},
		{"rev-parse", "HEAD"},
	} {
		git := exec.CommandContext(ctx, "git", append([]string{"-c", "protocol.file.allow=" + files}, args...)...)
		var complaint bytes.Buffer
		git.Dir, git.Stderr, git.WaitDelay = tree, &complaint, time.Second
		git.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0")
		output, err := git.Output()
		if err != nil {
			said := cmp.Or(strings.TrimSpace(complaint.String()), err.Error())
			return nil, "", fmt.Errorf("git %s: %s", args[0], credentials.ReplaceAllString(said, "://"))
		}
		commit = strings.TrimSpace(string(output))
	}
	packed, err = project.Pack(tree)
	return packed, commit, err
}

// origin is the repository's address from any folder, with git's policy on addresses that are paths.
// Only a repository on this host may name others on it as its submodules.
func (s *Schedule) origin(labDir string) (address, files string) {
	path := s.Git
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(labDir, path)) // on failure, there is no such folder
	}
	if _, err := os.Stat(path); err == nil {
		return path, "always"
	}
	if strings.HasPrefix(s.Git, "file://") {
		return s.Git, "always"
	}
	return s.Git, "user"
}
