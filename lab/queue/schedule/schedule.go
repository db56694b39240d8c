// Package schedule says when the lab file's schedules are due, fetches their
// projects and sends their results.
package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files

	"github.com/robfig/cron/v3"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/lab/queue"
)

// CatchUp is how late a schedule may fire, after its daemon was down. Later
// than that, people may be using the machines.
const CatchUp = time.Hour

// Schedule is a checked entry of the lab file.
type Schedule struct {
	configs.Schedule
	Spec queue.Spec

	times cron.Schedule
	zone  *time.Location
}

// Parse checks the lab file's schedules.
func Parse(entries []configs.Schedule) ([]Schedule, error) {
	var parsed []Schedule
	for _, entry := range entries {
		s := Schedule{Schedule: entry}
		if err := s.check(); err != nil {
			return nil, fmt.Errorf("%s: schedule %s: %w", entry.Place, entry.Name, err)
		}
		parsed = append(parsed, s)
	}
	return parsed, nil
}

func (s *Schedule) check() (err error) {
	const example = `such as "30 2 * * 1-5" (minute, hour, day, month, weekday)`
	if strings.Contains(s.Cron, "TZ=") || strings.HasPrefix(s.Cron, "@every") {
		return fmt.Errorf("cron takes a line %s; the time zone goes under zone", example)
	}
	if s.times, err = cron.ParseStandard("TZ=UTC " + strings.TrimSpace(s.Cron)); err != nil {
		return fmt.Errorf("cron takes a line %s: %w", example, err)
	}
	if s.zone, err = time.LoadLocation(cmp.Or(s.Zone, "Local")); err != nil {
		return fmt.Errorf("%q is not a time zone such as Europe/Berlin or UTC", s.Zone)
	}
	hook, err := url.Parse(s.Webhook)
	switch {
	case s.Webhook != "" && (err != nil || hook.Host == "" || hook.Scheme != "http" && hook.Scheme != "https"):
		return errors.New("webhook takes an http or https URL")
	case (s.Folder == "") == (s.Git == ""):
		return errors.New("give either folder or git")
	case s.Ref != "" && s.Git == "":
		return errors.New("ref goes with git")
	case s.Next(time.Now()).IsZero():
		return fmt.Errorf("%q names a day that never comes", s.Cron)
	}
	s.Spec = queue.Spec{
		Suite: s.Name, Paths: clean(s.Paths), Tags: s.Tags, On: s.On, Each: s.Each, Params: s.Params, Retries: s.Retries,
		Limit: queue.SecondsOf(s.Limit), Budget: queue.SecondsOf(s.Budget), Timeout: queue.SecondsOf(s.Timeout),
	}
	return s.Spec.Complete()
}

func clean(paths []string) (cleaned []string) {
	for _, written := range paths {
		cleaned = append(cleaned, path.Clean(filepath.ToSlash(written)))
	}
	return cleaned
}

// Next returns the first time after another at which the schedule is due, or
// zero. The line is matched against the zone's wall clock, so each night has one
// run also when the clocks change; the cron library would skip it or double it.
func (s *Schedule) Next(after time.Time) time.Time {
	// For a while after the clocks jump, a time that they skipped is still to come.
	const day = 24 * time.Hour
	wall := slices.MinFunc([]time.Time{s.wallClock(after), s.wallClock(after.Add(-day)).Add(day)}, time.Time.Compare)
	for {
		if wall = s.times.Next(wall); wall.IsZero() {
			return wall
		}
		due := relabel(wall, s.zone)
		// time.Date puts a skipped time on either side of the jump.
		if early := wall.Sub(s.wallClock(due)); early > 0 {
			due = due.Add(early)
		}
		if due.After(after) {
			return due
		}
	}
}

func (s *Schedule) wallClock(t time.Time) time.Time { return relabel(t.In(s.zone), time.UTC) }

func relabel(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}

// Missed returns the first time after since at which the schedule was due, if it is too late to fire for that, or zero.
func (s *Schedule) Missed(since, now time.Time) time.Time {
	if first := s.Next(since); !first.After(now.Add(-CatchUp)) {
		return first
	}
	return time.Time{}
}

// Due returns the latest time in (since, now] at which the schedule was due and
// may still fire, or zero.
func (s *Schedule) Due(since, now time.Time) (due time.Time) {
	if earliest := now.Add(-CatchUp); since.Before(earliest) {
		since = earliest
	}
	for next := s.Next(since); !next.IsZero() && !next.After(now); next = s.Next(next) {
		due = next
	}
	return due
}
