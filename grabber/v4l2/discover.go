package v4l2

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// Found is a video node that the system has.
type Found struct {
	// Path names the port, and so survives replugging. Without udev it is Node.
	Path string
	// Node is such as /dev/video0.
	Node string
	Name string
	// USB is such as 534d:2109, and empty for other buses.
	USB string
}

// Discover lists the first node of each video device, given os.DirFS("/"). It
// opens none, so on a board with a codec not every one of them captures.
func Discover(root fs.FS) ([]Found, error) {
	const class, byPath = "sys/class/video4linux", "dev/v4l/by-path"
	nodes, err := fs.ReadDir(root, class)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	read := func(dir, name string) string {
		text, _ := fs.ReadFile(root, path.Join(dir, name)) // what a device lacks is empty
		return strings.TrimSpace(string(text))
	}
	stable := map[string]string{}
	links, _ := fs.ReadDir(root, byPath) // absent without udev
	for _, link := range links {
		if target, err := fs.ReadLink(root, path.Join(byPath, link.Name())); err == nil && stable[path.Base(target)] == "" {
			stable[path.Base(target)] = "/" + path.Join(byPath, link.Name())
		}
	}
	var all []Found
	for _, node := range nodes {
		dir := path.Join(class, node.Name())
		// A dongle's second node carries metadata.
		if !strings.HasPrefix(node.Name(), "video") || read(dir, "index") != "0" {
			continue
		}
		found := Found{Path: stable[node.Name()], Node: "/dev/" + node.Name(), Name: read(dir, "name")}
		if found.Path == "" {
			found.Path = found.Node
		}
		target, _ := fs.ReadLink(root, dir) // without it there is no bus to find
		for dir = path.Join(class, target); strings.HasPrefix(dir, "sys/devices/") && found.USB == ""; dir = path.Dir(dir) {
			if vendor := read(dir, "idVendor"); vendor != "" {
				found.USB = vendor + ":" + read(dir, "idProduct")
			}
		}
		all = append(all, found)
	}
	return all, nil
}
