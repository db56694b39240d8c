package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/trace"
)

const (
	uploadLimit = 10 * time.Minute
	feedWait    = 20 * time.Second
)

// Run is a run with its jobs and attempts.
type Run struct {
	queue.Run
	Attempts    []queue.Attempt `json:"attempts"`
	NewFailures int             `json:"new_failures"`
	Fixed       int             `json:"fixed"`
}

// Feed is the news of a run.
type Feed struct {
	// Seq is what to give as after, to wait for more.
	Seq   int64              `json:"seq"`
	Run   queue.Run          `json:"run"`
	Items []history.FeedItem `json:"items"`
	// Running are the tests under way, and Waiting is what holds up the rest.
	Running []queue.Result `json:"running"`
	Waiting string         `json:"waiting,omitempty"`
}

func (s *Server) runs(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	return c.reply(s.host.History.Runs(c.ctx, history.RunFilter{Suite: c.query("suite"), Schedule: c.query("schedule"), Standing: c.query("standing")}, page))
}

// pathRun returns the run that the path names.
func (s *Server) pathRun(c *call) (queue.Run, error) {
	id, err := c.number("id")
	if err != nil {
		return queue.Run{}, err
	}
	return s.host.History.Run(c.ctx, id)
}

func (s *Server) run(c *call) error {
	var run Run
	var errs [5]error
	past := s.host.History
	run.Run, errs[0] = s.pathRun(c)
	run.Jobs, errs[1] = past.Jobs(c.ctx, run.ID)
	run.Attempts, errs[2] = past.Attempts(c.ctx, run.ID)
	run.NewFailures, errs[3] = past.Count(c.ctx, run.ID, history.NewFailure)
	run.Fixed, errs[4] = past.Count(c.ctx, run.ID, history.Fixed)
	return c.reply(run, cmp.Or(errs[:]...))
}

func (s *Server) results(c *call) error {
	run, runErr := s.pathRun(c)
	page, err := c.page()
	if err = cmp.Or(runErr, err); err != nil {
		return err
	}
	filter := history.ResultFilter{Verdict: queue.Verdict(c.query("verdict")), Standing: history.Standing(c.query("standing"))}
	return c.reply(s.host.History.Results(c.ctx, run.ID, filter, page))
}

func (s *Server) feed(c *call) error {
	page, pageErr := c.page()
	after, err := c.number("after")
	if err = cmp.Or(pageErr, err); err != nil {
		return err
	}
	waiting, cancel := context.WithTimeout(c.ctx, feedWait)
	defer cancel()
	feed := Feed{Seq: s.host.Replica.Settled(waiting, after), Running: []queue.Result{}}
	// The run is read before its items, so one that is done has no more to come.
	if feed.Run, err = s.pathRun(c); err != nil {
		return err
	}
	feed.Items, err = s.host.History.Feed(c.ctx, feed.Run.ID, page)
	s.host.Replica.Read(func(state *queue.State) {
		run := state.Run(feed.Run.ID)
		if run == nil {
			return
		}
		feed.Waiting = state.Waiting(run)
		for _, job := range run.Jobs {
			if job.Open != nil {
				feed.Running = append(feed.Running, *job.Open)
			}
		}
	})
	return c.reply(feed, err)
}

// finalResults are never empty, so that a run which could not start does not look like a pass.
func (s *Server) finalResults(c *call) ([]history.Result, error) {
	run, err := s.pathRun(c)
	if err != nil {
		return nil, err
	}
	if run.Stage != queue.Done {
		return nil, refused(http.StatusConflict, "run %d is not over yet", run.ID)
	}
	final, err := s.host.FinalResults(c.ctx, run)
	if len(final) == 0 {
		outcome := queue.Outcome{Verdict: run.Verdict, Message: run.Message}
		final = append(final, history.Result{Result: queue.Result{Run: run.ID, File: run.Spec.Suite, Name: "the run did not start", Outcome: outcome}})
	}
	return final, err
}

func (s *Server) final(c *call) error { return c.reply(s.finalResults(c)) }

func (s *Server) junit(c *call) error {
	final, err := s.finalResults(c)
	if err != nil {
		return err
	}
	var results []trace.Result
	for _, result := range final {
		results = append(results, result.Trace())
	}
	c.w.Header().Set("Content-Type", "application/xml")
	_ = trace.WriteJUnit(c.w, results, "") // the client has gone
	return nil
}

func (s *Server) submit(c *call) error {
	const most = project.MaxPacked + 2*maxJSON
	if c.r.ContentLength > most {
		return project.ErrTooLarge
	}
	select {
	case s.uploads <- struct{}{}:
		defer func() { <-s.uploads }()
	case <-c.ctx.Done():
		return c.ctx.Err()
	}
	controller := http.NewResponseController(c.w)
	_ = controller.SetReadDeadline(time.Now().Add(uploadLimit)) // not every connection has deadlines
	c.r.Body = http.MaxBytesReader(c.w, c.r.Body, most)
	spec, packed, err := readSubmission(c.r)
	if err != nil {
		return err
	}
	_ = controller.SetReadDeadline(time.Time{})
	id, err := s.host.Submit(c.ctx, c.user.Name, spec, packed)
	return s.replyRun(c, id, err)
}

func readSubmission(r *http.Request) (spec queue.Spec, packed []byte, err error) {
	const form = "a submission is a multipart form with the parts spec (JSON) and project (.tar.gz)"
	parts, err := r.MultipartReader()
	if err != nil {
		return spec, nil, errors.New(form)
	}
	for {
		part, err := parts.NextPart()
		switch {
		case errors.Is(err, io.EOF) && packed != nil:
			return spec, packed, nil
		case errors.Is(err, io.EOF):
			err = errors.New(form)
		case err != nil:
			err = fmt.Errorf("%s: %w", form, err)
		case part.FormName() == "spec":
			err = decode(http.MaxBytesReader(nil, part, maxJSON), &spec)
		case part.FormName() == "project":
			if packed, err = io.ReadAll(io.LimitReader(part, project.MaxPacked+1)); len(packed) > project.MaxPacked {
				err = project.ErrTooLarge
			}
		default:
			err = errors.New(form)
		}
		if err != nil {
			return spec, nil, err
		}
	}
}

func (s *Server) replyRun(c *call, id int64, err error) error {
	if err != nil {
		return err
	}
	return c.reply(s.host.History.Run(c.ctx, id))
}

func (s *Server) cancel(c *call) error {
	run, err := s.pathRun(c)
	if err == nil {
		_, err = s.ask(c, queue.Event{Stop: &queue.Stop{Run: run.ID}})
	}
	return s.replyRun(c, run.ID, err)
}

// Rerun asks for a run again.
type Rerun struct {
	// Failed leaves out the scripts whose tests all passed.
	Failed bool `json:"failed,omitempty"`
}

func (s *Server) rerun(c *call) error {
	var asked Rerun
	id, err := c.number("id")
	if err = cmp.Or(err, c.read(&asked)); err == nil {
		id, err = s.host.Rerun(c.ctx, c.user.Name, id, asked.Failed)
	}
	return s.replyRun(c, id, err)
}
