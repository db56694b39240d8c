package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"time"

	"github.com/lootrig/lootrig/capture/record"
	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/interp"
)

const (
	// quiet is how long the screen must rest before a step's effect is told, and settling the longest that this is waited for.
	quiet    = 400 * time.Millisecond
	settling = 3 * time.Second
	// slowEffect is the further rest that proves a step to have had no effect.
	slowEffect = time.Second
)

// step runs some LOOT, keeps what worked, and tells what changed.
func (s *server) step(ctx context.Context, source string, a *answer) error {
	input, err := parseInput(source)
	if err == nil {
		_, err = s.Check(source)
	}
	if err == nil {
		err = s.ready()
	}
	if err == nil {
		_, err = s.observe(ctx)
	}
	if err != nil {
		return err
	}
	before, inputs := s.seen, s.Inputs()
	s.script.conclude(before)
	result, failure := s.Run(ctx, source)
	acted := s.Inputs() != inputs
	s.script.add(input, result.Program, failure, a)
	if _, isMatch := result.V.(*builtin.Match); failure == nil && result.Shows() && (!isMatch || !result.Program.Echo.Action) {
		fmt.Fprintf(a, "Value: %s\n", clip.To(s.options.Redactor.Text(builtin.Source(result.V)), longestAnswer))
	}
	if ctx.Err() != nil || s.Broken() || status.Of(failure) == status.Wrong && !acted {
		return failure
	}
	rested, err := s.settle(ctx, before, acted)
	if err != nil {
		return cmp.Or(failure, err)
	}
	changed := s.tellNews(a, before)
	switch {
	case failure == nil && acted:
		s.script.awaitCheck(before, s.seen, rested)
	case acted && changed:
		s.script.noteGap(input)
	}
	return failure
}

// settle reads the screen once it has come to rest after any input, and reports whether it did.
func (s *server) settle(ctx context.Context, before *record.Outline, acted bool) (rested bool, err error) {
	for _, rest := range []time.Duration{quiet, slowEffect} {
		if acted {
			_, err = s.Node().Screen.WaitStill(ctx, image.Rectangle{}, rest, settling)
			if rested = err == nil; status.Of(err) == status.Failed && !interp.FromHandler(err) {
				err = nil // a screen may never rest
			}
		}
		if err == nil {
			_, err = s.observe(ctx)
		}
		if err != nil || !rested || len(before.Lacks(s.seen))+len(s.seen.Lacks(before)) > 0 {
			break
		}
	}
	return rested, err
}

type saveInput struct {
	Path string `json:"path" jsonschema:"a new file whose name ends in .loot"`
	Name string `json:"name,omitempty" jsonschema:"what the test proves"`
	From int    `json:"from,omitempty" jsonschema:"the number of the first step to keep"`
}

func (s *server) save(ctx context.Context, in saveInput, a *answer) error {
	if in.From < 0 || max(in.From, 1) > len(s.script.steps) {
		return errors.New("there is no such step to save yet")
	}
	if s.inTest && !s.Broken() {
		if _, err := s.observe(ctx); err != nil {
			return err
		}
		s.script.conclude(s.seen)
	}
	save := s.options.Save
	if save == nil {
		if !filepath.IsLocal(in.Path) {
			return errors.New("the path must be relative, and stay within the project's folder")
		}
		save = s.transport.saveAtClient
	}
	test, err := s.script.write(in, s.options.Folder)
	if err == nil {
		err = save(in.Path, test.text)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(a, "Saved %s. Bring the machine back to how it was at step %d, and replay it with loot run.\n", in.Path, max(in.From, 1))
	for _, warning := range test.warnings {
		fmt.Fprintln(a, "Warning:", warning)
	}
	a.WriteString("\n" + clip.To(test.text, longestAnswer))
	return test.mistakes
}
