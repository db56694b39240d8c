package kvmd

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// storage is the mass storage drive, whose images are files in dir.
type storage struct {
	dir, chosen string
	connected   bool
	// cdrom is the kind of drive that is set, and seenAsCD the kind that the machine found when USB was last plugged in.
	cdrom, seenAsCD, unplugged bool
	// changed has when each image was last written or removed.
	changed map[string]time.Time
}

// listDelay is how long the list of images lags behind the disk. kvmd's takes a second.
const listDelay = 100 * time.Millisecond

func (s *storage) listed(path string) bool {
	_, err := os.Stat(path)
	return (err == nil) != (time.Since(s.changed[path]) < listDelay)
}

var errDisabled, errUnknownImage = errors.New("MSD is disabled"), errors.New("the image is not found in the storage")

func (s *server) storageState(*http.Request) (fields, error) {
	images := fields{}
	for path := range s.storage.changed {
		if s.storage.listed(path) {
			images[filepath.Base(path)] = fields{"complete": true}
		}
	}
	enabled := s.devices.Media != nil
	return fields{"enabled": enabled, "online": enabled, "busy": false, "storage": fields{"images": images}, "drive": fields{"connected": s.storage.connected, "cdrom": s.storage.cdrom}}, nil
}

// whileDisconnected guards an operation on the image that a request names.
func (s *server) whileDisconnected(operate func(r *http.Request, path string) error) func(*http.Request) (fields, error) {
	return func(r *http.Request) (fields, error) {
		switch name := r.URL.Query().Get("image"); {
		case s.devices.Media == nil:
			return nil, errDisabled
		case s.storage.connected:
			return nil, errors.New("MSD is connected to the server, but should not be for this operation")
		case !filepath.IsLocal(name) || name != filepath.Base(name) || name == ".":
			return nil, errors.New("the argument is not a valid MSD image name")
		default:
			return fields{}, operate(r, filepath.Join(s.storage.dir, name))
		}
	}
}

func (s *server) write(r *http.Request, path string) error {
	if r.ContentLength < 0 {
		return errors.New("the request has no Content-Length")
	}
	if s.storage.listed(path) {
		return errors.New("this image already exists")
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	s.mu.Unlock() // input goes on during an upload
	_, err = io.Copy(file, r.Body)
	s.mu.Lock()
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	s.storage.changed[path] = time.Now()
	return nil
}

func (s *server) remove(_ *http.Request, path string) error {
	if !s.storage.listed(path) {
		return errUnknownImage
	}
	s.storage.changed[path] = time.Now()
	return os.Remove(path)
}

func (s *server) choose(r *http.Request, path string) (err error) {
	if !s.storage.listed(path) {
		return errUnknownImage
	}
	if s.storage.chosen = path; r.FormValue("cdrom") != "" {
		s.storage.cdrom, err = strconv.ParseBool(r.FormValue("cdrom"))
	}
	return err
}

func (s *server) connect(r *http.Request) (fields, error) {
	wanted, err := strconv.ParseBool(r.FormValue("connected"))
	switch {
	case err != nil:
	case s.devices.Media == nil:
		err = errDisabled
	case wanted == s.storage.connected:
		err = errors.New("MSD is in that state already")
	case !wanted:
		err = s.devices.Media.Eject(r.Context())
	case s.storage.chosen == "":
		err = errors.New("the image is not selected")
	case s.storage.cdrom == s.storage.seenAsCD || !s.V4: // an older model's machine is taken to restart
		err = s.devices.Media.Insert(r.Context(), s.storage.chosen)
	}
	if err == nil {
		s.storage.connected = wanted
	}
	return fields{}, err
}

const usbBreaker = "__v3_usb_breaker__"

func (s *server) gpioState(*http.Request) (fields, error) {
	outputs := fields{}
	if s.V4 {
		outputs[usbBreaker] = fields{"online": true, "state": !s.storage.unplugged, "busy": false}
	}
	return fields{"state": fields{"inputs": fields{}, "outputs": outputs}}, nil
}

// switchUSB gives the machine an image that it could not read in the kind of drive that it knew.
func (s *server) switchUSB(r *http.Request) (fields, error) {
	plugged, err := strconv.ParseBool(r.FormValue("state"))
	if err != nil || !s.V4 || r.FormValue("channel") != usbBreaker {
		return nil, errors.New("GPIO channel is not found")
	}
	if drive := &s.storage; plugged && drive.unplugged && drive.connected && drive.seenAsCD != drive.cdrom {
		drive.seenAsCD = drive.cdrom
		err = s.devices.Media.Insert(r.Context(), drive.chosen)
	}
	s.storage.unplugged = !plugged
	return fields{}, err
}
