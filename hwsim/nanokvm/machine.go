package nanokvm

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lootrig/lootrig/power"
)

// press does what the buttons of an ATX machine do.
func (s *server) press(r request) (fields, error) {
	const heldToCut = 4000 // ms
	action := power.On
	switch {
	case r.Type != "power" && r.Type != "reset":
		return nil, errors.New("invalid power event")
	case s.devices.Power == nil || r.Type == "reset" && !s.powered:
		return nil, nil
	case r.Type == "reset":
		action = power.Reset
	case s.powered && r.Duration >= heldToCut:
		action = power.Off
	case s.powered:
		action = power.Shutdown
	}
	s.powered = action == power.On || action == power.Reset
	return nil, s.devices.Power.Power(s.life, action)
}

// folder is where clients see the images that are in dir.
const folder = "/data/"

var isoName = regexp.MustCompile(`^[a-zA-Z0-9._-]+\.(?i:iso)$`)

func (s *server) images(request) (fields, error) {
	entries, err := os.ReadDir(s.dir)
	var files []string
	for _, entry := range entries {
		files = append(files, folder+entry.Name())
	}
	return fields{"files": files}, err
}

func (s *server) local(file string) string { return filepath.Join(s.dir, path.Base(file)) }

func (s *server) receive(r *http.Request) error {
	const magicAt, magic = 0x8001, "CD001"
	upload, header, err := r.FormFile("file")
	if err != nil {
		return err
	}
	defer upload.Close()
	found := make([]byte, len(magic))
	_, _ = upload.ReadAt(found, magicAt) // a short file has none
	switch {
	case !isoName.MatchString(header.Filename) || strings.Contains(header.Filename, ".."):
		return errors.New("invalid filename")
	case string(found) != magic:
		return errors.New("file is not a valid ISO image")
	}
	file, err := os.Create(s.local(header.Filename))
	if err != nil {
		return err
	}
	_, err = io.Copy(file, upload)
	return errors.Join(err, file.Close())
}

func (s *server) remove(r request) (fields, error) {
	if !strings.HasPrefix(r.File, folder) || !isoName.MatchString(path.Base(r.File)) {
		return nil, errors.New("invalid arguments")
	}
	return nil, os.Remove(s.local(r.File))
}

func (s *server) mount(r request) (fields, error) {
	_, missing := os.Stat(s.local(r.File))
	if s.devices.Media == nil || r.File != "" && (missing != nil || !strings.HasPrefix(r.File, folder)) {
		return nil, errors.New("mount image failed")
	}
	if s.mounted = r.File; r.File == "" {
		return nil, s.devices.Media.Eject(s.life)
	}
	return nil, s.devices.Media.Insert(s.life, s.local(r.File))
}
