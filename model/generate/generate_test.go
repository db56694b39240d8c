package generate_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/coverage"
	"github.com/lootrig/lootrig/model/draw"
	"github.com/lootrig/lootrig/model/explore"
	"github.com/lootrig/lootrig/model/generate"
	"github.com/lootrig/lootrig/model/internal/modeltest"
	"github.com/lootrig/lootrig/model/source"
)

var update = flag.Bool("update", false, "plot docs/images/coverage-curves.svg")

const library = "../../examples/models/library.yaml"

func TestAllPathsOfTheLibrary(t *testing.T) {
	space := modeltest.Open(t, library)
	cases := modeltest.Generate(t, space, "all-paths", generate.Options{MaxLength: 8})
	if got := coverage.Measure(space.Model, cases); len(cases) != 33 || got.Transitions != (coverage.Ratio{13, 13}) || got.Pairs != (coverage.Ratio{24, 28}) {
		t.Errorf("%d cases cover %v", len(cases), got.Lines())
	}
	manual := modeltest.Cases(t, space, `
{"states": ["start", "home", "login", "home_auth", "home", "finish"]}
{"states": ["start", "home", "login", "login", "home", "finish"]}
{"states": ["start", "home", "login", "home_auth", "book_management", "new_book", "book_management", "home", "finish"]}
{"events": ["start", "login", "valid user", "book management", "new book", "bad data", "logout", "finish"]}`)
	if got := coverage.Measure(space.Model, manual); got.Pairs != (coverage.Ratio{15, 28}) {
		t.Errorf("the manual cases cover %v", got.Lines())
	}
	oneWay := modeltest.YAML(t, strings.Replace(modeltest.Read(t, library), "- {from: login, event: home, to: home}", "", 1))
	if cases := modeltest.Generate(t, oneWay, "all-paths", generate.Options{MaxLength: 8}); len(cases) != 13 {
		t.Errorf("%d cases without the back link", len(cases))
	}
}

// tree is a window of 1,133 controls on five levels, each below a random one of the level above.
func tree(t testing.TB) (space *explore.Space, leaves int) {
	random, children := generate.Seeded(1), map[int][]int{}
	first, end := 0, 1
	for _, count := range []int{54, 522, 310, 246} {
		for control := end; control < end+count; control++ {
			parent := first + random.IntN(end-first)
			children[parent] = append(children[parent], control)
		}
		first, end = end, end+count
	}
	var text func(control int, kind string) string
	text = func(control int, kind string) string {
		inside := ""
		for _, child := range children[control] {
			inside += text(child, map[bool]string{true: "item", false: "menu"}[children[child] == nil])
		}
		return fmt.Sprintf(`<control name="c%d" type="%s" text="c%[1]d">%[3]s</control>`, control, kind, inside)
	}
	return modeltest.Open(t, modeltest.Write(t, "tree.xml", `<gui name="1,133 controls">`+text(0, "window")+"</gui>")), end - len(children)
}

func TestEdgesCoversATreeWithACaseForEachLeaf(t *testing.T) {
	space, leaves := tree(t)
	curves, err := draw.Curves(space, generate.Options{Seed: 1})
	modeltest.Must(t, err)
	reached := map[string]int{}
	for _, curve := range curves {
		covered, cases := curve.Peak()
		reached[curve.Strategy] = curve.Covered[leaves-1]
		t.Logf("%s: %d after %d cases, and %d after %d", curve.Strategy, curve.Covered[leaves-1], leaves, covered, cases)
	}
	if len(space.States) != 1133 || len(curves[0].Covered) != leaves || reached["edges"] != 1132 || reached["unique"] != 1132 {
		t.Errorf("%d states, %d cases for %d leaves", len(space.States), len(curves[0].Covered), leaves)
	}
	if reached["random"] >= reached["no-repeat"] || reached["random"] >= reached["weighted"] {
		t.Errorf("avoiding repeats gains nothing: %v", reached)
	}
	if *update {
		modeltest.Must(t, os.WriteFile("../../docs/images/coverage-curves.svg", []byte(draw.Plot(space.Name, curves, 1132)), 0o644))
	}
}

func TestAnUnreachableEdgeAndATrapEndEveryStrategy(t *testing.T) {
	space := modeltest.YAML(t, `
variables: {n: 0}
transitions:
  - {from: a, event: count, action: n++}
  - {from: a, event: fall, to: pit}
  - {from: a, event: slip, to: well}
  - {from: [pit, well], event: struggle, action: n++}
  - {from: a, event: never, to: pit, guard: n < 0}
  - {from: a, event: late, guard: n == 3}
  - {from: island, event: swim, to: a}`)
	for _, strategy := range generate.All {
		cases := modeltest.Generate(t, space, strategy, generate.Options{})
		missed := coverage.Measure(space.Model, cases).Missed
		if got := fmt.Sprint(space.Unreachable(missed)); got != "[a -[never]-> pit island -[swim]-> a]" {
			t.Errorf("%s: unreachable: %s", strategy, got)
		}
		if strategy == "edges" && (len(cases) > 3 || len(missed) != 2) {
			t.Errorf("edges gave %v", cases)
		}
	}
}

func TestTooManyPathsAreRefused(t *testing.T) {
	if _, err := generate.Cases(modeltest.Open(t, library), "all-paths", generate.Options{MaxLength: 100}); err == nil {
		t.Error("no error")
	}
}

// star has a state from which each of the others is opened and closed.
func star(t *testing.T, others int) *explore.Space {
	m := &model.Model{}
	m.Start = m.AddState("hub")
	for i := range others {
		m.Connect(m.Connect(m.Start, fmt.Sprint("open ", i), m.AddState(fmt.Sprint(i))).To, "close", m.Start)
	}
	space, err := explore.New(m.Complete())
	modeltest.Must(t, err)
	return space
}

func TestPairsTakesNoStepTooManyAndRefusesTooMany(t *testing.T) {
	// After the first open, each pair of a close and an open takes two steps.
	if cases := modeltest.Generate(t, star(t, 10), "pairs", generate.Options{}); len(cases) != 1 || len(cases[0]) != 2*10*10+1 {
		t.Errorf("got %d cases of %d steps", len(cases), len(slices.Concat(cases...)))
	}
	for _, limit := range []int{0, 10} {
		if _, err := generate.Cases(star(t, 3000), "pairs", generate.Options{MaxLength: limit}); !strings.Contains(fmt.Sprint(err), "limit") {
			t.Errorf("nine million pairs gave %v", err)
		}
	}
}

func TestEdgesTriesEveryValue(t *testing.T) {
	for _, guard := range []string{"", ", guard: 'true'"} {
		space := modeltest.YAML(t, "inputs: {age: {invalid: [a, b, c]}}\ntransitions: [{from: form, event: save, to: error, takes: {age: invalid}"+guard+"}]")
		if cases := modeltest.Generate(t, space, "edges", generate.Options{}); len(cases) != 3 {
			t.Errorf("got %v", cases)
		}
	}
}

func randomModel(t *rapid.T) *explore.Space {
	m := &model.Model{}
	for i := range rapid.IntRange(1, 6).Draw(t, "states") {
		m.AddState(fmt.Sprint(i)).Final = rapid.IntRange(0, 5).Draw(t, "final") == 5
	}
	state := rapid.SampledFrom(m.States)
	for i := range rapid.IntRange(1, 8).Draw(t, "transitions") {
		m.Connect(state.Draw(t, "from"), fmt.Sprint("e", i), state.Draw(t, "to"))
	}
	if m.Start = m.States[0]; len(m.Start.Out) > 0 && rapid.Bool().Draw(t, "first") {
		m.First = m.Start.Out[0]
	}
	space, _ := explore.New(m.Complete())
	return space
}

// cheapest finds the fewest cases, and then steps, that cover what can be covered, by trying everything.
func cheapest(space *explore.Space, all uint) (cases, steps int) {
	type position struct {
		at      *explore.Node
		covered uint
	}
	const restart = 1000
	costs := map[position]int{{space.Root, 0}: restart}
	best := model.Far
	for queue := []position{{space.Root, 0}}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		reach := func(next position, cost int) {
			if known, seen := costs[next]; !seen || cost < known {
				costs[next], queue = cost, append(queue, next)
			}
		}
		if space.ToEnd(p.at.State) == 0 {
			if reach(position{space.Root, p.covered}, costs[p]+restart); p.covered == all {
				best = min(best, costs[p])
			}
		}
		for _, arc := range space.Out(p.at) {
			reach(position{arc.Next, p.covered | 1<<arc.Index}, costs[p]+1)
		}
	}
	return best / restart, best % restart
}

func TestToursAreCompleteAndEdgesIsTheShortest(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		space := randomModel(r)
		unreachable := space.Unreachable(space.Transitions)
		var all uint
		pairs := 0
		for _, transition := range space.Transitions {
			if !slices.Contains(unreachable, transition) {
				all, pairs = all|1<<transition.Index, pairs+len(transition.To.Out)
			}
		}
		// Any limit on the length makes a tour greedy.
		for _, limit := range []int{0, 1000} {
			edges, _ := generate.Cases(space, "edges", generate.Options{MaxLength: limit})
			paired, _ := generate.Cases(space, "pairs", generate.Options{MaxLength: limit})
			for _, c := range slices.Concat(edges, paired) {
				if _, err := space.Follow(c); err != nil || space.ToEnd(c[len(c)-1].To) > 0 {
					r.Fatalf("%v is not a case: %v", c, err)
				}
			}
			if got := coverage.Measure(space.Model, paired); len(coverage.Measure(space.Model, edges).Missed) != len(unreachable) || len(got.Missed) != len(unreachable) || got.Pairs[0] != pairs {
				r.Fatalf("%v and %v leave something out", edges, paired)
			}
			if cases, steps := cheapest(space, all); limit == 0 && all != 0 && (len(edges) != cases || len(slices.Concat(edges...)) != steps) {
				r.Fatalf("%v, where %d cases of %d steps would do", edges, cases, steps)
			}
		}
	})
}

func TestRandomCasesFollowTheSeedAndKeepToTheirLength(t *testing.T) {
	space := modeltest.Open(t, library)
	for _, strategy := range generate.Random {
		run := func(seed uint64) []model.Case {
			return modeltest.Generate(t, space, strategy, generate.Options{Seed: seed, MaxLength: 8})
		}
		cases := run(1)
		if fmt.Sprint(cases) != fmt.Sprint(run(1)) || fmt.Sprint(cases) == fmt.Sprint(run(2)) {
			t.Errorf("%s ignores its seed", strategy)
		}
		if slices.ContainsFunc(cases, func(c model.Case) bool { return len(c) > 8 || !c[len(c)-1].To.Final }) || strategy == "unique" && len(cases) != 33 {
			t.Errorf("%s: %d cases: %v", strategy, len(cases), cases)
		}
	}
}

func TestOtherPeoplesGraphWalkerModels(t *testing.T) {
	paths, _ := filepath.Glob("../../../shared/outside/graphwalker/*.json")
	if paths == nil {
		t.Skip("GraphWalker's own models are not beside the repository")
	}
	for _, path := range paths {
		if _, err := source.Load(path); filepath.Base(path) == "NonModel.json" {
			if err == nil || !strings.Contains(err.Error(), "not a GraphWalker model") {
				t.Errorf("%s: got %v", path, err)
			}
			continue
		}
		space := modeltest.Open(t, path)
		cases := modeltest.Generate(t, space, "edges", generate.Options{})
		if missed, steps := coverage.Measure(space.Model, cases).Missed, len(slices.Concat(cases...)); len(missed) > 0 || steps > 1820 {
			t.Errorf("%s: %d steps miss %v", path, steps, missed)
		}
	}
}

func BenchmarkTour(b *testing.B) {
	for _, states := range []int{1_000, 10_000} {
		m, random := &model.Model{}, generate.Seeded(1)
		m.Start = m.AddState("0")
		for i := 1; i < states; i++ {
			m.Connect(m.States[random.IntN(i)], "in", m.AddState(fmt.Sprint(i)))
			m.Connect(m.States[i], "out", m.States[random.IntN(i)])
		}
		space, _ := explore.New(m.Complete())
		for _, strategy := range generate.Tours {
			b.Run(fmt.Sprint(strategy, "/", states, "-states"), func(b *testing.B) {
				for b.Loop() {
					_, err := generate.Cases(space, strategy, generate.Options{})
					modeltest.Must(b, err)
				}
			})
		}
	}
}
