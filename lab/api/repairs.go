package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/trace"
)

func (s *Server) proposeRepairs(c *call) error {
	run, err := s.pathRun(c)
	if err != nil {
		return err
	}
	return c.reply(s.studio.Propose(c.ctx, run, s.traceOf))
}

type approval struct {
	IDs      []string `json:"ids"`
	Variants bool     `json:"variants"`
}

func (s *Server) approveRepairs(c *call) error {
	var asked approval
	run, err := s.pathRun(c)
	if err = cmp.Or(err, c.read(&asked)); err != nil {
		return err
	}
	return c.reply(s.studio.Approve(c.ctx, c.user.Name, run, s.traceOf, asked.IDs, asked.Variants))
}

// traceOf implements studio.Traces.
func (s *Server) traceOf(ctx context.Context, id int64, scratch string) (string, error) {
	attempt, err := s.host.History.Attempt(ctx, id)
	if err != nil {
		return "", err
	}
	if dir := s.host.Evidence.Dir(id); attempt.Host == s.host.ID {
		if _, err := os.Stat(dir); err != nil {
			return "", errors.New("it has made room for newer evidence")
		}
		return dir, nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("http://%s/api/attempts/%d/evidence/%s", attempt.Host, id, trace.FileName), nil)
	if err != nil {
		return "", err
	}
	vouch(request, access.User{Name: s.host.Name, Role: access.View})
	response, err := s.peers.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("its host answered %s", response.Status)
	}
	file, err := os.CreateTemp(scratch, "")
	if err != nil {
		return "", err
	}
	_, err = io.Copy(file, response.Body)
	return file.Name(), errors.Join(err, file.Close())
}
