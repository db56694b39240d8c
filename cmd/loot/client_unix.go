//go:build unix

package main

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// watchClient returns standard input, and calls gone once nobody can read standard output.
func watchClient(gone func()) io.Reader {
	go func() {
		for {
			output := []unix.PollFd{{Fd: int32(unix.Stdout), Events: unix.POLLHUP}}
			if _, err := unix.Poll(output, -1); !errors.Is(err, unix.EINTR) {
				if output[0].Revents&(unix.POLLHUP|unix.POLLERR) != 0 {
					gone()
				}
				return
			}
		}
	}()
	return os.Stdin
}
