package lab

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/console/studio"
	"github.com/lootrig/lootrig/lab/queue"
)

// draftFiles lists the download of the draft "mine".
func (l *testLab) draftFiles() (names []string) {
	var packed bytes.Buffer
	if l.Download(l.t.Context(), "/api/drafts/mine/files.zip", &packed) != nil {
		return nil
	}
	for _, file := range must(zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))).File {
		names = append(names, file.Name)
	}
	return names
}

func TestADraftIsCutWrittenAndRun(t *testing.T) {
	l := newLab(t, twoNodes).start()
	l.do(http.MethodPost, fmt.Sprintf("/api/nodes/a/input?lease=%d", l.reserve("a").ID), api.Input{})
	title := l.machine("a").Locate("agenda/title")
	cut := func(draft, name string, x, y int) error {
		area := map[string]any{"draft": draft, "name": name, "x": x, "y": y, "w": title.Dx(), "h": title.Dy()}
		return l.Call(t.Context(), http.MethodPost, "/api/nodes/a/patterns", area, nil)
	}
	if err := cut("mine", "app/title", title.Min.X, title.Min.Y); err != nil {
		t.Fatal(err)
	}
	for want, err := range map[string]error{
		"already has":           cut("mine", "app/title", title.Min.X, title.Min.Y),
		"cannot name a pattern": cut("mine", "../../out", title.Min.X, title.Min.Y),
		"cannot name a draft":   cut("..", "title", title.Min.X, title.Min.Y),
		"not within the screen": cut("mine", "title", 630, 0),
	} {
		if !client.HasCode(err, http.StatusBadRequest) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for file, want := range map[string]int{"t.loot": http.StatusOK, "page.html": http.StatusBadRequest, "..%2Fout.loot": http.StatusBadRequest} {
		script := strings.NewReader(`program Screen.Wait(Pattern("app/title"))`)
		if code, _ := l.answer(http.MethodPut, "/api/drafts/mine/files/"+file, script, "Authorization", "Bearer "+l.token(access.ControlFile)); code != want {
			t.Errorf("%s: %d", file, code)
		}
	}
	if files := l.draftFiles(); !slices.Equal(files, []string{"patterns/app/title.png", "patterns/app/title.yaml", "t.loot"}) {
		t.Errorf("the draft has %v", files)
	}
	l.do(http.MethodPost, "/api/drafts/mine/run", map[string]string{"on": "b"})
	l.expect(1, queue.Passed, "1 passed")
	l.do(http.MethodDelete, "/api/drafts/mine/files/patterns/app/title.png", nil)
	if files := l.draftFiles(); !slices.Equal(files, []string{"t.loot"}) {
		t.Errorf("without its pattern, the draft has %v", files)
	}
	if l.do(http.MethodDelete, "/api/drafts/mine", nil); l.draftFiles() != nil {
		t.Error("the draft is still there")
	}
}

func TestARecordingIsSavedWhenItsLeaseEnds(t *testing.T) {
	l := newLab(t, twoNodes).start()
	lease := l.reserve("a").ID
	l.do(http.MethodPost, fmt.Sprintf("/api/nodes/a/recording?lease=%d", lease), studio.Take{Draft: "mine", Script: "find"})
	l.do(http.MethodPost, fmt.Sprintf("/api/nodes/a/input?lease=%d", lease), api.Input{Press: []string{"Ctrl+F"}})
	l.do(http.MethodDelete, fmt.Sprintf("/api/leases/%d", lease), nil)
	l.eventually("the script", func() bool { return slices.Contains(l.draftFiles(), "find.loot") })
	var script strings.Builder
	if err := l.Download(t.Context(), "/api/drafts/mine/files/find.loot", &script); err != nil || !strings.Contains(script.String(), `Keyboard.Press("Ctrl+F")`) {
		t.Errorf("%v\n%s", err, &script)
	}
}

func TestARecordingThatIsBeingSavedOutlastsAStop(t *testing.T) {
	l := newLab(t, twoNodes).start()
	lease := l.reserve("a").ID
	l.do(http.MethodPost, fmt.Sprintf("/api/nodes/a/recording?lease=%d", lease), studio.Take{Draft: "mine", Script: "find"})
	l.do(http.MethodPost, fmt.Sprintf("/api/nodes/a/input?lease=%d", lease), api.Input{Press: []string{"Ctrl+F"}})
	l.do(http.MethodDelete, fmt.Sprintf("/api/leases/%d", lease), nil)
	l.stop()
	if files := l.start().draftFiles(); !slices.Contains(files, "find.loot") {
		t.Errorf("the draft has %v", files)
	}
}

func TestARecordingThatCouldNotBeSavedDoesNotStart(t *testing.T) {
	l := newLab(t, twoNodes).start()
	for i, err := 0, error(nil); err == nil; i++ {
		_, err = l.Ask(t.Context(), "kim", queue.Event{Revise: &queue.Revise{Draft: queue.Draft{Name: fmt.Sprint(i), Project: "any"}}})
	}
	err := l.Call(t.Context(), http.MethodPost, fmt.Sprintf("/api/nodes/a/recording?lease=%d", l.reserve("a").ID), studio.Take{Draft: "mine", Script: "find"}, nil)
	if !client.HasCode(err, http.StatusConflict) || !strings.Contains(err.Error(), "100 drafts") {
		t.Error(err)
	}
}

func TestOnePersonsSaveDoesNotUndoAnothers(t *testing.T) {
	l := newLab(t, twoNodes).start()
	put := func(text string, headers ...string) (int, string) {
		headers = append(headers, "Authorization", "Bearer "+l.token(access.ControlFile))
		code, answered := l.answer("PUT", "/api/drafts/d/files/a.loot", strings.NewReader(text), headers...)
		return code, answered.Get("ETag")
	}
	_, first := put("program Print(1)", "If-None-Match", "*")
	for i, want := range []int{http.StatusOK, http.StatusPreconditionFailed} {
		if code, _ := put(fmt.Sprint("program Print(2) // ", i), "If-Match", first); code != want {
			t.Errorf("save %d got %d", i, code)
		}
	}
	if code, _ := put("program", "If-None-Match", "*"); code != http.StatusPreconditionFailed {
		t.Errorf("adding it again got %d", code)
	}
}
