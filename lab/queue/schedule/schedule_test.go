package schedule

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/lab/store/project"
)

func parse(t *testing.T, entry configs.Schedule) Schedule {
	t.Helper()
	entry.Name = "nightly"
	parsed, err := Parse([]configs.Schedule{entry})
	if err != nil {
		t.Fatal(err)
	}
	return parsed[0]
}

func TestEveryNightOfTheYearHasOneRun(t *testing.T) {
	for zone, line := range map[string]string{"Europe/Berlin": "30 2 * * *", "America/New_York": "30 1 * * *", "America/Chicago": "30 2 * * *", "Australia/Lord_Howe": "15 2 * * *"} {
		s := parse(t, configs.Schedule{Cron: line, Zone: zone, Folder: "."})
		day := time.Date(2027, 1, 1, 0, 0, 0, 0, s.zone)
		for due := s.Next(day); day.Year() == 2027; due, day = s.Next(due), day.AddDate(0, 0, 1) {
			if due.YearDay() != day.YearDay() || due.Hour() < 1 || due.Hour() > 3 {
				t.Fatalf("%s: the run of %s is at %s", zone, day.Format(time.DateOnly), due)
			}
		}
	}
}

func TestATimeThatTheClocksSkipComesAfterTheJump(t *testing.T) {
	for _, c := range []struct{ zone, cron, want string }{
		{"America/New_York", "30 2 * * *", "2027-03-14T03:30:00-04:00"},
		{"America/Havana", "30 0 * * *", "2027-03-14T01:30:00-04:00"},
		{"Europe/Berlin", "30 2 * * *", "2027-03-28T03:30:00+02:00"},
	} {
		s := parse(t, configs.Schedule{Cron: c.cron, Zone: c.zone, Folder: "."})
		want, _ := time.Parse(time.RFC3339, c.want)
		for _, before := range []time.Duration{12 * time.Hour, time.Second} {
			if got := s.Next(want.Add(-before)); !got.Equal(want) {
				t.Errorf("%s, %v before: got %v, want %v", c.zone, before, got, want)
			}
		}
	}
}

func TestTheWorstNightsReportFitsAChatServer(t *testing.T) {
	var long history.Result
	long.Message = strings.Repeat("x", 4000)
	body, err := Report{Text: "the summary", NewFailures: slices.Repeat([]history.Result{long}, 100)}.body()
	if err != nil || len(body) > 300_000 || !strings.Contains(string(body), long.Message) || !strings.Contains(string(body), "the summary") {
		t.Errorf("%d bytes, %v", len(body), err)
	}
}

func TestAMissedRunIsCaughtUpOnlyForAWhile(t *testing.T) {
	s := parse(t, configs.Schedule{Cron: "0 2 * * *", Zone: "UTC", Folder: "."})
	night := time.Date(2027, 5, 3, 2, 0, 0, 0, time.UTC)
	last := night.AddDate(0, 0, -3)
	if due := s.Due(last, night.Add(CatchUp/2)); !due.Equal(night) {
		t.Errorf("soon after: %v", due)
	}
	if due := s.Due(last, night.Add(7*time.Hour)); !due.IsZero() {
		t.Errorf("in the morning: %v", due)
	}
	if due := s.Due(night, night.Add(time.Minute)); !due.IsZero() {
		t.Errorf("after it has fired: %v", due)
	}
}

func TestMistakesAreRefusedWithTheirPlace(t *testing.T) {
	for want, entry := range map[string]configs.Schedule{
		"minute, hour":     {Cron: "0 2 * *", Folder: "."},
		"goes under zone":  {Cron: "CRON_TZ=UTC", Folder: "."},
		"never comes":      {Cron: "0 0 30 2 *", Folder: "."},
		"not a time zone":  {Cron: "@daily", Zone: "Berlin", Folder: "."},
		"either folder or": {Cron: "@daily"},
		"http or https":    {Cron: "@daily", Folder: ".", Webhook: "chat.example/hook"},
		"within the proje": {Cron: "@daily", Folder: ".", Paths: []string{"../other"}},
	} {
		entry.Name, entry.Place = "nightly", "lab.yaml:4:3"
		if _, err := Parse([]configs.Schedule{entry}); err == nil || !strings.HasPrefix(err.Error(), entry.Place) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAGitRefIsFetchedAsCommitted(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	repository := t.TempDir()
	commit := exec.Command("sh", "-ec", `git init -q; echo tagged >a.loot; git add .
		git -c user.name=test -c user.email=test@example.com commit -qm first; git tag v1; echo later >a.loot; git rev-parse HEAD`)
	commit.Dir = repository
	head, err := commit.Output()
	if err != nil {
		t.Fatal(err)
	}
	s, dir := parse(t, configs.Schedule{Cron: "@daily", Git: filepath.Base(repository), Ref: "v1"}), t.TempDir()
	packed, fetched, err := s.Fetch(t.Context(), filepath.Dir(repository), t.TempDir())
	if err == nil {
		err = project.Unpack(packed, dir)
	}
	if text, _ := os.ReadFile(filepath.Join(dir, "a.loot")); err != nil || string(text) != "tagged\n" || fetched+"\n" != string(head) {
		t.Fatalf("got %q at %s, %v", text, fetched, err)
	}
	s.Ref = "v2"
	if _, _, err := s.Fetch(t.Context(), filepath.Dir(repository), t.TempDir()); err == nil || !strings.Contains(err.Error(), "v2") {
		t.Fatalf("a missing ref: %v", err)
	}
}

func TestSubmodulesComeAtTheirRecordedCommits(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	all := t.TempDir()
	build := exec.Command("sh", "-ec", `g() { git -c user.name=test -c user.email=test@example.com -c protocol.file.allow=always "$@"; }
		for name in inner library suite; do
			git init -q $name; cd $name; echo recorded >a.loot
			[ -z "$last" ] || g submodule add -q ../$last $last
			git add .; g commit -qm first; cd ..; last=$name
		done
		cd library; echo later >a.loot; g commit -qam second`)
	build.Dir = all
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	s, dir := parse(t, configs.Schedule{Cron: "@daily", Git: "suite"}), t.TempDir()
	packed, _, err := s.Fetch(t.Context(), all, t.TempDir())
	if err == nil {
		err = project.Unpack(packed, dir)
	}
	for _, file := range []string{"library/a.loot", "library/inner/a.loot"} {
		if text, _ := os.ReadFile(filepath.Join(dir, file)); err != nil || string(text) != "recorded\n" {
			t.Errorf("%s: got %q, %v", file, text, err)
		}
	}
}

func TestASourceShowsNoPartOfItsPassword(t *testing.T) {
	s := parse(t, configs.Schedule{Cron: "@daily", Git: "https://ci:p@ssword@git.example/tests@2.git"})
	if got := s.Source(); got != "https://git.example/tests@2.git HEAD" {
		t.Error(got)
	}
}

func FuzzCron(f *testing.F) {
	for _, line := range []string{"30 2 * * 1-5", "@daily", "*/7 0,12 1-31/2 jan-dec ?"} {
		f.Add(line, int32(0))
	}
	f.Fuzz(func(t *testing.T, line string, minutes int32) {
		parsed, err := Parse([]configs.Schedule{{Name: "s", Cron: line, Zone: "Australia/Lord_Howe", Folder: "."}})
		if err != nil {
			return
		}
		after := time.Date(2027, 1, 1, 0, int(minutes%1e6), 0, 0, time.UTC)
		if next := parsed[0].Next(after); !next.IsZero() && !next.After(after) {
			t.Errorf("after %v comes %v", after, next)
		}
	})
}
