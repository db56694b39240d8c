package source

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/model"
)

// fromGraphML reads a drawing of yEd whose labels are in GraphWalker's notation.
func fromGraphML(path string, root *tag) (*model.Model, error) {
	part := element{Name: "model"}
	var start string
	var edges []*tag
	// The nodes of a group stand in a graph inside it, and so may edges.
	for graphs := []*tag{root.child("graph")}; len(graphs) > 0; graphs = graphs[1:] {
		for _, t := range graphs[0].children {
			switch inner := t.child("graph"); {
			case t.name == "edge":
				edges = append(edges, t)
			case t.name != "node":
			case inner.name != "":
				graphs = append(graphs, inner)
			case strings.EqualFold(labelOf(t, "NodeLabel"), "start"):
				start = t.attributes["id"]
			default:
				vertex, err := parseLabel(t, "NodeLabel")
				if err != nil {
					return nil, fmt.Errorf("%s:%w", path, err)
				}
				// The actions of INIT are the model's own.
				part.Actions, vertex.Actions = append(part.Actions, vertex.Actions...), nil
				part.Vertices = append(part.Vertices, vertex)
			}
		}
	}
	for _, t := range edges {
		edge, err := parseLabel(t, "EdgeLabel")
		if err != nil {
			return nil, fmt.Errorf("%s:%w", path, err)
		}
		edge.SourceVertexID, edge.TargetVertexID = t.attributes["source"], t.attributes["target"]
		if start != "" && edge.SourceVertexID == start {
			edge.SourceVertexID, part.StartElementID = "", edge.ID
		}
		part.Edges = append(part.Edges, edge)
	}
	return fromElements(path, "", []element{part})
}

var labelComment = regexp.MustCompile(`(?s)/\*.*?\*/|\s//[^\n]*`)

// labelOf joins the labels of a node or an edge, without their comments.
func labelOf(t *tag, kind string) string {
	var labels []string
	for inner := range t.all {
		if inner.name == kind {
			labels = append(labels, inner.text)
		}
	}
	slices.Reverse(labels)
	return strings.TrimSpace(labelComment.ReplaceAllString(strings.Join(labels, "\n"), ""))
}

// The fields of a label, each at the start of what is left. Actions run to the last semicolon, and requirements to the end of their line.
var (
	labelName    = regexp.MustCompile(`^[\pL$_][\pL\pN$_]*([.;][\pL$_][\pL\pN$_]*)*`)
	labelActions = regexp.MustCompile(`(?s)^(?:/|INIT\s*:)(.*;)`)
	labelShared  = regexp.MustCompile(`^SHARED\s*:\s*([\pL\pN$_]+)`)
	labelTags    = regexp.MustCompile(`^REQTAG\s*[:=]\s*((?:[^,\n]+,\s*)*[^,\n]+)`)
	labelNumber  = regexp.MustCompile(`^(?i:(weight|dependency))\s*=\s*(\d*\.?\d+)`)
	labelBlocked = regexp.MustCompile(`^BLOCKED\b`)
)

func parseLabel(t *tag, kind string) (element, error) {
	e := element{ID: cmp.Or(t.attributes["id"], fmt.Sprint("line ", t.line))}
	rest := labelOf(t, kind)
	var found []string
	takes := func(field *regexp.Regexp) bool {
		found = field.FindStringSubmatch(rest)
		return found != nil
	}
	for ; rest != ""; rest = strings.TrimSpace(rest[len(found[0]):]) {
		switch guard := bracketed(rest); {
		case guard != "":
			found, e.Guard = []string{guard}, guard[1:len(guard)-1]
		case takes(labelActions):
			e.Actions = append(e.Actions, found[1])
		case takes(labelShared):
			e.SharedState = found[1]
		case takes(labelBlocked):
			e.Properties = map[string]any{"blocked": true}
		case takes(labelTags):
			for name := range strings.SplitSeq(found[1], ",") {
				e.Requirements = append(e.Requirements, strings.TrimSpace(name))
			}
		case takes(labelNumber):
			if strings.EqualFold(found[1], "weight") {
				e.Weight = json.Number(found[2])
			}
		case e.Name == "" && takes(labelName):
			e.Name = found[0]
		default:
			return e, fmt.Errorf("%d: in this label, %.30q is no name, [guard], /action; or keyword of GraphWalker", t.line, rest)
		}
	}
	return e, nil
}

// bracketed is the start of a text, from its opening bracket to the one that closes that; or else "".
func bracketed(text string) string {
	depth := 0
	for i, r := range text {
		switch r {
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth <= 0 && text[0] == '[' {
			return text[:i+1]
		} else if depth <= 0 {
			break
		}
	}
	return ""
}
