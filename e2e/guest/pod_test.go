//go:build guest && linux

package guest_test

import (
	"fmt"
	"image"
	"image/draw"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/grabber/v4l2/videodev"
	"github.com/lootrig/lootrig/hwsim/awkward"
	"github.com/lootrig/lootrig/patterns"
)

var (
	login   = awkward.Button{Label: "Password", Area: image.Rect(100, 80, 260, 120), Fill: 0xE0E0E0}
	welcome = awkward.Button{Label: "Welcome", Area: image.Rect(400, 300, 560, 340), Fill: 0x2060C0, Ink: 0xFFFFFF}
)

func screenWith(button awkward.Button) *image.YCbCr {
	screen := image.NewRGBA(image.Rectangle{Max: vga})
	draw.Draw(screen, button.Area, button.Picture(), button.Picture().Rect.Min, draw.Src)
	return frame.FromImage(screen)
}

// asYUYV draws a screen with one button as limited-range video.
func asYUYV(button awkward.Button) (video []byte) {
	picture := screenWith(button)
	for at, y := range picture.Y {
		pair := [][]byte{picture.Cb, picture.Cr}[at%2][at&^1:]
		video = append(video, byte(16+int(y)*219/255), byte(16+(int(pair[0])+int(pair[1]))*112/255))
	}
	return video
}

// videoCard plays the machine's: vivid loops the last frame on its output back to its capture.
func videoCard(t *testing.T) (show func(awkward.Button)) {
	card, out := openVivid(t, capture), openVivid(t, output)
	card.plugIn(vga)
	var timings videodev.Timings
	harness.Must(t, card.Ioctl(videodev.QueryTimings, &timings))
	harness.Must(t, out.Ioctl(videodev.SetTimings, &timings))
	harness.Must(t, out.Ioctl(videodev.SetFormat, &videodev.Format{
		Type: outputType, Width: uint32(vga.X), Height: uint32(vga.Y), PixelFormat: videodev.YUYV, Field: videodev.FieldNone, Colorspace: videodev.ColorspaceSRGB,
	}))
	card.set("Loop Video", 1)
	t.Cleanup(func() { card.set("Loop Video", 0) })
	// The output starts with two frames, and keeps the second for as long as no third comes.
	harness.Must(t, out.Ioctl(videodev.RequestBuffers, &videodev.BufferRequest{Count: 2, Type: outputType, Memory: videodev.MemoryMapped}))
	var shown []byte
	for index := range uint32(2) {
		buffer := videodev.Buffer{Index: index, Type: outputType, Memory: videodev.MemoryMapped}
		harness.Must(t, out.Ioctl(videodev.QueryBuffer, &buffer))
		mapped, err := out.Mmap(int64(buffer.Offset), int(buffer.Length))
		harness.Must(t, err)
		t.Cleanup(func() { harness.Must(t, out.Munmap(mapped)) })
		shown, buffer.BytesUsed = mapped, buffer.Length
		harness.Must(t, out.Ioctl(videodev.QueueBuffer, &buffer))
	}
	harness.Must(t, out.Ioctl(videodev.StreamOn, new(uint32(outputType))))
	return func(button awkward.Button) { copy(shown, asYUYV(button)) }
}

func TestAScriptDrivesTheMachineThroughThePod(t *testing.T) {
	dir := t.TempDir()
	run := func(program string, args ...string) *harness.Process {
		command := exec.Command(program, args...)
		command.Dir = dir
		return harness.Start(t, command)
	}
	script := func(body string) *harness.Process {
		harness.Write(t, filepath.Join(dir, "test.loot"), "program\n"+body)
		return run("loot", "run", "--node", "sut=pod://127.0.0.1?key=pod.key", "--timeout", "1m", "test.loot")
	}
	harness.Must(t, os.Mkdir(filepath.Join(dir, "patterns"), 0o755))
	for _, button := range []awkward.Button{login, welcome} {
		harness.Must(t, patterns.Save(filepath.Join(dir, "patterns", button.Label+".png"), button.Picture(), patterns.Options{}))
	}
	show := videoCard(t)
	show(login)

	run("loot-pod", "key", "pod.key").Wait().Expect(t, 0)
	pod := run("loot-pod", "--key", "pod.key", "--video", "v4l2://"+capture+"?format=yuyv")
	pod.AwaitOutput("serving at")
	nodes := eventNodes(t)
	machine := listen(t, nodes[0], nodes[2])
	listen(t, nodes[1]) // loot nudges the relative mouse to look for a pointer, which this screen lacks

	host := script(`
		Screen.Wait(Pattern("Password"))
		Expect(not Screen.Has(Pattern("Welcome")), "the machine is locked")
		Keyboard.Type("Hi\n")
		Mouse.Click(Pattern("Welcome"))
	`)
	host.Await("Enter", func() bool { return machine.has("key 28=1") })
	show(welcome)
	host.Wait().Expect(t, 0)
	centre := func(low, high, pixels int) int { return (low + high + 1) * 16384 / pixels }
	machine.expect(t, "key 42=1, key 35=1, key 35=0, key 42=0, key 23=1, key 23=0, key 28=1, key 28=0, "+
		fmt.Sprintf("abs 0=%d, abs 1=%d, key 272=1, key 272=0", centre(400, 560, vga.X), centre(300, 340, vga.Y)))

	for _, death := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		host = script(`Keyboard.Down("Ctrl"); Time.Sleep(10m)`)
		machine.expect(t, "key 29=1")
		died := time.Now()
		host.Signal(death)
		machine.expect(t, "key 29=0")
		t.Logf("the key was released %v after its host was %v", time.Since(died).Round(10*time.Millisecond), death)
		if death == syscall.SIGSTOP {
			host.Signal(syscall.SIGKILL)
		}
		host.Wait()
	}

	pod.Signal(syscall.SIGTERM)
	pod.Wait().Expect(t, 0)
}
