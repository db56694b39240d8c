//go:build e2e

package files

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// walker is a GraphWalker model. ends gives the two states of each edge, and more is added to each.
func walker(states, edges int, ends func(i int) (from, to int), more string) string {
	var text strings.Builder
	text.WriteString(`{"models": [{"actions": ["var n = 0"], "vertices": [` + strings.TrimSuffix(repeated(states, `{"id": "v#"},`), ",") + `], "edges": [`)
	for i := range edges {
		from, to := ends(i)
		fmt.Fprintf(&text, `{"id": "e%d", "sourceVertexId": "v%d", "targetVertexId": "v%d"%s},`, i, from, to, more)
	}
	return strings.TrimSuffix(text.String(), ",") + "]}]}"
}

func modelShapes() []shape {
	const most = 100_000
	model := func(name, file string, text func() string, commands ...string) shape {
		for i, command := range commands {
			commands[i] = strings.ReplaceAll(strings.Replace("model "+command, "model *", "*model ", 1), "MODEL", file)
		}
		return shape{name, func(*testing.T) map[string]string { return map[string]string{file: text()} }, commands}
	}
	graph := func(name string, states, edges int, ends func(int) (int, int), more string, commands ...string) shape {
		return model(name, "m.json", func() string { return walker(states, edges, ends, more) }, commands...)
	}
	random := rand.New(rand.NewPCG(1, 0))
	web := func(i int) (int, int) {
		if i < most/2 {
			return i, (i + 1) % (most / 2)
		}
		return random.IntN(most / 2), random.IntN(most / 2)
	}
	star := func(i int) (int, int) { return i % 2 * (1 + i/2), (1 - i%2) * (1 + i/2) }
	comb := func(i int) (int, int) { return i / 2 * 2, i + 1 }
	const generate, limit = "generate MODEL --json --strategy ", " !limit"
	return []shape{
		graph("web", most/2, most, web, "", "*"+generate+"pairs", generate+"states", generate+"edges --max-length 100", generate+"all-paths"+limit,
			generate+"unique --count 100000 --max-length 50", generate+"random --count 50000 --max-length 50 >cases.json",
			"coverage MODEL cases.json", "reduce MODEL cases.json", "order MODEL cases.json", "diff MODEL MODEL cases.json --json",
			"script MODEL cases.json"+limit, "draw MODEL", "curves MODEL", "import MODEL"+limit),
		graph("star", 1+most/2, most, star, "", generate+"edges", generate+"pairs"+limit, generate+"states"+limit, generate+"weighted --count 10000"+limit),
		graph("most pairs", 1501, 3000, star, "", generate+"pairs", generate+"pairs --max-length 20"+limit),
		graph("comb", most, most-1, comb, "", generate+"edges"+limit, generate+"states"+limit),
		graph("counter", 1, 2, func(int) (int, int) { return 0, 0 }, `, "guard": "true", "actions": ["n++; s = 'x'.repeat(4000)"]`,
			generate+"edges", generate+"random --count 1 --max-length 5000000"+limit),
		graph("too many transitions", 1, most+1, func(int) (int, int) { return 0, 0 }, "", generate+"edges"+limit),
		model("empty objects", "m.json", func() string { return `{"models": [` + strings.Repeat("{},", 5_000_000) + "{}]}" }, "*"+generate+"edges"+limit),
		model("YAML", "m.yaml", func() string {
			return "states:\n" + repeated(35_000, "  s#: {}\n") + "transitions:\n" + repeated(35_000, "- {from: s0, event: e#, to: s#}\n")
		}, generate+"edges", "import MODEL"+limit),
		model("YAML of one list", "m.yaml", func() string { return "transitions: [{event: e, from: [" + strings.Repeat("a,", 1_000_000) + "a]}]" }, generate+"edges"+limit),
		model("controls", "m.xml", func() string {
			return "<gui>" + repeated(7000, `<control name="w#" type="window">`+strings.Repeat(`<control name="b" type="button" text="B" opens="w#"/>`, 10)+"</control>") + "</gui>"
		}, generate+"edges"),
		model("widgets", "m.ui", func() string {
			return `<interface><object class="GtkWindow">` + repeated(most-1, `<child><object class="GtkEntry" id="e#"/></child>`) + "</object></interface>"
		}, generate+"edges"),
		model("empty elements", "m.xml", func() string { return "<gui>" + strings.Repeat("<a/>", 4_000_000) + "</gui>" }, generate+"edges"+limit),
		{"one long case", func(*testing.T) map[string]string {
			return map[string]string{
				"m.yaml":    "transitions: [{from: a, event: e}]",
				"most.json": `{"events": [` + strings.Repeat(`"e",`, 4_999_999) + `"e"]}`, "more.json": `{"events": [` + strings.Repeat(`"e",`, 16_000_000) + `"e"]}`,
				"over.json": `{"events": [` + strings.Repeat(`"e",`, 10_200_000) + `"e"]}`,
			}
		}, []string{"model coverage m.yaml most.json", "model order m.yaml most.json", "model coverage m.yaml more.json" + limit, "model coverage m.yaml over.json" + limit}},
	}
}
