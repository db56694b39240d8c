//go:build e2e

package lab

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/lootrig/lootrig/e2e/browser"
	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/queue"
)

func TestAnEditIsKeptUntilItIsSaved(t *testing.T) {
	t.Parallel()
	const file = "api/drafts/d/files/t.loot"
	d := newDaemon(t, nodes("a")).start()
	page := signIn(t, d, access.ControlFile)
	colleague := func(method, text string) {
		browser.Eval[int](page, fmt.Sprintf(`fetch(%q, {method: %q, body: %q}).then((r) => r.status)`, file, method, text))
	}
	shows := func(text string) { page.Wait(fmt.Sprintf(`document.querySelector("textarea")?.value === %q`, text)) }
	stored := func(want string) {
		harness.Eventually(t, want, func() bool {
			var script strings.Builder
			return d.Download(t.Context(), "/"+file, &script) == nil && script.String() == want
		})
	}
	colleague(http.MethodPut, "// one")
	visit(page, "#/drafts/d", "h2", "t.loot")
	shows("// one")
	colleague(http.MethodPut, "// two")
	shows("// two")

	page.Type("textarea", "!")
	mine := browser.Eval[string](page, `document.querySelector("textarea").value`)
	colleague(http.MethodPut, "// three")
	page.WaitText(".body:not([hidden])", "Somebody else has saved")
	visit(page, "#/drafts", "#problem", "somebody else has saved")
	page.Do(chromedp.Reload())
	visit(page, "#/drafts/d", ".body:not([hidden])", "Somebody else has saved")
	shows(mine)
	page.Review("console-clash")
	stored("// three")
	press(page, "Keep mine")
	stored(mine)

	page.Type("textarea", "?")
	mine = browser.Eval[string](page, `document.querySelector("textarea").value`)
	colleague(http.MethodDelete, "")
	page.WaitText(".body:not([hidden])", "Somebody else has deleted")
	press(page, "Keep mine")
	stored(mine)
}

func TestOneWindowDrivesAndItsClicksLandWhereverThePageHasScrolled(t *testing.T) {
	t.Parallel()
	const driving = `document.querySelector(".driving:not([data-dark]) canvas:focus")`
	d := newDaemon(t, nodes("a")).start()
	first, second, same := signIn(t, d, access.ControlFile), signIn(t, d, access.ControlFile), twin(t)
	for _, page := range []*browser.Page{first, second} {
		visit(page, "#/nodes/a", "h1", "a")
		press(page, "Take over")
		page.Wait(driving)
	}
	first.WaitText("#problem", "somebody has taken over")
	first.Wait(`!document.querySelector(".driving")`)

	second.Do(chromedp.EmulateViewport(1440, 400))
	browser.Eval[float64](second, `document.activeElement.blur(), scrollTo(0, 9999), scrollY`)
	area := browser.Eval[[2]float64](second, `((b) => [b.x + b.width / 2, Math.min(b.bottom, innerHeight) - 5])(document.querySelector("canvas").getBoundingClientRect())`)
	before := browser.Eval[float64](second, "scrollY")
	second.Do(chromedp.MouseClickXY(area[0], area[1]))
	if after := browser.Eval[float64](second, "scrollY"); before == 0 || after != before {
		t.Errorf("the click scrolled the page from %v to %v", before, after)
	}
	second.Do(chromedp.EmulateViewport(1440, 1000))
	second.Do(chromedp.MouseClickXY(onPage(second, same.Middle("agenda/menu/view"))))
	same.Click("agenda/menu/view")
	awaitPlace(second, same, "item/find")
}

func TestSigningOutFreesTheNodeAndEndsTheSession(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, nodes("a")).start()
	page := signIn(t, d, access.ControlFile)
	visit(page, "#/nodes/a", "h1", "a")
	press(page, "Take over")
	page.Wait(`document.querySelector(".driving")`)
	press(page, "Sign out")
	harness.Eventually(t, "the end of the session", func() bool {
		ended, _ := filepath.Glob(filepath.Join(d.data, "signed-out", "*"))
		return len(ended) == 1
	})
	if node := get[struct{ Standing string }](d, "/api/nodes/a"); node.Standing != "free" {
		t.Errorf("the node is %s", node.Standing)
	}
}

func TestALiveRunsPageKeepsItsButtonsAndEachTestItsPlot(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, nodes("a")).start()
	d.write("suite/t.loot", `Test "boots" 2 times do Metric("time", 3s) endtest
Test "counts" 2000 times do Metric("time", 7); Time.Sleep(100ms) endtest`)
	id := d.submit("suite", queue.Spec{})
	page := signIn(t, d, access.ControlFile)
	visit(page, fmt.Sprint("#/runs/", id), "h2", "time: counts")
	page.WaitText("h2", "time: boots")
	page.WaitText("button", "Cancel")
	rows := browser.Eval[int](page, `window.confirm = () => true, document.querySelector("button[name=Cancel]").focus(), document.querySelectorAll("tr").length`)
	page.Wait(fmt.Sprintf(`document.querySelectorAll("tr").length > %d || %[1]d > 100`, rows))
	page.Do(chromedp.KeyEvent("\r"))
	page.WaitText("h1 + .badge", "cancelled")
	visit(page, "#/runs", "td", "suite")
	press(page, "Failed")
	page.WaitText(`main:has([name=Failed][aria-pressed=true]) td`, "cancelled")
}
