package nanokvm

import (
	"bytes"
	"context"
	"io"
	"mime/multipart"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/internal/upload"
	"github.com/lootrig/lootrig/power"
)

const imageFolder = "/data"

// Insert implements power.Media. The file is uploaded, and the NanoKVM plugs its USB port in again.
func (d *Device) Insert(ctx context.Context, image string) error {
	if strings.Contains(image, "://") || !power.IsDisc(image) {
		return status.Wrong.Errorf("a NanoKVM takes only an ISO image, from a file")
	}
	source, err := upload.Open(image)
	if err != nil {
		return err
	}
	defer source.Close()
	name := source.PlainName(image, ".iso")
	var stored struct{ Files []string }
	err = d.api.get(ctx, "storage/image", &stored)
	if err == nil && !slices.Contains(stored.Files, path.Join(imageFolder, name)) {
		err = d.store(ctx, stored.Files, name, source.Content)
	}
	if err != nil {
		return err
	}
	return d.api.post(ctx, "storage/image/mount", fields{"file": path.Join(imageFolder, name), "cdrom": true})
}

func (d *Device) store(ctx context.Context, stored []string, name string, content io.Reader) error {
	if err := d.Eject(ctx); err != nil {
		return err
	}
	for _, old := range stored {
		if upload.Replaces(name, path.Base(old)) {
			if err := d.api.post(ctx, "storage/image/delete", fields{"file": old}); err != nil {
				return err
			}
		}
	}
	// The form is written around the content, which may not fit in memory. Writing to a buffer does not fail.
	var around bytes.Buffer
	form := multipart.NewWriter(&around)
	_, _ = form.CreateFormFile("file", name)
	head := bytes.Clone(around.Next(around.Len()))
	_ = form.Close()
	ctx, cancel := context.WithTimeout(ctx, power.UploadLimit)
	defer cancel()
	return d.api.call(ctx, http.MethodPost, "download/file", form.FormDataContentType(), io.MultiReader(bytes.NewReader(head), content, &around), nil)
}

// Eject implements power.Media. It leaves USB alone if there is no image.
func (d *Device) Eject(ctx context.Context) error {
	var mounted struct{ File string }
	if err := d.api.get(ctx, "storage/image/mounted", &mounted); err != nil || mounted.File == "" {
		return err
	}
	return d.api.post(ctx, "storage/image/mount", fields{"file": ""})
}
