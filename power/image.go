package power

import (
	"path"
	"slices"
	"strings"
	"time"
)

// UploadLimit is how long it may take to insert an image that has to be copied.
const UploadLimit = 2 * time.Hour

// IsDisc reports whether an image's path or URL names a CD or DVD, and not a USB stick.
func IsDisc(image string) bool {
	name, _, _ := strings.Cut(strings.ToLower(image), "?")
	return !slices.Contains([]string{".img", ".bin", ".raw"}, path.Ext(name))
}
