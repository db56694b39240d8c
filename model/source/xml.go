package source

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lootrig/lootrig/internal/textfile"
	"github.com/lootrig/lootrig/model"
)

// maxDepth bounds the nesting of an XML file.
const maxDepth = 200

// tag is any XML element.
type tag struct {
	name       string
	attributes map[string]string
	text       string
	children   []*tag
	line       int
}

// child returns the first child of a kind that has that name attribute, if one is given, or an empty tag.
func (t *tag) child(kind string, name ...string) *tag {
	for _, child := range t.children {
		if child.name == kind && (name == nil || strings.ReplaceAll(child.attributes["name"], "-", "_") == name[0]) {
			return child
		}
	}
	return &tag{}
}

// all yields the tag and everything inside it.
func (t *tag) all(yield func(*tag) bool) {
	for stack := []*tag{t}; len(stack) > 0; {
		next := stack[len(stack)-1]
		if stack = append(stack[:len(stack)-1], next.children...); !yield(next) {
			return
		}
	}
}

func fromXML(path string) (*model.Model, error) {
	data, err := textfile.ReadBytes(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	root, err := parseXML(data)
	if bad, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", path, bad.Line, bad.Msg)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var windows []*control
	switch root.name {
	case "graphml":
		return fromGraphML(path, root)
	case "gui":
		windows, err = controlTree(root)
	case "interface":
		windows = gtkWindows(root)
	case "ui":
		windows = qtWindows(root)
	default:
		err = fmt.Errorf("%d: expected <gui> for a tree of controls, <interface> for GTK, <ui> for Qt or <graphml>, not <%s>", root.line, root.name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	if len(windows) == 0 {
		return nil, fmt.Errorf("%s: it describes no window", path)
	}
	m, err := unfold(windows)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	m.Name = root.attributes["name"]
	return m, nil
}

func parseXML(data []byte) (*tag, error) {
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(name string, in io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(name)
		if err != nil || strings.HasPrefix(strings.ToLower(name), "utf-16") { // its byte-order mark has been acted on
			return in, err
		}
		return encoding.NewDecoder().Reader(in), nil
	}
	open, elements := []*tag{{}}, 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("it holds no XML")
		} else if err != nil {
			return nil, err
		}
		line, _ := decoder.InputPos()
		switch parent := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			t := &tag{name: token.Name.Local, attributes: map[string]string{}, line: line}
			for _, attribute := range token.Attr {
				if attribute.Name.Space == "" {
					t.attributes[attribute.Name.Local] = attribute.Value
				}
			}
			if parent.children, open = append(parent.children, t), append(open, t); len(open) > maxDepth {
				return nil, &xml.SyntaxError{Line: line, Msg: fmt.Sprintf("elements nest more than %d deep", maxDepth)}
			}
			if elements++; elements > maxElements {
				return nil, &xml.SyntaxError{Line: line, Msg: fmt.Sprintf("it has more elements than the limit of %d", maxElements)}
			}
		case xml.CharData:
			if len(parent.children) == 0 {
				parent.text += string(token)
			}
		case xml.EndElement:
			if open = open[:len(open)-1]; len(open) == 1 {
				return parent, nil
			}
		}
	}
}
