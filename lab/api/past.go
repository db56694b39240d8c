package api

import (
	"cmp"

	"github.com/lootrig/lootrig/lab/store/history"
)

func (s *Server) tests(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	filter := history.TestFilter{Suite: c.query("suite"), Search: c.query("search"), Standing: history.Standing(c.query("standing")), Flaky: c.query("flaky") == "true"}
	return c.reply(s.host.History.Tests(c.ctx, filter, page))
}

func (s *Server) test(c *call) error {
	id, err := c.number("id")
	if err != nil {
		return err
	}
	return c.reply(s.host.History.Test(c.ctx, id))
}

func (s *Server) testResults(c *call) error {
	id, idErr := c.number("id")
	page, err := c.page()
	if err = cmp.Or(idErr, err); err != nil {
		return err
	}
	return c.reply(s.host.History.TestResults(c.ctx, id, page))
}

func (s *Server) audit(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	return c.reply(s.host.History.Notes(c.ctx, c.query("node"), page))
}
