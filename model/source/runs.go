package source

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/trace"
)

// move is what a node was made to do, and the pattern that was then waited for.
type move struct {
	// do has the inputs with the other waits among them, and inputs has them alone.
	do, inputs []string
	shows      string
}

const stringLiteral = `"(?:[^"\\]|\\.)*"`

var (
	inputStep = regexp.MustCompile(`^(Keyboard\.(Type|Press|Down|Up|PressUntil|TapUntil)|Mouse\.(Move|Click\w*|DoubleClick|Drag|Scroll)|(Power|Media)\.\w+|Console\.(Write|Run))\(`)
	waitStep  = regexp.MustCompile(`^Screen\.(?:Wait|WaitNew|Only)\((.*?)(?:, [0-9][0-9a-zµ.]*)?\)$`)
	// settingStep sends nothing, but later input relies on it.
	settingStep = regexp.MustCompile(`^(Screen\.(Wait\w*|Only)|Time\.Sleep|Console\.Wait\w*|Keyboard\.(Layout|Pace|Confirm))\(`)
	noteStep    = regexp.MustCompile(`^Note\((".*")\)$`)
	quoted      = regexp.MustCompile(stringLiteral)
	// passing matches, outside strings, what held only in that run: where a Match was, the menu that an item was in, a secret.
	passing = regexp.MustCompile(stringLiteral + `| at Point\(-?\d+, -?\d+\)|\.Inside\(the menu at Point\(-?\d+, -?\d+\)\)|` + regexp.QuoteMeta(redact.Mask))
)

// lasting rewrites a step so that it can be taken again.
func lasting(step string) string {
	return passing.ReplaceAllStringFunc(step, func(part string) string {
		switch {
		case part[0] == '"':
			return part
		case part == redact.Mask:
			return `Secret("PASSWORD")`
		}
		return ""
	})
}

// steps returns the text of the steps of each test and node that were carried out, apart from those of handlers.
func steps(path string) (sessions [][]string, _ error) {
	log, err := trace.Load(path)
	if err != nil {
		return nil, err
	}
	entries, err := log.Entries(trace.KindHandler, trace.KindHandled, trace.KindStep, trace.KindUndone)
	if err != nil {
		return nil, err
	}
	for _, test := range log.Tests {
		byNode, handling := map[string][]string{}, map[string]bool{}
		for _, e := range entries[test] {
			switch done := byNode[e.Node]; {
			case e.Kind == trace.KindHandler || e.Kind == trace.KindHandled:
				handling[e.Node] = e.Kind == trace.KindHandler
			case handling[e.Node]:
			case e.Kind == trace.KindStep:
				byNode[e.Node] = append(done, e.Text)
			case e.Kind == trace.KindUndone && len(done) > 0:
				byNode[e.Node] = done[:len(done)-1]
			}
		}
		for _, node := range slices.Sorted(maps.Keys(byNode)) {
			sessions = append(sessions, byNode[node])
		}
	}
	return sessions, nil
}

// moves cuts steps at each first wait after input. The first move may have no input, and the last no wait.
func moves(steps []string) (all []move) {
	var next move
	for _, step := range steps {
		step = lasting(step)
		switch wait := waitStep.FindStringSubmatch(step); {
		case strings.Contains(quoted.ReplaceAllString(step, ""), "(the menu"):
		case inputStep.MatchString(step):
			next.do, next.inputs = append(next.do, step), append(next.inputs, step)
		case wait != nil && (next.inputs != nil || all == nil && next.do == nil):
			next.shows = wait[1]
			all, next = append(all, next), move{}
		case settingStep.MatchString(step):
			next.do = append(next.do, step)
		}
	}
	if next.inputs != nil {
		all = append(all, next)
	}
	return all
}

// gist names some LOOT by its last string.
func gist(source, otherwise string) string {
	for _, literal := range slices.Backward(quoted.FindAllString(source, -1)) {
		if text, _ := strconv.Unquote(literal); strings.TrimSpace(text) != "" {
			return fmt.Sprintf("%.40s", strings.Join(strings.Fields(text), " "))
		}
	}
	return otherwise
}

// fromRuns makes a state of each pattern that was waited for after input, and an event of that input.
func fromRuns(paths []string) (*model.Model, error) {
	m, names := &model.Model{}, model.Names{}
	m.Start = m.AddState(names.Distinct("start", " "))
	states, known := map[string]*model.State{}, map[[2]string]*model.Transition{}
	for _, path := range paths {
		sessions, err := steps(path)
		if err != nil {
			return nil, err
		}
		for _, session := range sessions {
			at := m.Start
			for _, move := range moves(session) {
				do := strings.Join(move.do, "\n")
				if _, _, err := syntax.ParseInput("", do+"\n"+move.shows); err != nil {
					return nil, fmt.Errorf("%s: this cannot be written as LOOT again, as it uses what its script worked out, such as a learned font: %.200s", path, do+" "+move.shows)
				}
				if do == "" && m.Start.Shows == "" && states[move.shows] == nil {
					m.Start.Shows, states[move.shows] = move.shows, m.Start
				}
				if states[move.shows] == nil {
					states[move.shows] = m.AddState(names.Distinct(gist(move.shows, "end"), " "))
					states[move.shows].Shows = move.shows
				}
				to, key := states[move.shows], [2]string{at.Name, do + "\n" + move.shows}
				if t := known[key]; t != nil {
					t.Weight++
				} else if do != "" {
					call, _, _ := strings.Cut(move.inputs[0], "(")
					known[key] = m.Connect(at, gist(strings.Join(move.inputs, " "), call), to)
					known[key].Do = do
				}
				at = to
			}
		}
	}
	return m, nil
}

// done gives the transitions that each test and node of a run really took.
func done(m *model.Model, path string) (cases []model.Case, _ error) {
	byName, byInput := m.ByName(), map[string][]*model.Transition{}
	for _, t := range m.Transitions {
		byInput[t.Do] = append(byInput[t.Do], t)
	}
	sessions, err := steps(path)
	for _, session := range sessions {
		c, generated := noted(session, byName)
		if !generated {
			c = matched(session, m.Start, byInput)
		}
		if len(c) > 0 {
			cases = append(cases, c)
		}
	}
	return cases, err
}

func noted(session []string, byName map[string]*model.Transition) (c model.Case, generated bool) {
	for _, step := range session {
		if note := noteStep.FindStringSubmatch(step); note != nil {
			name, _ := strconv.Unquote(note[1])
			if generated = generated || name == model.StartNote; byName[name] != nil {
				c = append(c, byName[name])
			}
		}
	}
	return c, generated
}

// matched takes a move for the transition with that input from the state reached, or for the only one with it.
func matched(session []string, at *model.State, byInput map[string][]*model.Transition) (c model.Case) {
	for _, move := range moves(session) {
		parts := move.inputs
		for _, whole := range []string{strings.Join(move.inputs, "\n"), strings.Join(move.do, "\n")} {
			if byInput[whole] != nil {
				parts = []string{whole}
			}
		}
		for _, do := range parts {
			alike := byInput[do]
			i := slices.IndexFunc(alike, func(t *model.Transition) bool { return t.From == at })
			if do != "" && (i >= 0 || len(alike) == 1) {
				c, at = append(c, alike[max(i, 0)]), alike[max(i, 0)].To
			}
		}
	}
	return c
}
