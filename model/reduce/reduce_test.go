package reduce_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/generate"
	"github.com/lootrig/lootrig/model/internal/modeltest"
	"github.com/lootrig/lootrig/model/reduce"
)

func TestEachMethodKeepsItsOwnKindOfCase(t *testing.T) {
	space := modeltest.YAML(t, `
transitions:
  - {from: main, event: F, to: file}
  - {from: main, event: H, to: help}
  - {from: file, event: o, to: end}
  - {from: file, event: s, to: end}
  - {from: file, event: q, to: end}
  - {from: help, event: a, to: end}`)
	cases := append(modeltest.Cases(t, space, `{"events": ["F"]}`), modeltest.Generate(t, space, "all-paths", generate.Options{})...)
	sessions := modeltest.Cases(t, space, strings.Repeat(`{"events": ["F", "s"]}`, 3)+strings.Repeat(`{"events": ["F", "q"]}`, 2)+`{"events": ["H", "a"]}`)
	times := map[*model.Transition]time.Duration{}
	for i, seconds := range []time.Duration{1, 1, 1, 2, 5, 9} {
		times[space.Transitions[i]] = seconds * time.Second
	}
	for want, options := range map[string]reduce.Options{
		"^Fo Fs Fq Ha $": {Method: "cover"},
		"^F.? Ha $":      {Method: "weight"},
		"^F[osq]? Ha $":  {Method: "level"},
		"^F Fo Fs Fq $":  {Method: "heavy", MinWeight: 5},
		"^Fq Ha $":       {Method: "slow", Count: 2, Times: times},
		"^Fs $":          {Method: "sessions", Sessions: sessions, Usage: "heavy"},
		"^Fs Fq Ha $":    {Method: "sessions", Sessions: sessions, Usage: "low"},
	} {
		kept, err := reduce.Cases(cases, options)
		got := ""
		for _, c := range kept {
			got += fmt.Sprint(strings.Join(c.Path().Events, ""), " ")
		}
		if err != nil || !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s %s: got %q, %v", options.Method, options.Usage, got, err)
		}
	}
}
