//go:build e2e

package parts_test

import (
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

var (
	logo  = harness.Root("examples", "ovmf", "patterns", "logo.png")
	other = harness.Root("examples", "ovmf", "patterns", "setup", "front-page.png")
)

// project has a script, and the patterns "logo" and "other".
func project(t *testing.T, script string) string {
	dir := t.TempDir()
	harness.Write(t, filepath.Join(dir, "patterns", "logo.png"), harness.Read(logo))
	harness.Write(t, filepath.Join(dir, "patterns", "other.png"), harness.Read(other))
	harness.Write(t, filepath.Join(dir, "test.loot"), "program\n"+script+"\n")
	return dir
}

func TestFfmpegsStreamIsFollowed(t *testing.T) {
	harness.Need(t, "ffmpeg")
	dir := project(t, `
		Screen.WaitGone(Pattern("logo"))
		seen := Screen.Wait(Pattern("logo"))
		Expect(not Screen.Has(Pattern("other")), "the other pattern is never shown")
		Print("at", seen.Region, "of", Screen.Size())`)
	harness.Binary(t, "loot")
	// ffmpeg serves one client, with no boundary in its header, and cannot be probed.
	address := "http://" + harness.FreeAddress(t) + "/stream"
	harness.Start(t, exec.Command("ffmpeg", "-nostdin", "-f", "lavfi", "-i", "color=black:800x600:r=10", "-i", logo,
		"-filter_complex", "overlay=120:240:enable='gte(mod(t,2),1)',realtime", "-pix_fmt", "yuvj422p", "-q:v", "3", "-f", "mpjpeg", "-listen", "1", address))
	var result harness.Result
	harness.Eventually(t, "ffmpeg took the connection", func() bool {
		result = harness.Loot(t, dir, "run", "--node", "film="+address+"?nosignal=none", "test.loot")
		return !strings.Contains(result.Stdout+result.Stderr, "connection refused")
	})
	if out := result.Expect(t, 0).Stdout; !strings.Contains(out, "120, 240") || !strings.Contains(out, "800, 600") {
		t.Errorf("the script printed %s", out)
	}
}

func TestUstreamersOwnPictureIsNoSignal(t *testing.T) {
	harness.Need(t, "ustreamer", "ffmpeg")
	dir := project(t, `
		Expect(not Screen.HasSignal(), "there is no signal")
		Print("connected")
		Screen.Wait(Pattern("logo"), 2s)`)
	// Its own picture has the logo on it, as the last frame of a lost signal may.
	blank := filepath.Join(dir, "blank.jpg")
	harness.Must(t, exec.Command("ffmpeg", "-f", "lavfi", "-i", "color=black:640x480", "-i", logo, "-filter_complex", "overlay=96:96", "-frames:v", "1", "-q:v", "2", blank).Run())
	harness.Loot(t, dir, "find", "patterns/logo.png", blank).Expect(t, 0)
	address := harness.FreeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	server := harness.Start(t, exec.Command("ustreamer", "--host", host, "--port", port, "--device", filepath.Join(dir, "none"), "--blank", blank, "--user", "me", "--passwd", "hunter2"))
	server.Await("it listened", func() bool {
		response, err := http.Get("http://" + address + "/state")
		return err == nil && response.Body.Close() == nil
	})

	result := harness.Loot(t, dir, "run", "--node", "kvm=http://me:hunter2@"+address+"/stream", "test.loot").Expect(t, 1)
	if out := result.Stdout + result.Stderr; !strings.Contains(out, "connected") || !strings.Contains(out, "no video signal") || strings.Contains(out, "hunter2") {
		t.Errorf("loot said %s", out)
	}
	harness.Loot(t, dir, "run", "--node", "kvm=http://me:wrong@"+address+"/stream", "test.loot").Expect(t, 2)
}
