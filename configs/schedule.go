package configs

import (
	"strconv"
	"time"
)

// Schedule is a run that the daemon starts by itself.
type Schedule struct {
	// Place starts a message about the schedule: "lab.yaml:4:3".
	Name, Place string `yaml:"-"`
	Cron, Zone  string
	// The scripts are Paths, in Folder or else in Git at Ref.
	Folder                 string
	Git, Ref               string
	Paths, Tags            []string
	On, Each               string
	Params                 map[string]string
	Retries                int
	Limit, Budget, Timeout time.Duration
	Webhook                string
}

func (r *reader) schedule(named entry, dir string) Schedule {
	s := Schedule{Name: named.Name, Place: r.Place(named.Key)}
	text := func(into *string) func(entry) { return func(e entry) { *into = r.Text(e.Value) } }
	duration := func(into *time.Duration) func(entry) { return func(e entry) { *into = r.duration(e.Value) } }
	list := func(into *[]string) func(entry) {
		return func(e entry) {
			for _, item := range r.Items(e.Value) {
				*into = append(*into, r.Text(item))
			}
		}
	}
	r.Fields(named.Value, "schedule "+named.Name, map[string]func(entry){
		"cron":    text(&s.Cron),
		"zone":    text(&s.Zone),
		"folder":  text(&s.Folder),
		"git":     text(&s.Git),
		"ref":     text(&s.Ref),
		"paths":   list(&s.Paths),
		"tags":    list(&s.Tags),
		"on":      text(&s.On),
		"each":    text(&s.Each),
		"params":  func(e entry) { s.Params = r.vars(e.Value) },
		"limit":   duration(&s.Limit),
		"budget":  duration(&s.Budget),
		"timeout": duration(&s.Timeout),
		"webhook": text(&s.Webhook),
		"retries": func(e entry) {
			count, err := strconv.ParseUint(r.Text(e.Value), 10, 16)
			if s.Retries = int(count); err != nil {
				r.Fail(e.Value, "expected a whole number, such as 1")
			}
		},
	})
	if s.Folder != "" {
		s.Folder = locate(dir, s.Folder)
	}
	return s
}
