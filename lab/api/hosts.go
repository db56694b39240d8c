package api

import (
	"cmp"
	"time"

	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
)

// Host is a daemon that is online.
type Host struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Paused string `json:"paused,omitempty"`
	// Only the host that answers gives its evidence's size and quota, in bytes.
	Evidence int64 `json:"evidence,omitempty"`
	Quota    int64 `json:"quota,omitempty"`
}

func (s *Server) hosts(c *call) error {
	hosts := []Host{}
	for _, online := range s.table().Hosts {
		h := Host{ID: online.ID, Name: online.Name, Paused: online.Paused}
		if h.ID == s.host.ID {
			h.Evidence, h.Quota = s.host.Evidence.Usage()
		}
		hosts = append(hosts, h)
	}
	return c.reply(hosts, nil)
}

func (s *Server) health(c *call) error {
	return c.reply(map[string]string{"status": "ok"}, s.host.Health())
}

func (s *Server) reload(c *call) error { return c.done(s.host.Reload(c.ctx, c.user.Name)) }

// Schedule is one of the answering host's schedules.
type Schedule struct {
	Name   string     `json:"name"`
	Cron   string     `json:"cron"`
	Zone   string     `json:"zone"`
	Source string     `json:"source"`
	Next   time.Time  `json:"next"`
	Last   *queue.Run `json:"last,omitempty"`
	// WebhookFault says why the last call of its webhook failed.
	WebhookFault string `json:"webhook_fault,omitempty"`
}

func (s *Server) schedules(c *call) error {
	schedules := []Schedule{}
	for _, own := range s.host.Schedules() {
		schedule := Schedule{Name: own.Name, Cron: own.Cron, Zone: cmp.Or(own.Zone, "Local"), Source: own.Source(), Next: own.Next(time.Now())}
		schedule.WebhookFault = s.host.WebhookFault(own.Name)
		runs, err := s.host.History.Runs(c.ctx, history.RunFilter{Schedule: own.Name}, history.Page{Limit: 1})
		if err != nil {
			return err
		}
		if len(runs) > 0 {
			schedule.Last = &runs[0]
		}
		schedules = append(schedules, schedule)
	}
	return c.reply(schedules, nil)
}

func (s *Server) fire(c *call) error {
	id, err := s.host.Fire(c.ctx, c.user.Name, c.r.PathValue("name"))
	return s.replyRun(c, id, err)
}
