// Package ffmpeg runs the program ffmpeg as a codec, one picture at a time.
package ffmpeg

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/child"
)

// Need returns an error, which names the purpose and the package, unless ffmpeg is installed.
func Need(purpose string) error {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return fmt.Errorf("%s needs ffmpeg, which is not installed; on Debian: apt-get install ffmpeg", purpose)
	}
	return nil
}

// answerLimit allows for ffmpeg's start on a busy host.
const answerLimit = 10 * time.Second

// Filter is an ffmpeg that answers each picture before it is given the next.
type Filter struct {
	cmd        *exec.Cmd
	in         io.Writer
	out        *bufio.Reader
	complaints child.Tail
}

// Start takes the options of ffmpeg's input and of its output, and adds those that keep it from holding pictures back.
func Start(input, output []string) (*Filter, error) {
	words := slices.Concat(
		strings.Fields("ffmpeg -loglevel error -xerror -probesize 32 -fpsprobesize 0 -flags low_delay -threads 1"), input,
		strings.Fields("-i pipe:0 -filter_threads 1 -threads 1 -fps_mode passthrough -flush_packets 1"), output, []string{"pipe:1"})
	f := &Filter{cmd: child.Command(context.Background(), words, "", 0)}
	f.cmd.Stderr = &f.complaints
	in, err := f.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := f.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	f.in, f.out = in, bufio.NewReader(out)
	return f, f.cmd.Start()
}

// Exchange writes one picture, and has its answer read. After an error the filter is closed.
func (f *Filter) Exchange(picture []byte, read func(*bufio.Reader) error) error {
	limit := time.AfterFunc(answerLimit, f.kill)
	_, err := f.in.Write(picture)
	if err == nil {
		err = read(f.out)
	}
	if !limit.Stop() {
		err = fmt.Errorf("no answer for %v", answerLimit)
	}
	if err == nil {
		return nil
	}
	f.Close()
	return fmt.Errorf("ffmpeg: %s", cmp.Or(strings.TrimSpace(string(f.complaints)), err.Error()))
}

func (f *Filter) kill() { _ = f.cmd.Process.Kill() } // it may have ended already

// Close ends the process. It does nothing on a nil or closed Filter.
func (f *Filter) Close() {
	if f != nil && f.cmd.ProcessState == nil {
		f.kill()
		_ = f.cmd.Wait() // it was killed
	}
}
