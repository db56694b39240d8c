package doctor

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/grabber/correct"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
)

// Result is what a node's entry in the lab file should become.
type Result struct {
	// Changes has the node's name, and only the keys that change.
	Changes configs.Node
	// Files go beside the lab file.
	Files map[string][]byte
}

func (r Result) changed() bool {
	c := r.Changes
	return c.Link.URL+c.Video.URL+c.Input.URL != "" || c.Lag != 0 || len(r.Files) > 0
}

// videoOf is the key from which a node's video comes.
func videoOf(node *configs.Node) *configs.Address {
	if node.Video.URL != "" {
		return &node.Video
	}
	return &node.Link
}

// calibratable reports whether a URL takes the options of package correct.
func calibratable(address configs.Address) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(address.URL), ":")
	return slices.Contains([]string{"v4l2", "http", "https", "rtsp", "pikvm", "pikvm+http", "nanokvm", "nanokvm+http", "jetkvm", "jetkvm+http"}, scheme)
}

// withOption sets an option of a URL, or removes it if the value is empty.
func withOption(address configs.Address, name, value string) configs.Address {
	base, query, _ := strings.Cut(address.URL, "?")
	options := slices.DeleteFunc(strings.Split(query, "&"), func(option string) bool { return option == "" || strings.HasPrefix(option, name+"=") })
	if value != "" {
		options = append(options, name+"="+url.QueryEscape(value))
	}
	address.URL = strings.TrimSuffix(base+"?"+strings.Join(options, "&"), "?")
	return address
}

func (r *Result) setVideoOption(node configs.Node, name, value string) {
	was := *videoOf(&node)
	if now := withOption(was, name, value); strings.Contains(was.URL, name+"="+value) != (value != "") {
		if node.Video.URL != "" {
			r.Changes.Video = now
		} else {
			r.Changes.Link = now
		}
	}
}

// uncorrected is the node as its parts show it, without one of its calibrations.
func uncorrected(node configs.Node, option string) configs.Node {
	if video := videoOf(&node); calibratable(*video) {
		*video = withOption(*video, option, "")
	}
	node.Lag = 0
	return node
}

// Examine checks a node, and measures its colour range and lag.
func (d *Doctor) Examine(ctx context.Context, node configs.Node) (Result, error) {
	result := Result{Changes: configs.Node{Name: node.Name}}
	nudges, err := d.nudges(node.Layout)
	if err != nil {
		return result, err
	}
	err = d.visit(ctx, uncorrected(node, correct.LevelsOption), func(s *station) error {
		if s.eye == nil {
			d.say(node.Name, Note, "", "its devices open; it has no video to measure")
			return nil
		}
		return d.measure(ctx, node, s, nudges, &result)
	})
	return result, err
}

func (d *Doctor) measure(ctx context.Context, node configs.Node, s *station, nudges []nudge, result *Result) error {
	latest, err := s.eye.fresh()
	if err != nil {
		return err
	}
	if !latest.Signal {
		d.say(node.Name, Note, "turn the machine on, or check its video cable", "the grabber works, but has no signal")
		return nil
	}
	d.say(node.Name, OK, "", "video is %dx%d", latest.Size.X, latest.Size.Y)
	d.measureLevels(node, latest.Picture, result)
	d.askForNoSignal(node, s, latest.Suspect)
	if s.rig.Input == nil || d.Passive {
		return nil
	}
	return d.measureLag(ctx, node, s, nudges, result)
}

func (d *Doctor) measureLevels(node configs.Node, picture *image.YCbCr, result *Result) {
	if picture == nil || !calibratable(*videoOf(&node)) {
		return
	}
	switch levels, sure := correct.MeasureLevels(picture); {
	case !sure:
		d.say(node.Name, Note, "show a screen with both black and white on it, and run again", "the colour range cannot be told from this screen")
	case levels == correct.Full:
		d.say(node.Name, OK, "", "the colour range is full")
		result.setVideoOption(node, correct.LevelsOption, "")
	default:
		d.say(node.Name, OK, "", "black arrives as %d and white as %d; %s=%v corrects that", levels.Black, levels.White, correct.LevelsOption, levels)
		result.setVideoOption(node, correct.LevelsOption, levels.String())
	}
}

func (d *Doctor) askForNoSignal(node configs.Node, s *station, suspect bool) {
	if video := *videoOf(&node); suspect || calibratable(video) && !s.rig.SensesSignal && !strings.Contains(video.URL, correct.NoSignalOption+"=") {
		d.say(node.Name, Note, "pull the video cable and run  loot doctor --on "+node.Name+" --no-signal --write",
			"the grabber's own no-signal picture is not known, so nothing counts as gone or still on a plain screen")
	}
}

func (d *Doctor) measureLag(ctx context.Context, node configs.Node, s *station, nudges []nudge, result *Result) error {
	const rounds = 8
	zerolog.Ctx(ctx).Info().Str("node", node.Name).Msg("measuring the lag")
	followers, err := try(ctx, s.rig.Input, nudges, []*eye{s.eye}, rounds)
	response := followers[s.eye]
	switch {
	case errors.Is(err, hid.ErrOffline):
		d.say(node.Name, Problem, "turn the machine on, or check its USB cable", "%v", err)
		return nil
	case err != nil:
		return err
	case response == nil:
		fix := "check that the video and the keyboard belong to one machine; on a screen with no pointer, give keys that move something, as in --keys Down,Up"
		if strings.HasPrefix(node.Input.URL, "ch9329:") {
			fix += ". The firmware of some HP and Gigabyte machines is reported to ignore a CH9329"
		}
		d.say(node.Name, Note, fix, "the picture did not follow the input, so the lag is not measured")
		return nil
	}
	least, most := slices.Min(response.lags), slices.Max(response.lags)
	d.say(node.Name, OK, "", "the picture follows %s after %d to %d ms", response.nudge, least.Milliseconds(), most.Milliseconds())
	// A driver that knows its lag follows it better than one measurement does.
	if lag := allowance(most); s.rig.Lag == nil && lag != node.Lag {
		result.Changes.Lag = lag
	}
	return nil
}

// allowance is the lag to judge by. Too short a lag judges old pictures, and
// too long a one only costs time, so it adds a quarter and a frame at 25 Hz.
func allowance(longest time.Duration) time.Duration {
	const step = 10 * time.Millisecond
	return (longest + longest/4 + 40*time.Millisecond + step).Truncate(step)
}

// LearnNoSignal keeps what a node's grabber shows now as its own no-signal picture.
func (d *Doctor) LearnNoSignal(ctx context.Context, node configs.Node) (Result, error) {
	result := Result{Changes: configs.Node{Name: node.Name}}
	if !calibratable(*videoOf(&node)) {
		return result, status.Wrong.Errorf("%s: only a grabber has a no-signal picture to learn: v4l2, http, https, rtsp, pikvm, nanokvm or jetkvm", node.Name)
	}
	raw := uncorrected(uncorrected(node, correct.LevelsOption), correct.NoSignalOption)
	video := withOption(*videoOf(&raw), correct.BarsOption, correct.BarsAreAScreen)
	// The chip may be silent, with the machine off.
	raw = configs.Node{Name: node.Name, Video: video, Dir: node.Dir, Secrets: node.Secrets}
	err := d.visit(ctx, raw, func(s *station) error {
		picture, err := d.steadyPicture(s)
		if picture == nil {
			return err
		}
		var file bytes.Buffer
		if err := png.Encode(&file, frame.ToRGBA(picture, picture.Rect)); err != nil {
			return err
		}
		name := node.Name + ".nosignal.png"
		result.Files = map[string][]byte{name: file.Bytes()}
		result.setVideoOption(node, correct.NoSignalOption, name)
		d.say(node.Name, OK, "", "learned the grabber's no-signal picture")
		if correct.NewSignature(frame.NewPicture(picture.Rect.Max)).Matches(picture) {
			d.say(node.Name, Note, "", "that picture is black, so a wholly black screen will count as no signal too")
		}
		return nil
	})
	return result, err
}

func (d *Doctor) steadyPicture(s *station) (*image.YCbCr, error) {
	name, e := s.node.Name, s.eye
	// A dongle's first frames may be left over from before.
	const settling = time.Second
	from := time.Now().Add(settling)
	if err := pause.For(e.life, settling+longestLag); err != nil {
		return nil, err
	}
	latest, err := e.fresh()
	switch {
	case err != nil:
		return nil, err
	case !latest.Signal:
		fix := ""
		if !s.rig.SensesSignal {
			fix = "if only the video cable is pulled, add " + correct.NoSignalOption + "=" + correct.NoOwnPicture + " to its URL"
		}
		d.say(name, OK, fix, "the grabber reports loss of signal itself, so there is no picture to learn")
	case len(e.since(from)) > 0:
		d.say(name, Problem, "pull the video cable out of the grabber, or turn the machine off", "the picture changes, so it is not the grabber's own")
		return nil, nil
	}
	return latest.Picture, nil
}
