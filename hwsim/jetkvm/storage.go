package jetkvm

import (
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// incomplete ends the name of a file until all of it has come.
const incomplete = ".incomplete"

type upload struct {
	path string
	size int64
}

func (s *Server) local(name string) (path string, err error) {
	if strings.Contains(name, "..") || filepath.IsAbs(name) || name == "" {
		return "", errors.New("the file's name is not allowed")
	}
	s.locked(func() { path = filepath.Join(s.dir, filepath.Base(name)) })
	return path, nil
}

func (s *Server) files(arguments) (any, error) {
	var dir string
	s.locked(func() { dir = s.dir })
	entries, err := os.ReadDir(dir)
	files := []fields{}
	for _, entry := range entries {
		files = append(files, fields{"filename": entry.Name()})
	}
	return fields{"files": files}, err
}

func (s *Server) remove(a arguments) (any, error) {
	path, err := s.local(a.Filename)
	if err != nil {
		return nil, err
	}
	return nil, os.Remove(path)
}

// beginUpload goes on from where an earlier one broke off.
func (s *Server) beginUpload(a arguments) (any, error) {
	path, err := s.local(a.Filename)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); err == nil {
		return nil, errors.New("the file exists")
	}
	var have int64
	if info, err := os.Stat(path + incomplete); err == nil {
		have = info.Size()
	}
	id := "upload_" + rand.Text()
	s.locked(func() { s.uploads[id] = upload{path, a.Size} })
	return fields{"alreadyUploadedBytes": have, "dataChannel": id}, nil
}

// receive succeeds also for a file of the wrong size, which then keeps its passing name.
func (s *Server) receive(w http.ResponseWriter, r *http.Request) {
	id, begun := r.URL.Query().Get("uploadId"), upload{}
	s.locked(func() {
		begun = s.uploads[id]
		delete(s.uploads, id)
	})
	if begun.path == "" {
		http.NotFound(w, r)
		return
	}
	if err := begun.add(r.Body); err != nil {
		http.Error(w, `{"error":"the upload failed"}`, http.StatusInternalServerError)
	}
}

func (u upload) add(content io.Reader) error {
	file, err := os.OpenFile(u.path+incomplete, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	size, _ := file.Seek(0, io.SeekEnd) // a failure gives the wrong size
	if err = errors.Join(err, file.Close()); err != nil || size != u.size {
		return err
	}
	return os.Rename(u.path+incomplete, u.path)
}

func (s *Server) mountFile(a arguments) (any, error) {
	path, err := s.local(a.Filename)
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return nil, err
	}
	return nil, s.mount(path, fields{"source": "Storage", "mode": a.Mode, "filename": a.Filename})
}

// mountURL hands the URL to the machine's drive, and fetches nothing itself.
func (s *Server) mountURL(a arguments) (any, error) {
	return nil, s.mount(a.URL, fields{"source": "HTTP", "mode": a.Mode, "url": a.URL})
}

func (s *Server) mount(image string, state fields) error {
	var busy bool
	s.locked(func() { busy = s.mounted != nil })
	switch {
	case busy:
		return errors.New("another image is mounted")
	case s.devices.Media == nil:
		return errors.New("the machine has no drive")
	}
	err := s.devices.Media.Insert(s.life, image)
	if err == nil {
		s.locked(func() { s.mounted = state })
	}
	return err
}

func (s *Server) unmount(arguments) (any, error) {
	s.locked(func() { s.mounted = nil })
	if s.devices.Media == nil {
		return nil, nil
	}
	return nil, s.devices.Media.Eject(s.life)
}
