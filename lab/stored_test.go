package lab

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/lab/store/project"
)

// storedLab starts a lab on a sample of a data folder, without its history if that is to be rebuilt.
func storedLab(t *testing.T, sample string, rebuilt bool) *testLab {
	l := newLab(t, twoNodes)
	l.write("data/lock", "")
	if err := project.Unpack(must(os.ReadFile(sample)), l.options.Data); err != nil {
		t.Fatal(err)
	}
	if rebuilt {
		os.Remove(filepath.Join(l.options.Data, "history.db"))
	}
	return l.start()
}

// The sample holds the queue and the history of a lab that has run one script twice.
func TestADataFolderOfVersion1OpensWhole(t *testing.T) {
	skipIfShort(t)
	for name, rebuilt := range map[string]bool{"with its history": false, "from its events alone": true} {
		t.Run(name, func(t *testing.T) {
			l := storedLab(t, "testdata/data-v1.tar.gz", rebuilt)
			results, lines := l.expect(2, queue.Failed, "1 passed, 1 failed")
			if len(results) != 3 || results[0].Metrics[0].Value != 2 || results[2].Standing != history.Failing || !slices.Equal(lines, []string{"build 7"}) {
				t.Errorf("%+v, %q", results, lines)
			}
			notes := must(l.History.Notes(t.Context(), "b", history.Page{}))
			if l.node("b").Aside != "loose cable" || len(notes) != 3 || !slices.Equal(l.draftFiles(), []string{"new.loot"}) {
				t.Errorf("%+v, %+v, %v", l.node("b"), notes, l.draftFiles())
			}
			l.expect(must(l.Rerun(t.Context(), "admin", 1, false)), queue.Failed, "1 passed, 1 failed")
		})
	}
}

// The sample has a schedule, and a run with a flaky test, a known failure and a row.
func TestADataFolderOfVersion2OpensWhole(t *testing.T) {
	skipIfShort(t)
	for name, rebuilt := range map[string]bool{"with its history": false, "from its events alone": true} {
		t.Run(name, func(t *testing.T) {
			l := storedLab(t, "testdata/data-v2.tar.gz", rebuilt)
			results, _ := l.expect(1, queue.Flaky, "2 passed, 1 known, 1 flaky")
			want := []string{"boot: passing", "flash: passing", "row (Mark): passing", "wakes: known"}
			if len(results) != 6 || results[4].Known != "BUG-17" || results[5].Row != "t.csv:2" || !slices.Equal(l.standings(), want) {
				t.Errorf("%+v, %q", results, l.standings())
			}
			l.Replica.Read(func(s *queue.State) {
				if _, known := s.Watched[l.ID]["yearly"]; !known {
					t.Errorf("the schedules are %v", s.Watched)
				}
			})
		})
	}
}
