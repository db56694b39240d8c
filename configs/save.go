package configs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/google/renameio/v2/maybe"

	"github.com/lootrig/lootrig/internal/textfile"
	"github.com/lootrig/lootrig/internal/yamltree"
)

// Marshal writes the lab as a new file.
func (l *Lab) Marshal() ([]byte, error) {
	file := struct {
		Version   int
		Nodes     yaml.MapSlice
		Secrets   map[string]Secret
		Images    map[string]string
		Commands  map[string][]string
		Schedules yaml.MapSlice
	}{Version: Version, Secrets: l.Secrets, Images: l.Images, Commands: l.Commands}
	for _, node := range l.Nodes {
		file.Nodes = append(file.Nodes, yaml.MapItem{Key: node.Name, Value: node.settings()})
	}
	for _, schedule := range l.Schedules {
		file.Schedules = append(file.Schedules, yaml.MapItem{Key: schedule.Name, Value: schedule})
	}
	return yaml.MarshalWithOptions(file, yaml.IndentSequence(true), yaml.OmitEmpty())
}

// Marshal writes nodes as a lab file.
func Marshal(nodes ...Node) ([]byte, error) { return (&Lab{Nodes: nodes}).Marshal() }

// Save sets the keys that the nodes have in a lab file, which it creates if
// need be. The file's other keys, other nodes and comments stay. A file that
// would not read back as intended is left untouched.
func Save(path string, nodes ...Node) error {
	text, err := textfile.Read(path, fileLimit)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	before, err := decode(path, text)
	if err != nil {
		return err
	}
	if text, err = merge(path, text, nodes); err != nil {
		return err
	}
	after, err := decode(path, text)
	if err != nil {
		return fmt.Errorf("%s is unchanged, as it would become wrong: %w", path, err)
	}
	if !reflect.DeepEqual(settingsOf(slices.Concat(before.Nodes, nodes)), settingsOf(after.Nodes)) {
		return fmt.Errorf("%s is unchanged, as its anchors would spread the change to other nodes; edit it by hand", path)
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // or the link would be replaced, and its file left as it was
	}
	return maybe.WriteFile(path, []byte(text), mode)
}

func merge(path, text string, nodes []Node) (string, error) {
	r := &reader{yamltree.Reader{File: path}}
	tree, body := r.Parse(text, parser.ParseComments)
	fresh, err := Marshal(nodes...)
	if err != nil || r.Err != nil {
		return "", errors.Join(err, r.Err)
	}
	if body == nil {
		return strings.TrimLeft(strings.TrimSpace(text)+"\n", "\n") + string(fresh), nil
	}
	_, changes := r.Parse(string(fresh), 0)
	const nodeKeysDepth = 2
	overlay(body, changes, nodeKeysDepth)
	return tree.String(), r.Err
}

// overlay puts the pairs of one mapping into another, descending depth levels
// where both have the key.
func overlay(target, source ast.Node, depth int) bool {
	if anchor, ok := target.(*ast.AnchorNode); ok {
		target = anchor.Value
	}
	into, ok := target.(*ast.MappingNode)
	if !ok || len(into.Values) == 0 {
		return false
	}
	for _, pair := range source.(*ast.MappingNode).Values {
		name := pair.Key.GetToken().Value
		at := slices.IndexFunc(into.Values, func(old *ast.MappingValueNode) bool {
			written := old.Key.GetToken().Value
			return written == name || depth != 1 && strings.EqualFold(written, name) // only nodes' names have case
		})
		if at >= 0 && depth > 0 && (name == "version" && depth > 1 || overlay(into.Values[at].Value, pair.Value, depth-1)) {
			continue
		}
		pair.AddColumn(into.Values[0].Key.GetToken().Position.Column - pair.Key.GetToken().Position.Column)
		pair.SetIsFlowStyle(into.IsFlowStyle)
		if at < 0 {
			into.Values = append(into.Values, pair)
			continue
		}
		pair.Comment, pair.FootComment = into.Values[at].Comment, into.Values[at].FootComment
		_ = pair.Value.SetComment(into.Values[at].Value.GetComment()) // never fails
		into.Values[at] = pair
	}
	return true
}

func (n Node) settings() yaml.MapSlice {
	var settings yaml.MapSlice
	add := func(key string, value any, present bool) {
		if present {
			settings = append(settings, yaml.MapItem{Key: key, Value: value})
		}
	}
	add("start", n.Start, len(n.Start) > 0)
	for _, address := range n.addresses() {
		add(address.key, address.URL, address.URL != "")
	}
	add("power", n.PowerCommands, len(n.PowerCommands) > 0)
	add("media", n.MediaCommands, len(n.MediaCommands) > 0)
	add("console", n.ConsoleCommand, len(n.ConsoleCommand) > 0)
	add("layout", n.Layout, n.Layout != "")
	add("pace", n.Pace, n.Pace != "")
	add("lag", n.Lag.String(), n.Lag != 0)
	add("labels", n.Labels, len(n.Labels) > 0)
	add("vars", n.Vars, len(n.Vars) > 0)
	return settings
}

// settingsOf gathers each node's keys; later nodes of a name override earlier ones.
func settingsOf(nodes []Node) map[string]map[any]any {
	all := map[string]map[any]any{}
	for _, node := range nodes {
		if all[node.Name] == nil {
			all[node.Name] = map[any]any{}
		}
		for _, item := range node.settings() {
			all[node.Name][item.Key] = item.Value
		}
	}
	return all
}
