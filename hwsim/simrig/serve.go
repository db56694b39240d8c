package simrig

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/grabber/correct"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/bmc"
	"github.com/lootrig/lootrig/hwsim/chip"
	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/kvmd"
	"github.com/lootrig/lootrig/link/vnc"
	"github.com/lootrig/lootrig/rig"
)

// Stand serves the simulated parts of any number of machines, on loopback ports
// and pseudo-terminals. Whatever takes input needs a secret that only Add returns.
type Stand struct {
	kit   Kit
	dir   string
	life  context.Context
	stop  context.CancelFunc
	group *errgroup.Group
	sites []*site
}

// NewStand starts with no machine. ctx supplies only values.
func NewStand(ctx context.Context, kit Kit) (*Stand, error) {
	dir, err := os.MkdirTemp("", "loot-sim-")
	if err != nil {
		return nil, err
	}
	s := &Stand{kit: kit, dir: dir}
	s.life, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.group, s.life = errgroup.WithContext(s.life)
	return s, nil
}

// Lost is closed when a part has lost its machine. Close then says how.
func (s *Stand) Lost() <-chan struct{} { return s.life.Done() }

// Close takes all parts away, which releases their keys. The machines stay open.
func (s *Stand) Close() error {
	s.stop()
	err := s.group.Wait()
	for _, at := range s.sites {
		err = errors.Join(err, at.closers.Close())
	}
	return errors.Join(err, os.RemoveAll(s.dir))
}

// site is one machine on a stand.
type site struct {
	*Stand
	machine rig.Devices
	// node is how a script reaches the machine through the parts.
	node configs.Node
	kit  Kit
	// closers follow the stand's group.
	closers rig.Closers
}

// Own is the part of a node that a stand takes the place of, and so has to open.
func Own(node configs.Node) configs.Node {
	node.Power, node.Media, node.Console = configs.Address{}, configs.Address{}, configs.Address{}
	node.PowerCommands, node.MediaCommands, node.ConsoleCommand = nil, nil, nil
	return node
}

// Add puts the parts in front of machines, which are Own of each node opened, and
// returns the nodes that reach them through those. Each name has faults of its own.
func (s *Stand) Add(nodes []configs.Node, machines []rig.Devices) ([]configs.Node, error) {
	// A part takes a frame or more to warm up, while those that are warm keep the processor busy.
	var building errgroup.Group
	through := make([]configs.Node, len(nodes))
	for i, node := range nodes {
		at := &site{Stand: s, machine: machines[i], node: node, kit: s.kit}
		at.kit.Faults.Seed = s.kit.Faults.Random(node.Name).Uint64()
		s.sites = append(s.sites, at)
		building.Go(func() error {
			if err := at.build(); err != nil {
				return fmt.Errorf("%s: %w", node.Name, err)
			}
			through[i] = at.node
			return nil
		})
	}
	return through, building.Wait()
}

func (s *site) build() error {
	if s.machine.Video == nil || s.machine.Input == nil {
		return errors.New("simulated parts need a machine with both video and input, such as sim://agenda or vnc://HOST:PORT")
	}
	s.node.Link, s.node.Video, s.node.Input, s.node.Start, s.node.Lag = configs.Address{}, configs.Address{}, configs.Address{}, nil, 0
	steps := []func() error{s.viewer, s.chip, s.controller}
	switch kit := s.kit; {
	case kit.Pod:
		return s.pod()
	case kit.PiKVM || kit.Comet:
		return s.piKVM()
	case kit.NanoKVM:
		return s.nanoKVM()
	case kit.JetKVM:
		return s.jetKVM()
	case kit.Dongle && kit.CH9329:
		steps = []func() error{s.dongle, s.chip, s.controller}
	case kit.Dongle:
		steps = []func() error{s.shareVideo, s.dongle, s.viewer, s.controller}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) run(work func(context.Context) error) {
	name := s.node.Name
	s.group.Go(func() error {
		if err := work(s.life); err != nil && s.life.Err() == nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

func (s *site) file(suffix string) string { return filepath.Join(s.dir, s.node.Name+suffix) }

func listen() (net.Listener, error) { return net.Listen("tcp", "127.0.0.1:0") }

// listenFaulty listens behind the plan's stalls and unplugging.
func (s *site) listenFaulty() (net.Listener, error) {
	listener, err := listen()
	if err != nil {
		return nil, err
	}
	return reliable(s.kit.Faults).Link().Listener(listener), nil
}

func (s *site) serveHTTP(listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	context.AfterFunc(s.life, func() { server.Close() })
	s.run(func(context.Context) error { return server.Serve(listener) })
}

// behindUSB returns the machine with the plan's faults of its USB port.
func (s *site) behindUSB() rig.Devices {
	machine, port := s.machine, s.kit.Faults.Port(s.machine.Input)
	s.run(func(ctx context.Context) error {
		<-ctx.Done()
		return port.Close()
	})
	machine.Input = port
	return machine
}

func (s *site) capture() dongle.Options {
	return dongle.Options{Size: s.kit.Size, Faults: s.kit.Faults}
}

func (s *site) dongle() error {
	capture := dongle.New(s.machine.Video, s.capture())
	own := s.file(".nosignal.png")
	if err := savePNG(own, capture.OwnPicture()); err != nil {
		return err
	}
	listener, err := s.listenFaulty()
	if err != nil {
		return err
	}
	s.run(capture.Run)
	s.serveHTTP(listener, capture)
	s.node.Video.URL = fmt.Sprintf("http://%v/stream?%s=%s", listener.Addr(), correct.NoSignalOption, url.QueryEscape(own))
	s.node.Lag = lagOf(s.machine, s.kit.Faults)
	return nil
}

func savePNG(path string, picture *image.YCbCr) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(png.Encode(file, frame.ToRGBA(picture, picture.Rect)), file.Close())
}

func (s *site) chip() error {
	simulated, port, ready := chip.New(s.machine.Input, chip.Options{Faults: s.kit.Faults, Lamps: s.machine.Lamps}), s.file(".tty"), make(chan struct{})
	s.run(func(ctx context.Context) error {
		defer simulated.Close()
		return simulated.Serve(ctx, port, func() { close(ready) })
	})
	s.node.Input.URL = (&url.URL{Scheme: "ch9329", Path: port}).String()
	select {
	case <-ready:
		return nil
	case <-s.life.Done():
		return context.Cause(s.life)
	}
}

// shareVideo lets two parts stream a machine that allows only one.
func (s *site) shareVideo() error {
	shared := &sharedVideo{Source: s.machine.Video}
	s.run(func(ctx context.Context) error { return shared.Source.Stream(ctx, shared.relay.Publish) })
	s.machine.Video = shared
	return nil
}

type sharedVideo struct {
	frame.Source
	relay frame.Relay
}

func (v *sharedVideo) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	return v.relay.Follow(ctx, deliver)
}

// viewer passes on, over VNC, whichever of video and input has no part.
func (s *site) viewer() error {
	layout, err := hid.LayoutNamed(s.node.Layout)
	if err != nil {
		return err
	}
	listener, err := listen()
	if err != nil {
		return err
	}
	server := &vnc.Server{Video: s.machine.Video, Layout: layout, Password: rand.Text()[:8], Name: s.node.Name}
	address := &s.node.Video
	if s.kit.Dongle {
		server.Input, address = s.behindUSB().Input, &s.node.Input
	} else {
		server.Video = s.kit.Faults.Video(server.Video)
	}
	address.URL = fmt.Sprintf("vnc://:%s@%v", server.Password, listener.Addr())
	s.run(func(ctx context.Context) error { return server.Serve(ctx, listener) })
	return nil
}

// controller gives a BMC to a machine whose power is in this process.
func (s *site) controller() error {
	if s.machine.Power == nil || s.node.Power.URL != "" || len(s.node.PowerCommands) > 0 {
		return nil
	}
	listener, err := listen()
	if err != nil {
		return err
	}
	options := bmc.Options{User: "sim", Password: rand.Text()}
	s.serveHTTP(listener, bmc.New(s.machine.Power, s.machine.Media, options))
	s.node.Power.URL = fmt.Sprintf("redfish+http://%s:%s@%v", options.User, options.Password, listener.Addr())
	return nil
}

func (s *site) piKVM() error {
	listener, err := s.listenFaulty()
	if err != nil {
		return err
	}
	machine := s.behindUSB()
	options := kvmd.Options{User: "sim", Password: rand.Text(), Comet: s.kit.Comet, RelativeMouse: s.kit.Faults.RelativeOnly, Capture: s.capture()}
	s.run(func(ctx context.Context) error { return kvmd.Serve(ctx, listener, machine, options) })
	s.node.Link.URL = fmt.Sprintf("pikvm+http://%s:%s@%v", options.User, options.Password, listener.Addr())
	s.node.Lag = lagOf(s.machine, s.kit.Faults)
	return nil
}
