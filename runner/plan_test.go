package runner_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

func TestEachNodeGetsItsOwnVerdict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, "light=sim://agenda", "dark=sim://agenda?theme=dark")
		l.each = "sim"
		results := l.run(t.Context(), `program Screen.Wait(Pattern("agenda/title"))`)
		l.want(results, trace.Passed, trace.Failed)
		failed := results[1]
		if failed.Node != "dark" || failed.Miss.Nearest.Min != l.machines["dark"].Locate("agenda/title").Min || len(failed.Pictures) != 2 {
			t.Errorf("%+v, nearest %+v", failed, failed.Miss)
		}
	})
}

func TestLabelsAreSharedOutSoThatEveryNameGetsANode(t *testing.T) {
	l := newLab(t, "both=sim://agenda", "plain=sim://agenda")
	l.options.Lab.Nodes[0].Labels = []string{"sim", "fast"}
	scripts, err := runner.Load("", l.write("a.loot", "nodes any: \"sim\"\nnodes quick: \"fast\"\nprogram Print(1)"))
	l.must(err)
	cast, err := runner.Choose(scripts[0], l.options.Lab.Nodes, "")
	if err != nil || cast["any"].Name != "plain" || cast["quick"].Name != "both" {
		t.Errorf("%v, %v", cast, err)
	}
	if _, err := runner.Choose(scripts[0], l.options.Lab.Nodes[:1], ""); status.Of(err) != status.Wrong {
		t.Errorf("one node stood for two: %v", err)
	}
}

func TestEachGivesEveryNodeItsOwnLaneThoughALabelRepeatsAName(t *testing.T) {
	l := newLab(t, "a=sim://agenda", "b=sim://agenda")
	l.options.Lab.Nodes[0].Labels, l.each = []string{"sim", "b"}, "sim"
	var ran []string
	for _, result := range l.run(t.Context(), `Test "t" do Keyboard.Press("a") endtest`) {
		ran = append(ran, result.Nodes...)
	}
	if slices.Sort(ran); !slices.Equal(ran, []string{"a", "b"}) {
		t.Errorf("ran on %v", ran)
	}
}

func TestAScriptThatLeavesItsNodeOpenIsRefusedBeforeAnythingRuns(t *testing.T) {
	l := newLab(t, "a=sim://agenda", "b=sim://agenda")
	scripts, err := runner.Load("", l.write("t.loot", "program\n  Print(1)\n  Keyboard.Press(\"a\")"))
	l.must(err)
	if _, err := runner.NewPlan(scripts, l.drivers, l.options.World, "", ""); status.Of(err) != status.Wrong || !strings.Contains(err.Error(), "t.loot:3:") || !strings.Contains(err.Error(), "--on; the lab has a, b") {
		t.Error(err)
	}
}

func TestARunPastItsLimitIsRefused(t *testing.T) {
	l := newLab(t, "a=sim://agenda", "b=sim://agenda")
	const half = `Test "t%d" 500001 times do Print(1) endtest` + "\n"
	if _, err := runner.Load("", l.write("two.loot", fmt.Sprintf(half+half, 1, 2))); err == nil || !strings.Contains(err.Error(), "two.loot:2:") {
		t.Errorf("two tests: %v", err)
	}
	scripts, err := runner.Load("", l.write("one.loot", fmt.Sprintf(half, 1)))
	l.must(err)
	if _, err := runner.NewPlan(scripts, l.drivers, l.options.World, "", "sim"); err == nil || !strings.Contains(err.Error(), "limit of 1000000") {
		t.Errorf("two nodes: %v", err)
	}
}
