package configs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/lootrig/lootrig/internal/textfile"
	"github.com/lootrig/lootrig/internal/yamltree"
)

// reader reads a lab file.
type reader struct{ yamltree.Reader }

type entry = yamltree.Entry

const fileLimit = 1 << 20

// Load reads a lab file. Its error starts with file:line:col, and paths in the
// result are absolute. Whether a scheme, layout or pace exists is for those
// who know them to say, at the place that the result gives.
func Load(path string) (*Lab, error) {
	text, err := textfile.Read(path, fileLimit)
	if err != nil {
		return nil, err
	}
	return decode(path, text)
}

func decode(path, text string) (*Lab, error) {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	r := &reader{yamltree.Reader{File: path}}
	_, body := r.Parse(text, 0)
	r.checkVersion(body)
	lab := &Lab{Dir: dir, Secrets: map[string]Secret{}, Images: map[string]string{}, Commands: map[string][]string{}}
	each := func(expected string, read func(entry)) func(entry) {
		return func(section entry) {
			for _, e := range r.Entries(section.Value, expected) {
				read(e)
			}
		}
	}
	r.Fields(body, "a lab file", map[string]func(entry){
		"version": func(entry) {},
		"nodes": each("each node's name with a colon, and its keys indented below, with no dashes", func(e entry) {
			lab.Nodes = append(lab.Nodes, r.node(e, lab))
		}),
		"schedules": each("each schedule's name with a colon, and its keys indented below", func(e entry) {
			lab.Schedules = append(lab.Schedules, r.schedule(e, dir))
		}),
		"secrets":  each("NAME: {file: PATH} for each secret", func(e entry) { lab.Secrets[e.Name] = r.secret(e, dir) }),
		"images":   each("NAME: PATH for each image", func(e entry) { lab.Images[e.Name] = r.image(e, dir) }),
		"commands": each("NAME: [PROGRAM, ARGUMENT...] for each command", func(e entry) { lab.Commands[e.Name] = r.command(e) }),
	})
	if r.Err != nil {
		return nil, cmp.Or(hiddenSpace(path, text), r.Err)
	}
	return lab, nil
}

// hiddenSpace finds the likeliest cause of a mistake in text pasted from a web page.
func hiddenSpace(path, text string) error {
	for i, line := range strings.Split(text, "\n") {
		if before, _, found := strings.Cut(line, "\u00a0"); found && !strings.Contains(before, "#") {
			return fmt.Errorf("%s:%d:%d: this is a no-break space; type an ordinary one", path, i+1, utf8.RuneCountInString(before)+1)
		}
	}
	return nil
}

// checkVersion comes first, as a newer file's keys would otherwise be called unknown.
func (r *reader) checkVersion(body ast.Node) {
	for _, e := range r.Entries(body, "nodes: and under it the machines") {
		if !strings.EqualFold(e.Name, "version") {
			continue
		}
		switch version, err := strconv.ParseFloat(r.Text(e.Value), 64); {
		case err == nil && version > Version:
			r.Fail(e.Value, "this lab file is of version %g, and this loot reads version %d; upgrade loot", version, Version)
		case version != Version:
			r.Fail(e.Value, "write version: %d, or leave the line out", Version)
		}
	}
}

func (r *reader) node(named entry, lab *Lab) Node {
	node := Node{Name: named.Name, Dir: lab.Dir, Secrets: lab.Secrets, Places: map[string]string{"": r.Place(named.Key)}}
	address := func(into *Address) func(entry) { return func(e entry) { *into = r.address(e.Value) } }
	keys := map[string]func(entry){
		"link":    address(&node.Link),
		"video":   address(&node.Video),
		"input":   address(&node.Input),
		"media":   func(e entry) { node.Media, node.MediaCommands = r.addressOrCommands(e, "insert", "eject") },
		"console": func(e entry) { node.Console, node.ConsoleCommand = r.console(e) },
		"power": func(e entry) {
			node.Power, node.PowerCommands = r.addressOrCommands(e, "on", "off", "reset", "shutdown")
		},
		"start":  func(e entry) { node.Start = r.command(e) },
		"layout": func(e entry) { node.Layout = r.word(e.Value) },
		"pace":   func(e entry) { node.Pace = r.word(e.Value) },
		"lag":    func(e entry) { node.Lag = r.duration(e.Value) },
		"labels": func(e entry) { node.Labels = r.labels(e.Value) },
		"vars":   func(e entry) { node.Vars = r.vars(e.Value) },
	}
	if _, isKey := keys[named.Name]; isKey && r.Resolve(named.Value) != nil && r.Resolve(named.Value).Type() != ast.MappingType {
		r.Fail(named.Key, "%s is a key of a node; indent it further than the node's name", named.Name)
	}
	if !isName(named.Name, "-") {
		r.Fail(named.Key, nodeNameRule)
	}
	for name, read := range keys {
		keys[name] = func(e entry) {
			node.Places[name] = r.Place(e.Value)
			read(e)
		}
	}
	r.Fields(named.Value, "node "+named.Name, keys)
	hasCommands := node.PowerCommands != nil || node.MediaCommands != nil || node.ConsoleCommand != nil
	if !hasCommands && !slices.ContainsFunc(node.addresses(), func(a keyedAddress) bool { return a.URL != "" }) {
		r.Fail(named.Key, "node %s has no device; indent a line such as link: vnc://127.0.0.1:5901 below it", named.Name)
	}
	return node
}

type keyedAddress struct {
	key string
	Address
}

func (n Node) addresses() []keyedAddress {
	return []keyedAddress{{"link", n.Link}, {"video", n.Video}, {"input", n.Input}, {"power", n.Power}, {"media", n.Media}, {"console", n.Console}}
}

func (r *reader) word(node ast.Node) string { return strings.ToLower(strings.TrimSpace(r.Text(node))) }

func (r *reader) address(node ast.Node) Address {
	address := Address{URL: strings.TrimSpace(r.Text(node)), Place: r.Place(node)}
	if address.URL == "" {
		return Address{}
	}
	_, err := address.parse()
	r.Keep(err)
	return address
}

func (r *reader) addressOrCommands(device entry, actions ...string) (Address, map[string][]string) {
	if _, isMapping := r.Resolve(device.Value).(*ast.MappingNode); !isMapping {
		return r.address(device.Value), nil
	}
	commands, keys := map[string][]string{}, map[string]func(entry){}
	for _, action := range actions {
		keys[action] = func(e entry) { commands[action] = r.command(e) }
	}
	r.Fields(device.Value, device.Name, keys)
	return Address{}, commands
}

func (r *reader) console(e entry) (Address, []string) {
	if _, isList := r.Resolve(e.Value).(*ast.SequenceNode); isList {
		return Address{}, r.command(e)
	}
	return r.address(e.Value), nil
}

func (r *reader) command(e entry) []string {
	var words []string
	for _, item := range r.Items(e.Value) {
		word := r.Text(item)
		if null, ok := item.(*ast.NullNode); ok && null.Token.Type != token.ImplicitNullType {
			word = null.Token.Value // as in -serial null
		}
		words = append(words, word)
	}
	_, isList := r.Resolve(e.Value).(*ast.SequenceNode)
	if len(words) == 0 || words[0] == "" || !isList && strings.ContainsFunc(words[0], unicode.IsSpace) {
		r.Fail(e.Value, "a command runs with no shell, so write it as a list: %s: [PROGRAM, ARGUMENT, ...]", e.Name)
	}
	return words
}

func (r *reader) duration(node ast.Node) time.Duration {
	text := strings.ReplaceAll(r.word(node), " ", "")
	duration, err := time.ParseDuration(text)
	if text != "" && (err != nil || duration < 0) {
		r.Fail(node, "expected a duration with its unit, such as 120ms or 0.5s")
	}
	return duration
}

func (r *reader) labels(node ast.Node) []string {
	var labels []string
	for _, item := range r.Items(node) {
		for label := range strings.SplitSeq(r.Text(item), ",") {
			if label = strings.TrimSpace(label); !isName(label, ".+-") {
				r.Fail(item, "a label is up to 64 letters, digits and _ . + -; write several as [uefi, laptop]")
			}
			labels = append(labels, label)
		}
	}
	return labels
}

func (r *reader) vars(node ast.Node) map[string]string {
	vars := map[string]string{}
	for _, e := range r.Entries(node, "NAME: VALUE for each variable") {
		if strings.Contains(e.Name, ":") {
			r.Fail(e.Key, "a space must follow the colon after a key")
		}
		vars[e.Name] = r.Text(e.Value)
	}
	return vars
}

func (r *reader) secret(named entry, dir string) Secret {
	var secret Secret
	if _, isMapping := r.Resolve(named.Value).(*ast.MappingNode); isMapping {
		r.Fields(named.Value, "secret "+named.Name, map[string]func(entry){
			"file": func(e entry) { secret.File = r.Text(e.Value) },
			"env":  func(e entry) { secret.Env = r.Text(e.Value) },
		})
	}
	if (secret.File == "") == (secret.Env == "") {
		r.Fail(named.Key, "a lab file says only where a secret is kept: write either {file: PATH} or {env: VARIABLE}")
	}
	if secret.File != "" {
		secret.File = locate(dir, secret.File)
	}
	return secret
}

func (r *reader) image(named entry, dir string) string {
	image := strings.TrimSpace(r.Text(named.Value))
	if image == "" {
		r.Fail(named.Key, "image %s needs a path or a URL", named.Name)
	}
	if strings.Contains(image, "://") {
		return image
	}
	return locate(dir, image)
}
