package model

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/lootrig/lootrig/internal/textfile"
)

// The limits of a suite.
const (
	MaxCasesSize = 64 << 20
	MaxCases     = 100_000
	MaxSteps     = 5_000_000
)

// StartNote is what a generated test notes once it is at the start; after each step it notes the transition.
const StartNote = "at the start"

// Case is a walk from the model's start.
type Case []*Transition

// Path is a case by its names: one more state than events.
type Path struct {
	States []string `json:"states"`
	Events []string `json:"events"`
}

// Path names a case of at least one transition.
func (c Case) Path() Path {
	path := Path{make([]string, len(c)+1), make([]string, len(c))}
	path.States[0] = c[0].From.Name
	for i, t := range c {
		path.States[i+1], path.Events[i] = t.To.Name, t.Event
	}
	return path
}

func (c Case) String() string {
	var text strings.Builder
	text.WriteString(c[0].From.Name)
	for _, t := range c {
		fmt.Fprintf(&text, " -[%s]-> %s", t.Event, t.To.Name)
	}
	return text.String()
}

// ReadCases reads a file of paths in JSON: one to a line, or an array of them.
// A path may give only its states or only its events.
func (m *Model) ReadCases(path string) ([]Case, error) {
	text, err := textfile.Read(path, MaxCasesSize)
	if err != nil {
		return nil, err
	}
	// Counted before it is decoded, as one case may have them all. A step has two names, and a case up to three more.
	if names := strings.Count(text, `"`) - strings.Count(text, `\"`); names/2 > 2*MaxSteps+3*MaxCases {
		return nil, fmt.Errorf("%s: past the limit of %d steps", path, MaxSteps)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		_, _ = decoder.Token() // the bracket that was just seen
	}
	var cases []Case
	r := newResolver(m)
	for decoder.More() {
		var written Path
		var c Case
		if err = decoder.Decode(&written); err == nil {
			c, err = r.resolve(written)
		} else if _, wrong := errors.AsType[*json.SyntaxError](err); wrong {
			err = fmt.Errorf("this is not plain JSON, which has no comments and no comma before a bracket: %w", err)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: case %d: %w", path, len(cases)+1, err)
		}
		cases = append(cases, c)
	}
	if rest := strings.TrimSpace(text[decoder.InputOffset():]); rest != "" && rest != "]" {
		return nil, fmt.Errorf("%s: case %d: unexpected %.20q", path, len(cases)+1, rest)
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s holds no cases", path)
	}
	return cases, nil
}

// WriteCases writes a line of JSON for each case.
func WriteCases(out io.Writer, cases []Case) error {
	text := bufio.NewWriter(out)
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	for _, c := range cases {
		_ = encoder.Encode(c.Path()) // strings always encode, and Flush reports a failed write
	}
	return text.Flush()
}
