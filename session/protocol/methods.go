package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/version"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/session"
	"github.com/lootrig/lootrig/trace"
	"github.com/lootrig/lootrig/trace/report"
)

func (s *server) hello(r *request) (any, error) {
	if r.params.Version != Version {
		return nil, fmt.Errorf("loot %s speaks version %d of the protocol, and not %d", version.Number, Version, r.params.Version)
	}
	if err := s.Ready(); err != nil {
		return nil, err
	}
	node := s.Node()
	return map[string]any{
		"version": Version, "loot": version.Number, "node": node.Name,
		"labels": append([]string{}, node.Labels...), "allowed": append([]string{}, s.Options().Allow...),
	}, nil
}

func (s *server) encoded(value session.Value, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return s.values.encode(value)
}

func (s *server) call(ctx context.Context, p params, depth int) (session.Value, error) {
	c, err := s.callOf(ctx, p, depth)
	if err != nil {
		return session.Value{}, err
	}
	return s.Call(ctx, c)
}

func (s *server) get(r *request) (session.Value, error) {
	c, err := s.callOf(r.ctx, r.params, 0)
	if err != nil {
		return session.Value{}, err
	}
	return s.Get(r.ctx, c.On, c.Name)
}

// ended is the answer to end.
type ended struct {
	Verdict  trace.Verdict `json:"verdict"`
	Message  string        `json:"message,omitempty"`
	Evidence string        `json:"evidence,omitempty"`
	Report   string        `json:"report,omitempty"`
	Pictures []string      `json:"pictures,omitempty"`
	// Lost tells of evidence that could not be written.
	Lost string `json:"lost,omitempty"`
}

func (s *server) end(r *request) (any, error) {
	if r.In != 0 {
		return nil, errors.New("a handler cannot end its test")
	}
	var outcome error
	why := errors.New(cmp.Or(r.Why, "the client gave no reason"))
	switch r.Outcome {
	case trace.Passed:
	case trace.Skipped:
		outcome = fmt.Errorf("%w: %w", builtin.ErrSkip, why)
	case trace.Failed, trace.Wrong, trace.Broken, trace.Interrupted:
		outcome = r.Outcome.Status().Mark(why)
		if s.last.id == string(r.Request) && status.Of(s.last.err) == r.Outcome.Status() {
			outcome = s.last.err
		}
	default:
		return nil, errors.New("outcome must be passed, skipped, failed, wrong, broken or interrupted")
	}
	result, lost := s.End(outcome, r.Stack)
	clear(s.handlers)
	answer := ended{Verdict: result.Verdict, Message: result.Message, Evidence: result.Evidence}
	if lost != nil {
		answer.Lost = s.redact(lost.Error())
	}
	if answer.Evidence == "" {
		return answer, nil
	}
	if result.Verdict.Status() != status.OK {
		answer.Report = filepath.Join(answer.Evidence, report.FileName)
	}
	for _, picture := range result.Pictures {
		answer.Pictures = append(answer.Pictures, filepath.Join(answer.Evidence, picture))
	}
	return answer, nil
}
