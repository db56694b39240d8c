// Package draw pictures a model with its coverage, and how coverage grows.
package draw

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"image"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/coverage"
)

const (
	hitColour    = "#1b7f3b"
	missedColour = "#c62828"
)

// label keeps a name as text inside quotes. Graphviz reads backslashes and HTML entities there.
var label = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace

// Graph writes a model in Graphviz's language. Given a report, what was missed is red and dashed, and the rest green, with its count.
func Graph(m *model.Model, report *coverage.Report) string { return graph(m, report, "", nil) }

// Picture is a file that shows a state.
type Picture struct {
	Path string
	Size image.Point
}

// Pictured is Graph with a picture in each state that has one. Their paths count from dir, where the drawing is to be kept.
func Pictured(m *model.Model, dir string, pictures map[*model.State]Picture) string {
	return graph(m, nil, dir, pictures)
}

// above is a label with the picture, shrunk, above a name.
func (p Picture) above(name string) string {
	const shrink = 3
	return fmt.Sprintf(`<<table border="0"><tr><td fixedsize="true" width="%d" height="%d"><img scale="true" src="%s"/></td></tr><tr><td>%s</td></tr></table>>`,
		p.Size.X/shrink, p.Size.Y/shrink, html.EscapeString(p.Path), html.EscapeString(strings.ReplaceAll(name, `\`, `\\`)))
}

func graph(m *model.Model, report *coverage.Report, dir string, pictures map[*model.State]Picture) string {
	var text strings.Builder
	title := m.Name
	paint := func(counts func(*coverage.Report) []int, index int) string {
		switch {
		case report == nil:
			return ""
		case counts(report)[index] == 0:
			return fmt.Sprintf(`, color="%s", fontcolor="%[1]s", style="rounded,dashed"`, missedColour)
		}
		return fmt.Sprintf(`, color="%s"`, hitColour)
	}
	if report != nil {
		title += fmt.Sprintf("\nstates %v, transitions %v, pairs %v", report.States, report.Transitions, report.Pairs)
	}
	fmt.Fprintf(&text, "digraph model {\ngraph [label=\"%s\", labelloc=t, rankdir=LR, fontname=Helvetica]\n", label(title))
	text.WriteString("node [shape=box, style=rounded, fontname=Helvetica]\nedge [fontname=Helvetica, fontsize=10]\n")
	if pictures != nil {
		fmt.Fprintf(&text, "imagepath=\"%s\"\n", strings.ReplaceAll(filepath.ToSlash(dir), `"`, `\"`))
	}
	windows := map[string][]string{}
	for _, state := range m.States {
		shape := ""
		if state == m.Start {
			shape += ", penwidth=3"
		}
		if state.Final {
			shape += ", peripheries=2"
		}
		name := `"` + label(state.Name) + `"`
		if picture, found := pictures[state]; found {
			name = picture.above(state.Name)
		}
		fmt.Fprintf(&text, "s%d [label=%s%s%s]\n", state.Index, name, shape, paint(func(r *coverage.Report) []int { return r.Visits }, state.Index))
		windows[state.Window] = append(windows[state.Window], fmt.Sprint("s", state.Index))
	}
	for i, window := range slices.Sorted(maps.Keys(windows)) {
		if window != "" && len(windows[window]) > 1 {
			fmt.Fprintf(&text, "subgraph cluster%d { label=\"%s\"; color=gray; %s }\n", i, label(window), strings.Join(windows[window], " "))
		}
	}
	for _, t := range m.Transitions {
		name := t.Event
		if t.Guard != nil {
			name += "\n[" + t.Guard.Source + "]"
		}
		if report != nil && report.Takes[t.Index] > 1 {
			name += fmt.Sprintf(" ×%d", report.Takes[t.Index])
		}
		fmt.Fprintf(&text, "s%d -> s%d [label=\"%s\"%s]\n", t.From.Index, t.To.Index, label(name), paint(func(r *coverage.Report) []int { return r.Takes }, t.Index))
	}
	return text.String() + "}\n"
}

// Render has Graphviz lay a graph out, in the format of a file ending such as ".svg".
func Render(ctx context.Context, graph, ending string) ([]byte, error) {
	format := strings.ToLower(strings.TrimPrefix(ending, "."))
	if format == "dot" || format == "gv" {
		return []byte(graph), nil
	}
	if !slices.Contains([]string{"svg", "png", "pdf"}, format) {
		return nil, errors.New("a drawing's name ends in .svg, .png, .pdf or .dot")
	}
	// The layered layout takes minutes for a thousand edges.
	const mostLayered = 500
	engine := "-Kdot"
	if strings.Count(graph, "\n") > mostLayered {
		engine = "-Ksfdp"
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, "dot", engine, "-T"+format)
	cmd.Stdin, cmd.Stderr = strings.NewReader(graph), &complaints
	picture, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("drawing needs the program dot, from the package graphviz; or write a .dot file")
	} else if err != nil {
		return nil, fmt.Errorf("dot: %w: %s", err, strings.TrimSpace(complaints.String()))
	}
	return picture, nil
}
