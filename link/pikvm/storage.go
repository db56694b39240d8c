package pikvm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

// An upload is named after the file and its revision, so that an unchanged
// image is sent once, and a changed one replaces only our own earlier copy.
var uploadName = regexp.MustCompile(`^loot-[0-9a-f]{8}-(.+)$`)

type storageState struct {
	Enabled bool
	Storage struct {
		Images map[string]struct{ Complete bool }
	}
	Drive struct{ Connected, CDROM bool }
}

// Eject implements power.Media.
func (d *Device) Eject(ctx context.Context) error {
	_, err := d.disconnect(ctx)
	return err
}

func (d *Device) disconnect(ctx context.Context) (state storageState, err error) {
	switch err = d.api.get(ctx, "/msd", nil, &state); {
	case err != nil:
	case !state.Enabled:
		err = fmt.Errorf("%w: mass storage is disabled on %s", power.ErrUnsupported, d.api.name())
	case state.Drive.Connected:
		err = d.api.post(ctx, "/msd/set_connected", url.Values{"connected": {"0"}})
	}
	return state, err
}

// Insert implements power.Media. A file is uploaded, and a URL is fetched by the PiKVM.
func (d *Device) Insert(ctx context.Context, image string) error {
	var content *io.SectionReader
	base, revision := filepath.Base(image), ""
	if remote, err := url.Parse(image); err == nil && remote.Host != "" {
		base = path.Base(remote.Path)
	} else {
		file, err := os.Open(image)
		if err != nil {
			return status.Wrong.Mark(err)
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		content, revision = io.NewSectionReader(file, 0, info.Size()), fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	sum := sha256.Sum256([]byte(image + revision))
	name := fmt.Sprintf("loot-%x-%s", sum[:4], strings.TrimSpace(base))

	state, err := d.disconnect(ctx)
	// What is behind a URL may have changed, so it is fetched each time.
	if err == nil && (content == nil || !state.Storage.Images[name].Complete) {
		err = d.store(ctx, state, name, image, content)
	}
	if err == nil {
		err = d.api.post(ctx, "/msd/set_params", url.Values{"image": {name}, "cdrom": {strconv.FormatBool(power.IsDisc(image))}, "rw": {"0"}})
	}
	if err == nil {
		err = d.api.post(ctx, "/msd/set_connected", url.Values{"connected": {"1"}})
	}
	if err == nil && state.Drive.CDROM != power.IsDisc(image) {
		err = d.replug(ctx)
	}
	return err
}

// usbBreaker is the GPIO channel by which a PiKVM V3 or V4 unplugs itself from the machine.
const usbBreaker = "__v3_usb_breaker__"

// replug has the machine ask again what kind of drive it has, which it does only when USB is connected.
func (d *Device) replug(ctx context.Context) error {
	var gpio struct {
		State struct{ Outputs map[string]any }
	}
	if err := d.api.get(ctx, "/gpio", nil, &gpio); err != nil {
		return err
	}
	if gpio.State.Outputs[usbBreaker] == nil {
		zerolog.Ctx(ctx).Warn().Msgf("%s: the drive has changed between a disc and a USB stick, which the machine sees only once it restarts", d.api.name())
		return nil
	}
	// However the operation ends, the machine must get its keyboard back.
	set := func(state string) error {
		return d.api.post(context.WithoutCancel(ctx), "/gpio/switch", url.Values{"channel": {usbBreaker}, "state": {state}, "wait": {"1"}})
	}
	return errors.Join(set("0"), set("1"))
}

func (d *Device) store(ctx context.Context, state storageState, name, image string, content *io.SectionReader) error {
	base := func(name string) string { return uploadName.ReplaceAllString(name, "$1") }
	for old := range state.Storage.Images {
		if uploadName.MatchString(old) && base(old) == base(name) {
			if err := d.api.post(ctx, "/msd/remove", url.Values{"image": {old}}); err != nil {
				return err
			}
		}
	}
	if err := d.awaitListed(ctx, name, false); err != nil {
		return err
	}
	if err := d.upload(ctx, name, image, content); err != nil {
		return err
	}
	return d.awaitListed(ctx, name, true)
}

func (d *Device) upload(ctx context.Context, name, image string, content *io.SectionReader) error {
	ctx, cancel := context.WithTimeout(ctx, power.UploadLimit)
	defer cancel()
	query := url.Values{"image": {name}, "remove_incomplete": {"1"}}
	if content != nil {
		return d.api.call(ctx, http.MethodPost, "/msd/write", query, content, nil)
	}
	query.Set("url", image)
	return d.api.call(ctx, http.MethodPost, "/msd/write_remote", query, nil, nil)
}

// awaitListed waits for kvmd's list of images, which it checks each request against and refreshes only after a quiet second.
func (d *Device) awaitListed(ctx context.Context, name string, wanted bool) error {
	return await(ctx, d.api, "/msd", "its list of images did not follow a change to "+name, func(s storageState) bool {
		image, listed := s.Storage.Images[name]
		return listed == wanted && image.Complete == wanted
	})
}
