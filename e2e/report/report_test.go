//go:build e2e

// Package report_test opens reports in Chromium.
package report_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/lootrig/lootrig/e2e/browser"
	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/examples/demo"
	"github.com/lootrig/lootrig/trace"
)

const markup = `<img src=x onerror=document.title='run'></script><b>`

func project(t *testing.T, script string) string {
	dir := t.TempDir()
	harness.Must(t, os.CopyFS(dir, demo.Files))
	harness.Write(t, filepath.Join(dir, "test.loot"), script)
	return dir
}

func open(t testing.TB, dir string) *browser.Page {
	page := browser.Open(t, "file://"+filepath.Join(dir, "out", "report.html"))
	page.Wait(`document.querySelector("#screen canvas").dataset.time !== undefined`)
	return page
}

// reds is the outline of what the page has drawn on the screen in its marking colour.
func reds(page *browser.Page) image.Rectangle {
	edges := browser.Eval[[]int](page, `(() => {
		const canvas = document.querySelector("#screen canvas"), {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
		const xs = [], ys = [];
		for (let i = 0; i < data.length; i += 4) if (data[i] === 0xe6 && data[i + 1] === 0x14) { xs.push(i / 4 % canvas.width); ys.push(Math.floor(i / 4 / canvas.width)); }
		return xs.length ? [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)] : [0, 0, 0, 0];
	})()`)
	return image.Rect(edges[0], edges[1], edges[2], edges[3])
}

func TestTheReportShowsClicksAndMissesAndKeepsTextAsText(t *testing.T) {
	dir := project(t, fmt.Sprintf(`Test "clicks" do
    Mouse.Click(600, 40)
    Keyboard.Press("Ctrl+F")
    Screen.Wait(Pattern("search/title"))
    Print(%[1]q)
endtest
Test %[1]q do
    Keyboard.Press("Esc")
    Screen.Wait(Pattern("search/find"), 500ms) // %[1]s
endtest
Test "says" do Fail(%[1]q) endtest
`, markup))
	harness.Loot(t, dir, "run", "--on", "left", "--node", "left=sim://agenda", "--out", "out", "test.loot").Expect(t, 1)
	page := open(t, dir)

	// It opens on the first failure.
	page.WaitText("#totals", "1 passed, 2 failed")
	page.WaitText("#verdict", `test.loot:9: Pattern("search/find") did not appear`)
	page.WaitText("#verdict h2", markup)
	page.WaitText("#source .chosen", markup)
	page.Wait(`document.querySelector("#verdict img").naturalWidth > 0`)
	page.Review("report-failure")
	page.Press("#seen")
	page.WaitText("#source", `text "Agenda" at`)
	page.Review("report-seen")
	page.Press("#seen")

	page.Click("#tests .row:nth-of-type(4)")
	page.WaitText("#verdict .message", markup)
	page.WaitText("#steps .chosen .failed", "Fail(")
	page.Click("#tests .row:nth-of-type(2)")
	page.WaitText("#steps", markup)
	browser.Eval[bool](page, `[...document.querySelectorAll("#steps .row")].find((row) => row.textContent.includes("Mouse.Click")).click() ?? true`)
	page.WaitText("#source .chosen", "Mouse.Click(600, 40)")
	harness.Eventually(t, "a ring around the click", func() bool {
		ring := reds(page)
		return image.Pt(600, 40).In(ring) && ring.Dx() < 40
	})
	page.Review("report-click")

	page.Click("#seen")
	page.WaitText("#source", "loot report --seen")
	harness.Loot(t, dir, "report", "--seen", "--test", "clicks", "out").Expect(t, 0)
	page.Do(chromedp.Reload())
	page.WaitText("#totals", "1 passed")
	page.Click("#seen")
	page.WaitText("#source", `text "Agenda" at`)

	page.Click("#play")
	page.Wait(`document.querySelector("#play").textContent === "Play" && document.querySelector("#scrub").valueAsNumber > document.querySelector("#scrub").max - 1`)
	if browser.Eval[bool](page, `document.title === "run" || document.querySelector('img[src="x"]') !== null`) {
		t.Error("a name or message became markup")
	}
}

func TestTheReportPointsAtTheFailureAndItsAddressAtWhatWasChosen(t *testing.T) {
	dir := project(t, `Teardown do Keyboard.Press("Esc") endteardown
procedure Look() {
    Screen.Wait(Pattern("search/find"), 100ms)
}
Test "first" do Look() endtest
Test "second" do
    Mouse.Click(600, 40)
    Keyboard.Press("Tab")
    Time.Sleep(2s)
endtest
`)
	harness.Write(t, filepath.Join(dir, "two.loot"), `Test "pair" do
    OnNode left { Keyboard.Press("Tab") }
    OnNode right { Time.Sleep(500ms); Fail("no answer") }
endtest`)
	harness.Loot(t, dir, "run", "--on", "left", "--node", "left=sim://agenda", "--node", "right=sim://agenda?size=640x480", "--out", "out", "test.loot", "two.loot").Expect(t, 1)
	page := open(t, dir)
	page.WaitText("#steps .chosen .failed", "Screen.Wait")
	page.WaitText("#verdict", "Called from test.loot:5")
	page.WaitText("#steps .row:last-child", "Teardown")
	for _, size := range browser.Sizes {
		page.Do(chromedp.EmulateViewport(size[0], size[1]))
		// The failed step can be read whole, and it and its line are within their lists.
		page.Wait(`((words) => words.scrollWidth <= words.clientWidth)(document.querySelector("#steps .failed")) &&
			[...document.querySelectorAll("#code .chosen")].filter((row) => row.getBoundingClientRect().bottom <= row.parentElement.getBoundingClientRect().bottom).length === 2`)
	}
	page.Do(chromedp.EmulateViewport(1440, 1000))
	page.Press("#zoom")
	page.Wait(`((canvas) => canvas.clientWidth === canvas.width)(document.querySelector("#screen canvas"))`)
	page.Click("#zoom")

	page.TabTo("#tests")
	page.Do(chromedp.KeyEvent(kb.ArrowDown))
	page.WaitText("#steps", "Mouse.Click")
	page.TabTo("#steps")
	page.Do(chromedp.KeyEvent(kb.Home))
	page.Do(chromedp.Reload())
	page.WaitText("#source .chosen", "Mouse.Click")
	page.Review("report-address")

	// The click's ring stays in the film after its step.
	browser.Eval[bool](page, `((scrub) => (scrub.valueAsNumber += 400, scrub.dispatchEvent(new Event("input"))))(document.querySelector("#scrub"))`)
	harness.Eventually(t, "a ring around the click", func() bool { return image.Pt(600, 40).In(reds(page)) })
	browser.Eval[bool](page, `history.go(-2) ?? true`)
	page.WaitText("#verdict h2", "first")

	// A failure names its machine, and the machines' tabs work while the film plays.
	page.Click("#tests .row:nth-of-type(4)")
	page.WaitText("#verdict .message", "on right: no answer")
	page.Wait(`document.querySelector("#screen canvas").width === 640`)
	browser.Eval[string](page, `document.querySelector("#speed").value = "0.25"`)
	page.Click("#play")
	page.Click("#nodes button")
	page.Wait(`document.querySelector("#screen canvas").width === 1024`)
}

func TestAKilledRunLeavesATraceUpToItsLastStep(t *testing.T) {
	dir := project(t, "program\n    Keyboard.Press(\"Ctrl+F\")\n    Screen.Wait(Pattern(\"search/title\"))\n    Print(\"waiting\")\n    Time.Sleep(1h)\n")
	run := harness.StartLoot(t, dir, "run", "--on", "left", "--out", "out", "test.loot")
	run.AwaitOutput("waiting")
	harness.Eventually(t, "the last step in the trace", func() bool {
		for entry, err := range trace.Read(filepath.Join(dir, "out"), trace.KindStep) {
			if err == nil && entry.Place.Line == 5 {
				return true
			}
		}
		return false
	})
	run.Signal(syscall.SIGKILL)
	run.Wait()
	harness.Loot(t, dir, "report", "out").Expect(t, 0)
	page := open(t, dir)
	page.WaitText("#verdict", "the trace ends before the verdict")
	page.WaitText("#steps", "Time.Sleep(1h")
}
