package gadget

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lootrig/lootrig/internal/status"
)

// The kernel refuses a smaller CD, and cuts a larger one short without an error.
const smallestCD, largestCD = 300 * 2048, (256*60*75 - 1) * 2048

type medium struct {
	path    string
	optical bool
}

// Insert implements power.Media. The gadget is plugged in again with a read-only
// drive: a CD for an .iso of up to 2.3 GB, and otherwise a disk.
func (g *Gadget) Insert(ctx context.Context, image string) error {
	if strings.Contains(image, "://") {
		return status.Wrong.Errorf("a USB gadget takes an image from a file, not from a URL")
	}
	path, err := filepath.Abs(image)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return status.Wrong.Mark(err)
	}
	if !info.Mode().IsRegular() || info.Size() < 512 {
		return status.Wrong.Errorf("%s: not a disk image", image)
	}
	optical := isISO(path) && smallestCD <= info.Size() && info.Size() <= largestCD
	if !optical && bootsOnlyAsCD(path) {
		return status.Wrong.Errorf("%s boots only as a CD, and a USB gadget's CD has from 600 KiB to 2.3 GB; "+
			"make a hybrid ISO or a USB stick's image of it, or name it .img to insert it as a disk all the same", image)
	}
	return g.change(ctx, &medium{path, optical})
}

// bootsOnlyAsCD is true of an .iso that has El Torito's boot record, but not the boot sector of a hybrid.
func bootsOnlyAsCD(path string) bool {
	const signatureAt, bootRecordAt, bootRecord = 510, 17 * 2048, "\x00CD001\x01EL TORITO SPECIFICATION"
	file, err := os.Open(path)
	if err != nil {
		return false // the kernel says so when it is given the file
	}
	defer file.Close()
	has := func(at int64, text string) bool {
		found := make([]byte, len(text))
		_, err := file.ReadAt(found, at)
		return err == nil && string(found) == text
	}
	return isISO(path) && has(bootRecordAt, bootRecord) && !has(signatureAt, "\x55\xAA")
}

func isISO(path string) bool { return strings.EqualFold(filepath.Ext(path), ".iso") }

// Eject implements power.Media. The gadget is plugged in again without its drive.
func (g *Gadget) Eject(ctx context.Context) error { return g.change(ctx, nil) }

func (g *Gadget) change(ctx context.Context, next *medium) error {
	if err := g.take(ctx); err != nil {
		return err
	}
	defer func() { <-g.turn }()
	if next == nil && g.medium == nil {
		return nil
	}
	g.medium = next
	err := g.replug()
	if err != nil && next != nil {
		g.medium = nil // the keyboard must not go down with the drive
		err = errors.Join(fmt.Errorf("inserting %s: %w", next.path, err), g.replug())
	}
	if g.err == nil {
		g.awaitHost(ctx)
	}
	return err
}
