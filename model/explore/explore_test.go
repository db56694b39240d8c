package explore_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/model/explore"
	"github.com/lootrig/lootrig/model/generate"
	"github.com/lootrig/lootrig/model/internal/modeltest"
	"github.com/lootrig/lootrig/model/source"
)

func TestAScriptThatGoesWrongHasItsPlace(t *testing.T) {
	for action, want := range map[string]string{
		"n +":                                     "SyntaxError",
		"n = missing":                             "missing is not defined",
		`require("fs")`:                           "require is not defined",
		"n = process.env":                         "process is not defined",
		"function f() { f() }; f()":               "calls itself without end",
		`n = "x".repeat(9000)`:                    "grown past",
		`n = "x".repeat(2 ** 40)`:                 "limit of 128 MiB",
		`try { "".padEnd(2 ** 40) } catch {}`:     "limit of 128 MiB",
		"Math.max.apply(null, {length: 2 ** 40})": "limit of 128 MiB",
		`for (let s = "x".repeat(1e6), all = [];;) all.push(s + s)`: "limit of 128 MiB",
		"new ArrayBuffer(2 ** 40)":                                  "ArrayBuffer is not defined",
		"throw 7 //# sourceMappingURL=gone.js":                      ": 7",
	} {
		m, err := source.Load(modeltest.Write(t, "m.yaml", "transitions:\n- {from: a, event: e, action: "+strconv.Quote(action)+"}"))
		modeltest.Must(t, err)
		space, err := explore.New(m)
		if err == nil {
			_, err = generate.Cases(space, "edges", generate.Options{})
		}
		if err == nil || !strings.Contains(err.Error(), "m.yaml:2:31: in ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", action, err)
		}
	}
}

func TestEachBranchHasItsOwnVariables(t *testing.T) {
	space := modeltest.YAML(t, `
init: "var seen = []; function has(x) { return seen.includes(x) }"
transitions:
  - {from: a, event: left, to: b, action: "let side = 'l'; seen.push(side); extra = 1"}
  - {from: a, event: right, to: b, action: "seen.push('r')"}
  - {from: b, event: only left, to: c, guard: "has('l')"}
  - {from: b, event: only right, to: c, guard: "seen.join() == 'r' && typeof extra == 'undefined'"}`)
	cases := modeltest.Generate(t, space, "all-paths", generate.Options{})
	if len(cases) != 2 || cases[0][1].Event != "only left" || cases[1][1].Event != "only right" {
		t.Errorf("got %v", cases)
	}
	if _, err := space.Follow(modeltest.Cases(t, space, `{"events": ["right", "only left"]}`)[0]); err == nil {
		t.Error("a guard was ignored")
	}
}
