package v4l2

import (
	"bytes"
	"fmt"
	"image"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/grabber/v4l2/videodev"
	"github.com/lootrig/lootrig/internal/status"
)

func TestOptions(t *testing.T) {
	node, edid := configs.Node{Dir: t.TempDir()}, defaultEDID()
	for name, contents := range map[string]string{"raw": string(edid), "hex": fmt.Sprintf("\ufeff% X\r\n\r\n% x\r\n", edid[:16], edid[16:]), "cut": string(edid[:100])} {
		if err := os.WriteFile(filepath.Join(node.Dir, name), []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want := Options{Format: videodev.YUYV, Size: image.Pt(1280, 720), FPS: 30, Quantization: videodev.FullRange, Matrix: 709, Input: 1, EDID: edid}
	for _, file := range []string{"raw", "hex"} {
		got, err := ParseOptions(&url.URL{RawQuery: "format=YUYV&size=1280X720&fps=30&range=full&matrix=709&input=1&edid=" + file}, node)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("with the %s EDID: got %+v, %v", file, got, err)
		}
	}
	for query, want := range map[string]string{
		"format=h264": "expected mjpeg", "size=1080p": "1920x1080", "size=0x0": "1920x1080", "fps=": "from 1 to 240", "range=tv": "full or limited",
		"matrix=2020": "601 or 709", "input=-1": "from 0", "edid=cut": "not an EDID", "fromat=yuyv": "did you mean format",
	} {
		if _, err := ParseOptions(&url.URL{RawQuery: query}, node); status.Of(err) != status.Wrong || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", query, err)
		}
	}
}

func TestTheDefaultEDIDConforms(t *testing.T) {
	if _, err := exec.LookPath("edid-decode"); err != nil {
		t.Skip("edid-decode is not installed")
	}
	check := exec.Command("edid-decode", "--check")
	check.Stdin = bytes.NewReader(defaultEDID())
	if report, err := check.CombinedOutput(); err != nil || !bytes.Contains(report, []byte("1920x1080   50.0")) {
		t.Errorf("%v:\n%s", err, report)
	}
}

func TestDiscoverNamesEachDeviceOnceByItsPort(t *testing.T) {
	root := fstest.MapFS{}
	file := func(path, text string) { root[path] = &fstest.MapFile{Data: []byte(text + "\n")} }
	link := func(path, target string) { root[path] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink} }
	node := func(parent, node, index, name string) {
		dir := "devices/" + parent + "/video4linux/" + node
		link("sys/class/video4linux/"+node, "../../"+dir)
		file("sys/"+dir+"/index", index)
		file("sys/"+dir+"/name", name)
	}
	node("pci0/usb1/1-2/1-2:1.0", "video0", "0", "USB Video")
	node("pci0/usb1/1-2/1-2:1.0", "video1", "1", "USB Video")
	node("platform/csi", "video2", "0", "unicam")
	node("platform/csi", "v4l-subdev0", "0", "tc358743")
	file("sys/devices/pci0/usb1/idVendor", "1d6b")
	file("sys/devices/pci0/usb1/1-2/idVendor", "534d")
	file("sys/devices/pci0/usb1/1-2/idProduct", "2109")
	link("dev/v4l/by-path/pci-usb-0:2:1.0-video-index0", "../../video0")
	want := []Found{
		{Path: "/dev/v4l/by-path/pci-usb-0:2:1.0-video-index0", Node: "/dev/video0", Name: "USB Video", USB: "534d:2109"},
		{Path: "/dev/video2", Node: "/dev/video2", Name: "unicam"},
	}
	if got, err := Discover(root); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := Discover(fstest.MapFS{}); got != nil || err != nil {
		t.Errorf("a machine without V4L2 gives %v, %v", got, err)
	}
}
