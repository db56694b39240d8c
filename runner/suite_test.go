package runner_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

func TestAMatrixRunsEachCombinationWithEachRow(t *testing.T) {
	l := newLab(t)
	l.write("t.csv", "Name\nAda\nMark\n")
	var names []string
	for _, result := range l.run(t.Context(), `Test "a" with disk in ["sata", "nvme"],
    pause in [-1s, 2s] do Print(disk.Upper(), pause * 2) endtest
Test "b" with on in [true], row from "t.csv" do Print(row["Name"], not on, Round()) endtest`) {
		names = append(names, fmt.Sprint(result.Name, result.Output))
	}
	want := []string{
		"a (disk=sata, pause=-1s)[SATA -2s]", "a (disk=sata, pause=2s)[SATA 4s]", "a (disk=nvme, pause=-1s)[NVME -2s]", "a (disk=nvme, pause=2s)[NVME 4s]",
		"b (Ada) (on=true)[Ada false 1]", "b (Mark) (on=true)[Mark false 2]",
	}
	if !slices.Equal(names, want) {
		t.Errorf("%q", names)
	}
}

func TestOnlyTeardownSeesTheVerdict(t *testing.T) {
	l := newLab(t)
	l.run(t.Context(), `Teardown do Print(Verdict()) endteardown
Test "a" do _ = 1 endtest
Test "b" do Fail() endtest
Test "c" do Skip() endtest
Test "d" known "BUG-1" do Fail() endtest
Test "e" do Print(Verdict()) endtest`)
	if got := strings.Join(l.printed, " "); got != "passed failed skipped known wrong" {
		t.Error(got)
	}
}

func TestACommandsFilesAreKeptAndMaskedEvenIfItFails(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a shell")
	}
	l := newLab(t, "pc=sim://agenda").withSecret("zebra")
	l.write("wide.log", "\xff\xfez\x00e\x00b\x00r\x00a\x00!\x00")
	l.options.Lab.Commands = map[string][]string{"fetch": {"sh", "-c", `mkdir "$0/sub"; cp secret wide.log "$0/sub"; ln -s "$PWD/secret" "$0/link"; false`}}
	results := l.run(t.Context(), `program _ = Secret("SURNAME"); AttachFiles("fetch")`)
	l.want(results, trace.Failed)
	var kept []string
	for _, file := range results[0].Attachments {
		text, _ := os.ReadFile(filepath.Join(l.options.Dir, file))
		kept = append(kept, filepath.Base(file)+" "+string(text))
	}
	if mask := l.options.Redactor.Text("zebra"); mask == "zebra" || !slices.Equal(kept, []string{"1-sub-secret " + mask, "2-sub-wide.log " + mask + "!"}) {
		t.Errorf("%q", kept)
	}
}

func TestACompressedFileIsNotKeptWhereItCouldHideASecret(t *testing.T) {
	if _, err := exec.LookPath("gzip"); err != nil {
		t.Skip("needs gzip")
	}
	l := newLab(t, "pc=sim://agenda").withSecret("zebra")
	l.options.Lab.Commands = map[string][]string{"fetch": {"sh", "-c", `gzip <secret >"$0/log.gz"`}}
	results := l.run(t.Context(), `program _ = Secret("SURNAME"); AttachFiles("fetch")`)
	if r := results[0]; r.Verdict == trace.Passed || r.Attachments != nil || !strings.Contains(r.Message, "log.gz is compressed") {
		t.Errorf("%s with %v: %s", r.Verdict, r.Attachments, r.Message)
	}
}

// slowSnapshots is a machine whose video stops for the minute that each snapshot takes.
type slowSnapshots struct {
	frame.Source
	// thawed is closed while it runs.
	mu     sync.Mutex
	thawed chan struct{}
	saved  []string
	done   []string
}

func (s *slowSnapshots) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	return s.Source.Stream(ctx, func(f *frame.Frame) {
		s.mu.Lock()
		thawed := s.thawed
		s.mu.Unlock()
		<-thawed
		deliver(f)
	})
}

func (s *slowSnapshots) snapshot(_ context.Context, action power.SnapshotAction, name string) error {
	if action == power.Load && !slices.Contains(s.saved, name) {
		return status.Wrong.Errorf("no such snapshot")
	}
	s.mu.Lock()
	s.thawed = make(chan struct{})
	s.mu.Unlock()
	time.Sleep(time.Minute)
	close(s.thawed)
	s.saved, s.done = append(s.saved, name), append(s.done, string(action))
	return nil
}

func withSnapshots(l *lab) *slowSnapshots {
	s, plain := &slowSnapshots{thawed: make(chan struct{})}, l.drivers["sim"]
	close(s.thawed)
	l.drivers["sim"] = func(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
		devices, err := plain(ctx, address, node)
		s.Source, devices.Video, devices.Snapshots = devices.Video, s, s.snapshot
		return devices, err
	}
	return s
}

const stillMachine = "pc=sim://agenda?size=640x480&clock=off&blink=off"

func TestASlowSnapshotBreaksNoGuardAndMayBringBackTheSamePicture(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, stillMachine)
		withSnapshots(l)
		l.want(l.run(t.Context(), `When Screen.Appear(Pattern("warning")) do Fail() endwhen
program
    Keyboard.Press("Ctrl+F"); Screen.Wait(Pattern("search/title"))
    Power.SaveSnapshot("open"); Power.LoadSnapshot("open")
    Screen.Wait(Pattern("search/title"))`), trace.Passed)
	})
}

func TestASuiteResumesFromItsMilestone(t *testing.T) {
	scripts := []string{`program Print("earlier")`, `Test "partition" do Keyboard.Press("a") endtest
Test "install" milestone "installed" do Print("installing") endtest
Test "boot" after "partition" do Fail() endtest
Test "other" do Print("other") endtest`, `program Print("later")`}
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, stillMachine)
		l.want(l.run(t.Context(), scripts[1]), trace.Passed, trace.Passed, trace.Failed, trace.Passed) // with no snapshots at all
		machine := withSnapshots(l)
		l.filter = runner.Filter{From: "installed"}
		l.want(l.run(t.Context(), scripts[1]), trace.Wrong, trace.Skipped, trace.Skipped)

		l.filter = runner.Filter{}
		l.run(t.Context(), scripts...)
		l.filter, l.options.Retries, l.printed = runner.Filter{From: "installed"}, 1, nil
		l.want(l.run(t.Context(), scripts...), trace.Passed, trace.Failed, trace.Passed, trace.Passed)
		if got := fmt.Sprint(machine.done, l.printed); got != "[save load load] [other later]" {
			t.Error(got)
		}
	})
}
