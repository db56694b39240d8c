//go:build unix

package harness

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// ShortDir is a folder for one test whose path leaves room for the names of sockets.
func ShortDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "loot")
	Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// Unprivileged makes a command run as nobody if the test runs as root, and gives it its working folder.
func Unprivileged(t testing.TB, cmd *exec.Cmd) *exec.Cmd {
	if os.Getuid() == 0 {
		const nobody = 65534
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		Must(t, filepath.WalkDir(cmd.Dir, func(path string, _ fs.DirEntry, _ error) error {
			_ = os.Lchown(path, nobody, nobody) // a running program may have removed it
			return nil
		}))
	}
	return cmd
}
