package report

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/lootrig/lootrig/trace"
)

func TestALongRunKeepsTheEndsOfItsTestsAndAllOfItsFailure(t *testing.T) {
	path := filepath.Join(t.TempDir(), trace.FileName)
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	w := trace.NewWriter(file, func(text string) string { return text })
	const kept = firstEvents + lastEvents
	for i, lines := range []int{kept + 7, kept, kept, 5, 5} {
		w.Add(time.Now(), trace.Entry{Kind: trace.KindTest, Test: i + 1})
		for line := range lines {
			w.Add(time.Now(), trace.Entry{Kind: trace.KindPrint, Test: i + 1, Text: strconv.Itoa(line)})
		}
		verdict := map[bool]trace.Verdict{false: trace.Passed, true: trace.Failed}[i == 4]
		w.Add(time.Now(), trace.Entry{Kind: trace.KindResult, Test: i + 1, Result: &trace.Result{Verdict: verdict}})
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	log, err := trace.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	s, _, err := summarize(log)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range [][2]int{{kept, 7}, {kept, 0}, {kept, 0}, {0, 5}, {5, 0}} {
		if got := [2]int{len(s.Tests[i].Events), s.Tests[i].Left}; got != want {
			t.Fatalf("test %d keeps and leaves %v, want %v", i+1, got, want)
		}
	}
	for at, line := range map[int]int{0: 0, firstEvents - 1: firstEvents - 1, firstEvents: firstEvents + 7, kept - 1: kept + 6} {
		if got := s.Tests[0].Events[at].Text; got != strconv.Itoa(line) {
			t.Errorf("event %d is line %s, want %d", at, got, line)
		}
	}
}
