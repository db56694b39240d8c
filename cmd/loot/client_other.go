//go:build !unix

package main

import (
	"io"
	"os"
)

// watchClient returns standard input, and calls gone at its end, as only a write would tell whether a pipe is still read.
func watchClient(gone func()) io.Reader {
	in, feed := io.Pipe()
	go func() {
		_, err := io.Copy(feed, os.Stdin)
		feed.CloseWithError(err)
		gone()
	}()
	return in
}
