//go:build linux

package commands

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/patterns/screentest"
)

// generateLibrary fills a folder with scripts of ten tests, which also name 200 or 10,000 patterns.
func generateLibrary(b testing.TB, dir string) {
	const screens, each = 20, 500
	write := func(name, text string) { harness.Write(b, filepath.Join(dir, name), text) }
	harness.Must(b, os.CopyFS(filepath.Join(dir, "patterns"), os.DirFS(harness.Root("examples", "demo", "patterns"))))
	for seed := range screens {
		screen := screentest.Desktop(image.Pt(1920, 1080), uint64(seed))
		for i, area := range screentest.Cut(screen, each, 1) {
			write(fmt.Sprintf("patterns/many/%d.png", seed*each+i), encode(b, screen.SubImage(area)))
		}
	}
	write("dialog.loot", fmt.Sprintf(dialog, 10))
	write("thrice.loot", fmt.Sprintf(dialog, 3))
	write("nodes.yaml", "nodes:\n"+lines(80, "  pc%[1]d: {link: 'sim://agenda?clock=off&blink=off', labels: [pc]}"))
	write("missed.loot", fmt.Sprintf(missed, 10))
	write("found.loot", "Test \"finds\" 10 times do Screen.Wait(Pattern(\"menu/view\")) endtest\n")
	for _, count := range []int{200, screens * each} {
		unused := "procedure Others() {\n" + lines(count, `Screen.Wait(Pattern("many/%[1]d"))`) + "}\n"
		write(fmt.Sprint(count, ".loot"), unused+fmt.Sprintf(dialog, 10))
	}
}

// BenchmarkScale gives the CPU time and peak memory of the whole process, at the size of a large lab.
func BenchmarkScale(b *testing.B) {
	dir := b.TempDir()
	generateLibrary(b, dir)
	const run = "run --out out --node pc=sim://agenda?clock=off&blink=off"
	for _, work := range []struct {
		name, line string
		cached     bool
	}{
		{"200-patterns", run + " 200.loot", false},
		{"10000-patterns", run + " 10000.loot", false},
		{"10000-patterns-again", run + " 10000.loot", true},
		{"check", "check 10000.loot", false},
		{"check-again", "check 10000.loot", true},
		{"1080p", run + "&size=1920x1080 dialog.loot", false},
		{"4K", run + "&size=3840x2160 dialog.loot", false},
		{"80-nodes", "run --out out --lab nodes.yaml --each pc thrice.loot", false},
		{"passing", run + " found.loot", false},
		{"failing", run + "&theme=dark missed.loot", false},
	} {
		b.Run(work.name, func(b *testing.B) {
			var used time.Duration
			var peak int64
			for b.Loop() {
				if !work.cached {
					harness.Must(b, os.RemoveAll(filepath.Join(dir, "cache")))
				}
				cmd := exec.Command(harness.Binary(b, "loot"), strings.Fields(work.line)...)
				cmd.Dir, cmd.Env = dir, append(os.Environ(), "XDG_CACHE_HOME="+filepath.Join(dir, "cache"))
				output, err := cmd.CombinedOutput()
				if (err != nil) != (work.name == "failing") {
					b.Fatalf("loot %s: %v\n%s", work.line, err, output)
				}
				used += spent(cmd)
				peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
			}
			b.ReportMetric(used.Seconds()*1000/float64(b.N), "cpu-ms")
			b.ReportMetric(float64(peak)/1024, "peak-MB")
		})
	}
}
