//go:build e2e

package lab

import (
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/lootrig/lootrig/e2e/browser"
	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
)

func TestALinkToAReportAsksForATokenAndSaysWhenTheEvidenceIsGone(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, nodes("a")).start()
	d.write("suite/t.loot", `instantiation
    tries := 0
procedure FailAgain() { tries += 1; Fail("try " + Str(tries)) }
Test "first" do FailAgain() endtest
Test "second" do FailAgain() endtest`)
	run := d.await(d.submit("suite", queue.Spec{Retries: 1})).ID
	attempt := get[[]history.Result](d, "/api/runs/%d/results", run)[0].Attempt
	page := browser.Open(t, fmt.Sprintf("%s/api/attempts/%d/evidence/report.html#test=second", d.URL, attempt))
	page.Type("input", "wrong\r")
	page.WaitText("#problem", "not one of this daemon's tokens")
	page.Review("console-sign-in")
	browser.Eval[string](page, `document.querySelector("input").value = ""`)
	page.Type("input", d.token+"\r")
	page.WaitText("#verdict h2", "second")

	// Each row's link leads to its own test and try.
	page.Do(chromedp.Navigate(fmt.Sprintf("%s/#/runs/%d", d.URL, run)))
	page.WaitText("tbody tr:nth-child(4)", "try 4")
	page.Do(chromedp.Navigate(browser.Eval[string](page, `document.querySelector('tr:nth-child(3) a[href*="report.html"]').href`)))
	page.WaitText("#verdict .message", "try 3")

	harness.Must(t, os.RemoveAll(filepath.Join(d.data, "evidence", fmt.Sprint(attempt))))
	page.Do(chromedp.Reload())
	page.WaitText("main p", "has no evidence")
	page.Review("console-gone")
}

func TestListsEndOnTheirLastItemAndARefusedWebhookShows(t *testing.T) {
	t.Parallel()
	hook := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(hook.Close)
	d := newDaemon(t, nodes("a")+fmt.Sprintf("\nschedules: {nightly: {cron: '0 0 29 2 *', folder: night, webhook: %q}}", hook.URL))
	d.write("night/t.loot", `Test "counts" 100 times do Print("once") endtest`)
	page := signIn(t, d.start(), access.ControlFile)
	visit(page, "#/lab", "td", "nightly")
	press(page, "Run now")
	page.WaitText("h1 + .badge", "passed")
	page.Wait(`document.querySelectorAll("td a[href^='#/tests/']").length === 100`)
	if browser.Eval[bool](page, `document.body.innerText.includes("Next page")`) {
		t.Error("an empty page follows the last")
	}
	visit(page, "#/lab", "td", "the webhook answered 404")
	page.Review("console-webhook")
	visit(page, "#/audit", "td", "could not call its webhook")
	visit(page, "#/runs?standing=broken", ".empty", "Nothing fits this filter")
	visit(page, "#/nowhere/%E0", "h1", "There is no such page")
	visit(page, "#/runs/%E0", "#problem", "%E0")
}

func TestADriverIsOfferedLocatorsAndHandsBackARecording(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, nodes("a")).start()
	page, same := signIn(t, d, access.ControlFile), twin(t)
	page.Click(".tile")
	page.Type(`input[placeholder="Script name"]`, "search\r")
	page.Wait(`document.querySelector(".driving:not([data-dark]) canvas:focus") && document.querySelector('button[name="Stop and save"]')`)
	page.Do(chromedp.MouseClickXY(onPage(page, same.Middle("agenda/menu/view"))))
	same.Click("agenda/menu/view")
	awaitPlace(page, same, "item/find")
	x, y := onPage(page, image.Pt(same.Machine.Locate("item/find").Min.X+8, same.Middle("item/find").Y))
	browser.Eval[bool](page, fmt.Sprintf(`document.querySelector("canvas").dispatchEvent(new PointerEvent("pointermove", {clientX: %v, clientY: %v}))`, x, y))
	page.Wait(`document.querySelector("[aria-label=Locator]").value.includes('"Find')`)
	page.Review("console-locator")

	browser.Eval[bool](page, `document.querySelector("canvas").dispatchEvent(new KeyboardEvent("keydown", {code: "F6", ctrlKey: true, shiftKey: true}))`)
	page.Wait(`document.activeElement.name === "Hand back"`)
	page.Do(chromedp.KeyEvent("\r"))
	page.WaitText(".news", "Saved search.loot")
	page.Click(".news a")
	page.WaitText(".editor .keyword", "program")

	source := "program\n    Mouse.Clik(1, 2) // é\n    Print(\"a\", 5s)\n"
	browser.Eval[bool](page, fmt.Sprintf(`((text) => (text.value = %q, text.dispatchEvent(new Event("input"))))(document.querySelector("textarea"))`, source))
	page.WaitText(".mistakes", "2:11")
	page.WaitText(".editor .mistake", "Clik")
	page.Review("console-editor")
	browser.Eval[string](page, fmt.Sprintf(`document.querySelector("textarea").value = %q`, strings.Replace(source, "Clik", "Click", 1)))
	press(page, "Replay")
	page.WaitText("h1 + .badge", "passed")
	page.Click(`a.button[href^="#/drafts/"]`)
	page.WaitText("h1", "Draft admin")
}
