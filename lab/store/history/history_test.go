package history

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lootrig/lootrig/lab/queue"
)

func TestStandingsFollowATestThroughItsRuns(t *testing.T) {
	verdicts := map[rune]queue.Verdict{'p': queue.Passed, 'f': queue.Failed, 'k': queue.Flaky, 'b': queue.Broken, 's': queue.Skipped, 'n': queue.Known}
	// A word is a run, and its letters are the tries. A rerun starts with a plus.
	for runs, want := range map[string]struct {
		Standing
		flaky bool
	}{
		"b":             {"", false},
		"p p":           {Passing, false},
		"p f":           {NewFailure, false},
		"p ff":          {NewFailure, false},
		"f b s f":       {Failing, false},
		"p f p":         {Fixed, false},
		"p fk":          {Passing, true},
		"f fk":          {Passing, true},
		"p f +f +b +ff": {NewFailure, false},
		"p f +f f":      {Failing, false},
		"p f +p":        {Fixed, false},
		"f p +p":        {Fixed, false},
		"p +f":          {NewFailure, false},
		"f n":           {Known, false},
		"n f":           {NewFailure, false},
		"n p":           {Fixed, false},
		"p f p f p":     {Fixed, true},

		"fk" + strings.Repeat(" p", recentRuns): {Passing, false},
	} {
		var test Test
		for run, tries := range strings.Fields(runs) {
			tries, rerun := strings.CutPrefix(tries, "+")
			for try, letter := range tries {
				test.take(&queue.Result{Run: int64(run + 1), Try: try + 1, Outcome: queue.Outcome{Verdict: verdicts[letter]}}, rerun)
			}
		}
		if test.Standing != want.Standing || test.Flaky != want.flaky {
			t.Errorf("%s: %s, flaky %v; want %v", runs, test.Standing, test.Flaky, want)
		}
	}
}

func TestARowTakesOverThePastOfItsNameInVersion1(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "history.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	// Each run is its failed rows, by their name and their former one.
	for i, rows := range [][][2]string{
		{{"t (line 2: Mark)"}, {"t (line 3: Ada)"}, {"t (line 4: Ada)"}},
		{{"t (line 5: Mark)"}, {"t (line 3: Ada)"}, {"t (line 4: Ada)"}},
		{{"t (New)", "t (line 2: New)"}, {"t (Ada #1)", "t (line 3: Ada)"}, {"t (Ada #2)", "t (line 4: Ada)"}, {"t (Mark)", "t (line 6: Mark)"}},
	} {
		run := int64(i + 1)
		changes := []queue.Change{{Run: &queue.Run{ID: run}}}
		for _, row := range rows {
			changes = append(changes, queue.Change{Result: &queue.Result{Run: run, Try: 1, Name: row[0], Former: row[1], Outcome: queue.Outcome{Verdict: queue.Failed}}})
		}
		if err := s.Record(Progress{}, append(changes, queue.Change{Job: &queue.JobChange{Run: run, Job: queue.Job{Stage: queue.Done}}})); err != nil {
			t.Fatal(err)
		}
	}
	tests, err := s.Tests(t.Context(), TestFilter{Search: "t ("}, Page{})
	var got []string
	for _, test := range slices.Backward(tests) {
		got = append(got, fmt.Sprint(test.ID, " ", test.Name, " ", test.Standing))
	}
	want := []string{"1 t (line 2: Mark) gone", "2 t (Ada #1) failing", "3 t (Ada #2) failing", "4 t (Mark) failing", "5 t (New) new-failure"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestListsFilterPageAndKeepTextAsText(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "odd ?#% name.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	const odd = `it's "100%" OR <b>`
	result := func(test, try int, name string, verdict queue.Verdict) queue.Change {
		return queue.Change{Result: &queue.Result{Run: 1, File: "a.loot", Test: test, Try: try, Name: name, Outcome: queue.Outcome{Verdict: verdict}}}
	}
	if err := s.Record(Progress{Seq: 9}, []queue.Change{
		{Run: &queue.Run{ID: 1, Spec: queue.Spec{Suite: "s"}}}, {Line: &queue.Line{Run: 1, Text: odd + "\x00\n"}},
		result(0, 1, odd, queue.Failed), result(1, 1, "plain", queue.Failed), result(0, 2, odd, queue.Flaky),
	}); err != nil {
		t.Fatal(err)
	}
	ctx := t.Context()
	expect := func(results []Result, err error) func(want ...int64) {
		return func(want ...int64) {
			t.Helper()
			if err != nil || !slices.EqualFunc(results, want, func(r Result, id int64) bool { return r.ID == id && r.Superseded == (id == 1) }) {
				t.Errorf("got %+v, %v; want %v", results, err, want)
			}
		}
	}
	expect(s.Results(ctx, 1, ResultFilter{}, Page{}))(1, 2, 3)
	expect(s.Results(ctx, 1, ResultFilter{}, Page{From: 1, Limit: 1}))(2)
	expect(s.Results(ctx, 1, ResultFilter{Verdict: queue.Failed}, Page{}))(2)
	expect(s.Results(ctx, 1, ResultFilter{Standing: NewFailure}, Page{}))(2)
	expect(s.FinalResults(ctx, 1))(3, 2)
	expect(s.TestResults(ctx, 1, Page{}))(3, 1)
	for _, filter := range []TestFilter{{Search: `"100%" or`}, {Flaky: true}, {Suite: "s", Standing: Passing}} {
		if tests, err := s.Tests(ctx, filter, Page{}); err != nil || len(tests) != 1 || tests[0].Name != odd {
			t.Errorf("%+v: %+v, %v", filter, tests, err)
		}
	}
	if feed, err := s.Feed(ctx, 1, Page{}); err != nil || len(feed) != 4 || *feed[0].Line != odd+"\x00\n" || feed[3].Result.Verdict != queue.Flaky {
		t.Errorf("feed %+v, %v", feed, err)
	}
}

// manyTests are enough for a search to use the index of names.
func manyTests() []queue.Change {
	changes := []queue.Change{{Run: &queue.Run{ID: 1}}}
	for i := range few + 1 {
		changes = append(changes, queue.Change{Result: &queue.Result{Run: 1, Test: i, Name: fmt.Sprintf(`Row "%d"`, i)}})
	}
	return changes
}

func TestASearchAmongManyTestsPages(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "history.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.Record(Progress{}, manyTests()); err != nil {
		t.Fatal(err)
	}
	tests, err := s.Tests(t.Context(), TestFilter{Search: `row "19`}, Page{From: 1901, Limit: 2})
	if err != nil || len(tests) != 2 || tests[0].Name != `Row "199"` || tests[1].Name != `Row "198"` {
		t.Errorf("%+v, %v", tests, err)
	}
}

// A search is text, whatever the query language would make of it.
func FuzzSearch(f *testing.F) {
	s, err := Open(filepath.Join(f.TempDir(), "history.db"))
	if err != nil {
		f.Fatal(err)
	}
	defer s.Close()
	if err := s.Record(Progress{}, manyTests()); err != nil {
		f.Fatal(err)
	}
	for _, text := range []string{`row "1`, `a" OR "row`, "NEAR(row 1) *", "ro\x00w", "%_\\"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tests, err := s.Tests(t.Context(), TestFilter{Search: text}, Page{Limit: 1})
		if err != nil && utf8.RuneCountInString(text) >= 3 {
			t.Fatal(err)
		}
		if len(tests) > 0 && !strings.Contains(strings.ToLower(" "+tests[0].Name+" "), strings.ToLower(strings.ReplaceAll(text, "\x00", " "))) {
			t.Errorf("%q finds %q", text, tests[0].Name)
		}
	})
}
