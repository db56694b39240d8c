package child

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownProgram stays the running program when an upgrade replaces its file.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

func (s *Self) start() error {
	const pipeSize = 1 << 20
	s.cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	// A whole frame then crosses in few turns. The usual size only takes longer.
	if raw, err := s.in.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize) })
	}
	if err := s.cmd.Start(); err != nil {
		return err
	}
	// A host that runs out of memory should kill the child first, but the child can work without that.
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", s.cmd.Process.Pid), []byte("1000"), 0)
	return nil
}

// Resident is the bytes of memory that the process occupies, or zero where that is not known.
func (s *Self) Resident() int64 {
	var size, resident int64
	figures, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", s.cmd.Process.Pid)) // it may have ended
	_, _ = fmt.Sscan(string(figures), &size, &resident)
	return resident * int64(os.Getpagesize())
}
