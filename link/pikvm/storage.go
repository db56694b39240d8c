package pikvm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"strconv"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/link/internal/upload"
	"github.com/lootrig/lootrig/power"
)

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
	source, base := upload.Image{Identity: image}, filepath.Base(image)
	if remote, err := url.Parse(image); err == nil && remote.Host != "" {
		base = path.Base(remote.Path)
	} else {
		if source, err = upload.Open(image); err != nil {
			return err
		}
		defer source.Close()
	}
	name, content := source.Name(base), source.Content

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
	for old := range state.Storage.Images {
		if upload.Replaces(name, old) {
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
