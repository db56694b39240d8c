package jetkvm

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/internal/upload"
	"github.com/lootrig/lootrig/power"
)

// Insert implements power.Media. A file is uploaded, and a URL is read by the JetKVM as the machine needs it.
func (d *Device) Insert(ctx context.Context, image string) error {
	mode := map[bool]string{true: "CDROM", false: "Disk"}[power.IsDisc(image)]
	if remote, err := url.Parse(image); err == nil && remote.Host != "" {
		if err := d.Eject(ctx); err != nil {
			return err
		}
		return d.call(ctx, "mountWithHTTP", fields{"url": image, "mode": mode}, nil)
	}
	source, err := upload.Open(image)
	if err != nil {
		return err
	}
	defer source.Close()
	name := source.PlainName(image, filepath.Ext(image))
	if err := d.Eject(ctx); err != nil {
		return err
	}
	if err := d.store(ctx, name, source.Content); err != nil {
		return err
	}
	return d.call(ctx, "mountWithStorage", fields{"filename": name, "mode": mode}, nil)
}

// store uploads what the JetKVM lacks of an image, in place of its earlier revisions.
func (d *Device) store(ctx context.Context, name string, content *io.SectionReader) error {
	var stored struct{ Files []struct{ Filename string } }
	if err := d.call(ctx, "listStorageFiles", nil, &stored); err != nil {
		return err
	}
	for _, file := range stored.Files {
		switch old := strings.TrimSuffix(file.Filename, ".incomplete"); {
		case file.Filename == name:
			return nil
		case old != name && upload.Replaces(name, old):
			if err := d.call(ctx, "deleteStorageFile", fields{"filename": file.Filename}, nil); err != nil {
				return err
			}
		}
	}
	var begun struct {
		AlreadyUploadedBytes int64
		// DataChannel also names the upload to the web server.
		DataChannel string
	}
	if err := d.call(ctx, "startStorageFileUpload", fields{"filename": name, "size": content.Size()}, &begun); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, power.UploadLimit)
	defer cancel()
	target := d.web.base.JoinPath("storage/upload")
	target.RawQuery = url.Values{"uploadId": {begun.DataChannel}}.Encode()
	err := d.web.signIn(ctx)
	if err == nil {
		rest := io.NewSectionReader(content, begun.AlreadyUploadedBytes, content.Size()-begun.AlreadyUploadedBytes)
		err = d.web.post(ctx, target, "application/octet-stream", rest)
	}
	if err != nil {
		return status.Broken.Mark(fmt.Errorf("%s: uploading %s, for which it may have no room: %w", d.Name(), name, err))
	}
	return nil
}

// Eject implements power.Media.
func (d *Device) Eject(ctx context.Context) error {
	var mounted *struct{}
	if err := d.call(ctx, "getVirtualMediaState", nil, &mounted); err != nil || mounted == nil {
		return err
	}
	return d.call(ctx, "unmountImage", nil, nil)
}
