// Package configs loads the lab file, and holds udev rules and systemd units.
package configs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// DefaultFile is the lab file that is read from the current folder.
const DefaultFile = "lab.yaml"

// Version is the newest version of the lab file, and that of one which names none.
const Version = 1

// Lab is a lab file: the machines, and all that scripts may reach on the host.
type Lab struct {
	// Nodes are in the order of the file.
	Nodes    []Node
	Secrets  map[string]Secret
	Images   map[string]string
	Commands map[string][]string
	// Schedules are in the order of the file.
	Schedules []Schedule
	// Dir is the lab file's folder, in which its commands run.
	Dir string
}

// Node is one machine under test.
type Node struct {
	Name string
	// Link carries video and input together; Video and Input override it.
	Link, Video, Input, Power, Media, Console Address
	// PowerCommands gives a command for each power.Action, in place of Power.
	PowerCommands map[string][]string
	// MediaCommands gives one for insert and one for eject, in place of Media.
	MediaCommands map[string][]string
	// ConsoleCommand is a program whose terminal is the console, in place of Console.
	ConsoleCommand []string
	// Start runs for as long as the node is in use.
	Start  []string
	Layout string
	Pace   string
	// Lag is the video's measured delay; zero leaves it to the driver.
	Lag    time.Duration
	Labels []string
	Vars   map[string]string
	// Dir is the folder against which the node's relative paths are taken.
	Dir string
	// Secrets are the lab's, for the passwords that the node's URLs name.
	Secrets map[string]Secret
	// Places has the position of each of the node's keys, and under "" its own.
	Places map[string]string
}

// Place starts a message about one of the node's keys, such as "layout".
func (n Node) Place(key string) string {
	return cmp.Or(n.Places[key], n.Places[""], "node "+n.Name)
}

// isName allows what may become part of a path or of a message subject.
func isName(name, punctuation string) bool {
	for i, r := range name {
		if !unicode.In(r, unicode.L, unicode.N) && r != '_' && (i == 0 || !unicode.IsMark(r) && !strings.ContainsRune(punctuation, r)) {
			return false
		}
	}
	return name != "" && utf8.RuneCountInString(name) <= 64
}

const nodeNameRule = "a node's name is up to 64 letters, digits, _ and -"

// Open loads the lab that a command line describes: the file of --lab, or else
// DefaultFile if there is one, and each NAME=URL of --node. A name that the
// file has too keeps its other settings, but loses start, video and input.
func Open(path string, nodeFlags []string) (*Lab, error) {
	lab, err := Load(cmp.Or(path, DefaultFile))
	if path == "" && errors.Is(err, os.ErrNotExist) {
		lab, err = &Lab{Dir: "."}, nil
	}
	if err != nil {
		return nil, err
	}
	given := map[string]bool{}
	for _, flag := range nodeFlags {
		node, err := ParseNode(flag)
		if err != nil {
			return nil, err
		}
		if given[node.Name] {
			return nil, fmt.Errorf("--node %s: given twice; each machine needs a name of its own", node.Name)
		}
		given[node.Name] = true
		node.Secrets = lab.Secrets
		if at := slices.IndexFunc(lab.Nodes, func(n Node) bool { return n.Name == node.Name }); at >= 0 {
			known := &lab.Nodes[at]
			known.Link, known.Video, known.Input, known.Start, known.Lag = node.Link, Address{}, Address{}, nil, 0
		} else {
			lab.Nodes = append(lab.Nodes, node)
		}
	}
	return lab, nil
}

// ParseNode reads the NAME=URL of a --node flag.
func ParseNode(flag string) (Node, error) {
	name, link, found := strings.Cut(flag, "=")
	name = strings.TrimSpace(name)
	if !found || strings.Contains(name, ":") {
		return Node{}, errors.New("--node: write NAME=URL, such as --node vm=vnc://127.0.0.1:5901")
	}
	if !isName(name, "-") {
		return Node{}, fmt.Errorf("--node %q: %s", name, nodeNameRule)
	}
	place := "--node " + name
	node := Node{Name: name, Link: Address{URL: strings.TrimSpace(link), Place: place}, Dir: ".", Places: map[string]string{"": place}}
	_, err := node.Link.parse()
	return node, err
}
