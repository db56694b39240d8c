package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/doctor/exchange"
	"github.com/lootrig/lootrig/grabber/correct"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/version"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

// ProbeVersion is that of a saved Probe's format.
const ProbeVersion = 1

// listening is how long a console and a keyboard's lamps are given to say something.
const listening = time.Second

// Probe is what was learned of one device. It holds no secret, and nothing that the machine showed or printed.
type Probe struct {
	Version int    `json:"version"`
	Loot    string `json:"loot"`
	// URL has neither user nor password.
	URL       string              `json:"url"`
	Findings  []Finding           `json:"findings"`
	Exchanges []exchange.Exchange `json:"exchanges"`
}

// Save writes a probe as JSON.
func (p Probe) Save(path string) error {
	text, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return err
	}
	return maybe.WriteFile(path, append(text, '\n'), 0o644)
}

// Device tries the device behind a node's link, of whatever kind, and changes neither power nor media.
// What is wrong with it is a finding. The error is for what is wrong with the URL, and the probe is whole even then.
func (d *Doctor) Device(ctx context.Context, node configs.Node) (Probe, error) {
	address, err := node.URL(node.Link)
	if err != nil {
		return Probe{}, err
	}
	var probe Probe
	recorder, noting := &exchange.Recorder{Secrets: d.Secrets}, *d
	noting.Report = func(finding Finding) {
		probe.Findings = append(probe.Findings, finding)
		d.Report(finding)
	}
	err = noting.device(dial.WithTap(ctx, recorder.Tap), node)
	if err != nil {
		probe.Findings = append(probe.Findings, Finding{Subject: node.Name, Level: Problem, Text: d.Secrets.Text(err.Error())})
	}
	bare := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path, RawQuery: exchange.Options(address.Query())}
	probe.Version, probe.Loot, probe.URL, probe.Exchanges = ProbeVersion, version.Number, d.Secrets.Text(bare.String()), recorder.Exchanges()
	return probe, err
}

func (d *Doctor) device(ctx context.Context, node configs.Node) error {
	nudges, err := d.nudges(node.Layout)
	if err != nil {
		return err
	}
	devices, err := d.Drivers.OpenLink(ctx, uncorrected(node, correct.LevelsOption), d.Secrets)
	if status.Of(err) == status.Broken && ctx.Err() == nil {
		d.fail(node.Name, err)
		return nil
	}
	if err != nil {
		return err
	}
	s := &station{node: node, rig: devices}
	defer d.close(s)
	d.say(node.Name, OK, "", "it opens, and can be a node's %s", strings.Join(keysFor(devices), ", "))
	d.askPower(ctx, s)
	d.askLamps(ctx, s)
	d.askConsole(ctx, s)
	if devices.Video != nil {
		if s.eye, err = watch(ctx, devices.Video); err == nil {
			err = d.measure(ctx, node, s, nudges, new(Result))
		}
	}
	if err != nil && ctx.Err() == nil {
		d.fail(node.Name, err)
	}
	return context.Cause(ctx)
}

// keysFor lists the keys of a lab file under which the devices can stand.
func keysFor(devices rig.Devices) (keys []string) {
	for _, key := range []struct {
		name string
		fits bool
	}{
		{"link", devices.Video != nil && devices.Input != nil}, {"video", devices.Video != nil}, {"input", devices.Input != nil},
		{"power", devices.Power != nil}, {"media", devices.Media != nil}, {"console", devices.Console != nil},
	} {
		if key.fits {
			keys = append(keys, key.name)
		}
	}
	return keys
}

func (d *Doctor) askPower(ctx context.Context, s *station) {
	sensor, senses := s.rig.Power.(power.Sensor)
	if !senses {
		return
	}
	switch on, err := sensor.IsOn(ctx); {
	case errors.Is(err, power.ErrUnsupported):
		d.say(s.node.Name, Note, "", "%v", err)
	case err != nil:
		d.fail(s.node.Name, err)
	case on:
		d.say(s.node.Name, OK, "", "the power is on")
	default:
		d.say(s.node.Name, OK, "if the machine is running, check the wire of its power LED, or the outlet's number", "the power is off")
	}
}

func (d *Doctor) askLamps(ctx context.Context, s *station) {
	if s.rig.Input == nil {
		return
	}
	ctx, heard := context.WithTimeout(ctx, listening)
	defer heard()
	if s.rig.Lamps != nil {
		_ = s.rig.Lamps(ctx, func(hid.LEDs) { heard() }) // it ends with ctx
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		d.say(s.node.Name, OK, "", "the keyboard's lamps are read back")
	} else {
		d.say(s.node.Name, Note, "turn Caps Lock off before a run", "the keyboard's lamps have not been reported, so the locks are taken to be right")
	}
}

func (d *Doctor) askConsole(ctx context.Context, s *station) {
	if s.rig.Console == nil {
		return
	}
	var printed []byte
	var dropped error
	stop := s.rig.Console.Listen(func(output []byte, lost error) { printed, dropped = append(printed, output...), cmp.Or(dropped, lost) })
	_ = pause.For(ctx, listening) // the caller sees that ctx has ended
	stop()
	garbage := strings.Count(strings.ToValidUTF8(string(printed), "\uFFFD"), "\uFFFD")
	switch {
	case dropped != nil:
		d.say(s.node.Name, Problem, "check that nobody else has the port, and any command in the URL", "%v", dropped)
	case len(printed) == 0:
		d.say(s.node.Name, Note, "restart the machine while the doctor runs, to see that it prints", "the console is connected, and printed nothing in %v", listening)
	case garbage > len(printed)/10:
		d.say(s.node.Name, Note, "check that the machine and the port have the same speed", "the console printed %d bytes, which do not look like text", len(printed))
	default:
		d.say(s.node.Name, OK, "", "the console printed %d bytes", len(printed))
	}
}
