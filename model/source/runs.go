package source

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/scene/view"
	"github.com/lootrig/lootrig/trace"
)

// step is a call of a device.
type step struct {
	text string
	// at is when it began or, once it has acted, just before it did. It may have waited for its target meanwhile.
	at    time.Duration
	acted bool
	// click is where it clicked, if it did.
	click *image.Point
}

// session is the steps of one node in one test.
type session struct {
	node  string
	steps []step
	end   time.Duration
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

// sessionsOf returns the steps of each test and node that were carried out, apart from those of handlers.
func sessionsOf(log *trace.Log) (sessions []session, _ error) {
	entries, err := log.Entries(trace.KindHandler, trace.KindHandled, trace.KindStep, trace.KindUndone, trace.KindAct, trace.KindClick)
	if err != nil {
		return nil, err
	}
	for _, test := range log.Tests {
		byNode, handling := map[string][]step{}, map[string]bool{}
		for _, e := range entries[test] {
			switch done := byNode[e.Node]; {
			case e.Kind == trace.KindHandler || e.Kind == trace.KindHandled:
				handling[e.Node] = e.Kind == trace.KindHandler
			case handling[e.Node]:
			case e.Kind == trace.KindStep:
				byNode[e.Node] = append(done, step{text: e.Text, at: e.At})
			case len(done) == 0:
			case e.Kind == trace.KindUndone:
				byNode[e.Node] = done[:len(done)-1]
			case e.Kind == trace.KindClick:
				done[len(done)-1].click = &e.Point
			case !done[len(done)-1].acted:
				done[len(done)-1].acted, done[len(done)-1].at = true, max(e.At-1, done[len(done)-1].at)
			}
		}
		for _, node := range slices.Sorted(maps.Keys(byNode)) {
			sessions = append(sessions, session{node, byNode[node], test.End})
		}
	}
	return sessions, nil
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

// fromRuns makes a state of each view that was in front between inputs, and an event of the input that led to the next.
// Where no window or page shows, the pattern that was waited for stands for the state.
func fromRuns(paths []string) (*model.Model, error) {
	m, names, seen := &model.Model{}, model.Names{}, &view.States{}
	states, known := map[place]*model.State{}, map[[3]string]*model.Transition{}
	stateAt := func(p place) *model.State {
		if states[p] == nil {
			states[p] = p.addTo(m, names, *seen)
		}
		return states[p]
	}
	for _, path := range paths {
		err := eachSession(path, func(s session, screens *screens) error {
			start, moves, err := s.moves(screens, seen)
			if err != nil {
				return err
			}
			at := stateAt(start)
			m.Start = cmp.Or(m.Start, at)
			if start == (place{}) {
				at = m.Start
			}
			for _, move := range moves {
				do, to := strings.Join(move.do, "\n"), stateAt(move.to)
				if _, _, err := syntax.ParseInput("", do+"\n"+move.to.waited); err != nil {
					return fmt.Errorf("%s: this cannot be written as LOOT again, as it uses what its script worked out, such as a learned font: %.200s", path, do+" "+move.to.waited)
				}
				if key := [3]string{at.Name, do, to.Name}; known[key] != nil {
					known[key].Weight++
				} else {
					known[key] = m.Connect(at, move.event(), to)
					known[key].Do, known[key].Expect, known[key].Class = do, move.expect, move.class
				}
				at = to
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

// eachSession visits the sessions of a run, each with its node's screens.
func eachSession(path string, visit func(session, *screens) error) error {
	log, err := trace.Load(path)
	if err != nil {
		return err
	}
	return eachSessionOf(log, visit)
}

func eachSessionOf(log *trace.Log, visit func(session, *screens) error) error {
	sessions, err := sessionsOf(log)
	if err != nil {
		return err
	}
	films := map[string]*trace.Film{}
	for _, s := range sessions {
		if films[s.node] == nil {
			films[s.node] = trace.OpenFilm(log.Path, s.node)
			defer films[s.node].Close()
		}
		if err := visit(s, &screens{film: films[s.node]}); err != nil {
			return err
		}
	}
	return nil
}
