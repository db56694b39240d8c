package schedule

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/lootrig/lootrig/lab/project"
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

// Fetch packs the schedule's project as it is now. A git address is taken from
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
	// The git program, unlike a library, knows the host's keys and credential helpers.
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"fetch", "--quiet", "--depth=1", "--no-tags", "--", s.Git, cmp.Or(s.Ref, "HEAD")},
		{"checkout", "--quiet", "--detach", "FETCH_HEAD"},
		{"rev-parse", "HEAD"},
	} {
		git := exec.CommandContext(ctx, "git", append([]string{"--git-dir", tree + "/.git", "--work-tree", tree}, args...)...)
		var complaint bytes.Buffer
		git.Dir, git.Stderr, git.WaitDelay = labDir, &complaint, time.Second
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
