package studio

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/capture/record"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/cluster/replica"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/rig"
)

// firstFrame bounds the wait for the picture that a recording starts from.
const firstFrame = 10 * time.Second

// Take names where a recording goes.
type Take struct {
	Draft  string `json:"draft"`
	Script string `json:"script"`
}

// Recorded is a recording that has been saved.
type Recorded struct {
	Take
	Steps    int `json:"steps"`
	Patterns int `json:"patterns"`
	// Secrets are the names that the lab file must have for the script to run.
	Secrets  []string `json:"secrets,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

type recording struct {
	*record.Recorder
	lease context.Context
	// save stops the recording and saves it, once.
	save func() (Recorded, error)
}

// Record starts recording what the holder of a lease does to a node. If the lease
// ends before Stop is called, the recording is saved all the same.
func (s *Studio) Record(lease context.Context, by string, node configs.Node, devices rig.Devices, take Take) error {
	take.Script = strings.TrimSuffix(take.Script, ".loot")
	layout, _, err := rig.Keyboard(node)
	if err = errors.Join(err, checkDraftName(take.Draft), checkName("script", take.Script)); err != nil {
		return err
	}
	if devices.Video == nil || devices.Input == nil {
		return replica.Refuse(fmt.Errorf("recording needs both the video and the input of %s", node.Name))
	}
	// Found out only when it is saved, this would cost the recording.
	if s.host.Replica.Read(func(state *queue.State) { err = state.RoomFor(take.Draft) }); err != nil {
		return replica.Refuse(err)
	}
	r := &recording{Recorder: record.New(record.Options{Layout: layout, Lag: devices.VideoLag()}), lease: lease}
	filming, stop := context.WithCancel(lease)
	filmed := make(chan error, 1)
	begun, begin := context.WithTimeout(filming, firstFrame)
	defer begin()
	go func() {
		defer close(filmed)
		defer begin()
		if err := r.Video(devices.Video).Stream(filming, func(*frame.Frame) { begin() }); filming.Err() == nil {
			filmed <- err
		}
	}()
	<-begun.Done()
	r.save = sync.OnceValues(func() (Recorded, error) {
		s.forget(node.Name, r)
		stop()
		ended := <-filmed
		saved, err := s.save(by, r.Recorder, take)
		if ended != nil {
			saved.Warnings = append(saved.Warnings, "the video ended early, so the last steps lack their patterns: "+s.host.Redactor.Text(ended.Error()))
		}
		return saved, err
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.recordings == nil {
		stop()
		return status.Broken.Errorf("the daemon is stopping")
	}
	if other := s.recordings[node.Name]; other != nil && other.lease == lease {
		stop()
		return replica.Refuse(fmt.Errorf("%s is being recorded already", node.Name))
	}
	s.recordings[node.Name] = r
	s.saving.Go(func() {
		select {
		case <-filming.Done():
		case <-s.closing:
		}
		if _, err := r.save(); err != nil && !errors.Is(err, record.ErrEmpty) {
			zerolog.Ctx(s.host.Life()).Warn().Err(err).Msg("a recording was not saved")
		}
	})
	return nil
}

func (s *Studio) forget(node string, r *recording) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.recordings[node] == r {
		delete(s.recordings, node)
	}
}

func (s *Studio) save(by string, recorder *record.Recorder, take Take) (saved Recorded, err error) {
	ctx := s.host.Life()
	var empty bool
	_, err = s.edit(ctx, by, queue.Draft{Name: take.Draft}, "recorded "+take.Script, func(dir string) error {
		summary, err := recorder.Save(ctx, filepath.Join(dir, take.Script+".loot"))
		saved = Recorded{Take{take.Draft, project.Folder(dir).Name(summary.Path)}, summary.Steps, summary.Patterns, summary.Secrets, summary.Warnings}
		empty = errors.Is(err, record.ErrEmpty)
		return err
	})
	if empty {
		err = record.ErrEmpty
	}
	return saved, err
}

func (s *Studio) recording(lease context.Context, node string) *recording {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r := s.recordings[node]; r != nil && r.lease == lease {
		return r
	}
	return nil
}

// Stop ends a node's recording and saves it.
func (s *Studio) Stop(lease context.Context, node string) (Recorded, error) {
	r := s.recording(lease, node)
	if r == nil {
		return Recorded{}, replica.Refuse(fmt.Errorf("%s is not being recorded", node))
	}
	return r.save()
}

// Close saves the recordings under way, and waits for those that are being saved.
func (s *Studio) Close() {
	s.mu.Lock()
	s.recordings = nil
	s.mu.Unlock()
	close(s.closing)
	s.saving.Wait()
}

// Input returns a node's input device, which is recorded whenever a recording is under way.
func (s *Studio) Input(lease context.Context, node string, device hid.Device) hid.Device {
	return tapped{device, func() *recording { return s.recording(lease, node) }}
}

type tapped struct {
	hid.Device
	recording func() *recording
}

func (t tapped) Send(ctx context.Context, report hid.Report) error {
	if r := t.recording(); r != nil {
		return r.Input(t.Device).Send(ctx, report)
	}
	return t.Device.Send(ctx, report)
}
