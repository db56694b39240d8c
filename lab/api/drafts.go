package api

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"image"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"strings"

	"github.com/lootrig/lootrig/lab/console/studio"
	"github.com/lootrig/lootrig/lab/node/liveview"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/syntax"
)

const maxScript = 1 << 20

func (s *Server) drafts(c *call) error { return c.reply(s.studio.Drafts(), nil) }

func (s *Server) draft(c *call) error { return c.reply(s.studio.Draft(c.r.PathValue("name"))) }

func (s *Server) deleteDraft(c *call) error {
	return c.done(s.studio.Delete(c.ctx, c.user.Name, c.r.PathValue("name")))
}

// inDraft answers with the files of the path's draft at hand.
func (s *Server) inDraft(answer func(*call, queue.Draft, fs.FS) error) handler {
	return func(c *call) error {
		draft, err := s.studio.Draft(c.r.PathValue("name"))
		if err != nil {
			return err
		}
		dir, release, err := s.host.Projects.Open(c.ctx, draft.Project)
		if err != nil {
			return err
		}
		defer release()
		return answer(c, draft, os.DirFS(dir))
	}
}

func (s *Server) draftZip(c *call, draft queue.Draft, files fs.FS) error {
	return c.replyZip(files, draft.Files)
}

// draftFile never lets a browser take a submitted file for a page.
func (s *Server) draftFile(c *call, _ queue.Draft, files fs.FS) error {
	name, kind := c.r.PathValue("file"), "text/plain; charset=utf-8"
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return refused(http.StatusNotFound, "the draft has no such file")
	}
	if path.Ext(name) == ".png" {
		kind = "image/png"
	}
	c.w.Header().Set("Content-Type", kind)
	c.w.Header().Set("ETag", etag(data))
	_, _ = c.w.Write(data) // the client has gone
	return nil
}

func (s *Server) putDraftFile(c *call) error {
	text, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, maxScript))
	if err != nil {
		return err
	}
	draft, err := s.replaceDraftFile(c, text)
	if err == nil {
		c.w.Header().Set("ETag", etag(text))
	}
	return c.reply(draft, err)
}

func (s *Server) checkDraftFile(c *call) error {
	text, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, maxScript))
	draft, missing := s.studio.Draft(c.r.PathValue("name"))
	if err := cmp.Or(err, missing); err != nil {
		return err
	}
	mistakes, err := s.host.Review(c.ctx, draft.Project, c.r.PathValue("file"), string(text))
	return c.reply(review{append([]check.Finding{}, mistakes...), syntax.Keywords()}, err)
}

type review struct {
	Mistakes []check.Finding `json:"mistakes"`
	Keywords []string        `json:"keywords"`
}

func (s *Server) deleteDraftFile(c *call) error { return c.reply(s.replaceDraftFile(c, nil)) }

// replaceDraftFile honours If-Match and If-None-Match, so that one person's save does not undo another's.
func (s *Server) replaceDraftFile(c *call, text []byte) (queue.Draft, error) {
	file, expected, unexpected := c.r.PathValue("file"), c.r.Header.Get("If-Match"), c.r.Header.Get("If-None-Match")
	return s.studio.Put(c.ctx, c.user.Name, c.r.PathValue("name"), file, text, func(old []byte) error {
		names := func(tags string) bool { return old != nil && (tags == "*" || strings.Contains(tags, etag(old))) }
		if expected != "" && !names(expected) || names(unexpected) {
			return refused(http.StatusPreconditionFailed, "somebody else has saved or deleted %s meanwhile", file)
		}
		return nil
	})
}

func etag(data []byte) string { return fmt.Sprintf(`"%x"`, sha256.Sum256(data)) }

type draftRun struct {
	Paths []string `json:"paths"`
	On    string   `json:"on"`
}

func (s *Server) runDraft(c *call) error {
	var asked draftRun
	if err := c.read(&asked); err != nil {
		return err
	}
	id, err := s.studio.Run(c.ctx, c.user.Name, c.r.PathValue("name"), asked.Paths, asked.On)
	return s.replyRun(c, id, err)
}

type cutRequest struct {
	Draft string `json:"draft"`
	Name  string `json:"name"`
	X     int16  `json:"x"`
	Y     int16  `json:"y"`
	W     int16  `json:"w"`
	H     int16  `json:"h"`
}

func (s *Server) cut(c *call, screen liveview.Source) error {
	var asked cutRequest
	if err := c.read(&asked); err != nil {
		return err
	}
	shown, err := picture(c, screen)
	if err != nil {
		return err
	}
	area := image.Rectangle{Max: image.Pt(int(asked.W), int(asked.H))}.Add(image.Pt(int(asked.X), int(asked.Y)))
	places, err := s.studio.Cut(c.ctx, c.user.Name, asked.Draft, asked.Name, shown, area)
	return c.reply(map[string]int{"places": places}, err)
}

func (s *Server) startRecording(c *call, at *seat) error {
	var take studio.Take
	if err := c.read(&take); err != nil {
		return err
	}
	return c.done(s.studio.Record(at.current, c.user.Name, at.node.Config(), at.Devices, take))
}

func (s *Server) stopRecording(c *call, at *seat) error {
	return c.reply(s.studio.Stop(at.current, at.name))
}
