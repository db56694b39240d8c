//go:build !linux

package child

import "os"

func ownProgram() (string, error) { return os.Executable() }

func (s *Self) start() error { return s.cmd.Start() }

// Resident is the bytes of memory that the process occupies, or zero where that is not known.
func (*Self) Resident() int64 { return 0 }
