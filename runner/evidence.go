package runner

import (
	"errors"
	"fmt"
	"image"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/trace"
)

// keepEvidence saves each node's screen after a failure, with the nearest miss marked.
func (s *session) keepEvidence(err error) {
	failure, _ := errors.AsType[*kernel.Failure](err)
	others := s.names
	if failure != nil && failure.Screen != nil {
		s.explain(failure)
		others = slices.DeleteFunc(slices.Clone(others), func(name string) bool { return name == s.result.Node })
	}
	for _, name := range others {
		if screen := s.nodes[name].Screen.Evidence(); screen != nil {
			s.keepPicture(name, "screen", frame.ToRGBA(screen.Picture, screen.Bounds()))
		}
	}
}

func (s *session) explain(failure *kernel.Failure) {
	node := s.result.Node
	screen := frame.ToRGBA(failure.Screen.Picture, failure.Screen.Bounds())
	// The trace gets the very picture, which its film may lack or show without faint changes.
	s.trace.AddStill(s.number, node, "screen", screen)
	s.result.Marks = failure.Marks
	for _, mark := range failure.Marks {
		trace.Outline(screen, mark)
	}
	if failure.Missed == nil {
		s.keepPicture(node, "screen", screen)
		return
	}
	missed := failure.Missed[0]
	s.result.Marks = nil
	if !missed.Within.Empty() {
		s.result.Marks = []image.Rectangle{missed.Within}
	}
	s.trace.AddPattern(missed.Pattern)
	miss := patterns.Explain(missed.Pattern, failure.Screen)
	s.result.Miss = &trace.Miss{Pattern: missed.Name(), Nearest: miss.Nearest, Cause: miss.Cause}
	trace.Outline(screen, miss.Nearest)
	s.keepPicture(node, "screen", screen)
	s.trace.AddStill(s.number, node, "expected", miss.Expected)
	if miss.Found != nil {
		s.trace.AddStill(s.number, node, "found", miss.Found)
		s.trace.AddStill(s.number, node, "difference", miss.Difference)
		s.keepPicture(node, "expected-found-difference", trace.SideBySide(miss.Expected, miss.Found, miss.Difference))
	}
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN]+`)

// slug makes a script's words fit for a file name.
func slug(words string) string {
	const longest = 40
	letters := []rune(strings.Trim(unsafeInName.ReplaceAllString(strings.ToLower(words), "-"), "-"))
	return string(letters[:min(len(letters), longest)])
}

func (s *session) keepPicture(node, what string, picture image.Image) {
	s.resultMu.Lock()
	defer s.resultMu.Unlock()
	name := fmt.Sprintf("pictures/%03d-%s/%d-%s-%s.png", s.number, slug(s.result.Name), len(s.result.Pictures)+1, slug(node), slug(s.options.Redactor.Text(what)))
	if s.save(name, func(w io.Writer) error { return trace.EncodePNG(w, picture) }) {
		s.result.Pictures = append(s.result.Pictures, name)
	}
}
