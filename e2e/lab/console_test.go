//go:build e2e

package lab

import (
	"fmt"
	"image"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/lootrig/lootrig/e2e/browser"
	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/queue"
)

func signIn(t testing.TB, d *daemon, tokenFile string) *browser.Page {
	page := browser.Open(t, d.URL)
	page.Type("input", strings.TrimSpace(harness.Read(filepath.Join(d.data, tokenFile)))+"\r")
	page.WaitText("h1", "Nodes")
	return page
}

func press(page *browser.Page, text string) {
	page.Click(fmt.Sprintf("button[name=%q]:enabled:not([aria-disabled])", text))
}

func visit(page *browser.Page, path, selector, text string) {
	browser.Eval[string](page, fmt.Sprintf("location.hash = %q", path))
	page.WaitText(selector, text)
}

// onPage is where a pixel of the node's screen is in the browser's window.
func onPage(page *browser.Page, at image.Point) (x, y float64) {
	box := browser.Eval[[3]float64](page, `((c, b = c.getBoundingClientRect()) => [b.x, b.y, b.width / c.width])(document.querySelector("canvas"))`)
	return box[0] + (float64(at.X)+0.5)*box[2], box[1] + (float64(at.Y)+0.5)*box[2]
}

// twin is a machine that shows what the daemon's does after the same input, and so says where things are.
func twin(t *testing.T) *agenda.User {
	machine, err := agenda.New("a", "clock=off&blink=off")
	harness.Must(t, err)
	t.Cleanup(func() { machine.Close() })
	return &agenda.User{Machine: machine}
}

// awaitPlace waits until the browser shows a named place as the twin does, but for what JPEG loses.
func awaitPlace(page *browser.Page, same *agenda.User, name string) {
	area, screen := same.Machine.Locate(name), same.Machine.Screenshot()
	var greens []string
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			greens = append(greens, fmt.Sprint(screen.RGBAAt(x, y).G))
		}
	}
	browser.Eval[int](page, "(window.greens = ["+strings.Join(greens, ",")+"]).length")
	page.Wait(fmt.Sprintf(`((shown) => greens.every((green, i) => Math.abs(shown[4 * i + 1] - green) < 64))(document.querySelector("canvas").getContext("2d").getImageData(%d, %d, %d, %d).data)`,
		area.Min.X, area.Min.Y, area.Dx(), area.Dy()))
}

func TestAPersonTakesOverANode(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, nodes("a", "b")).start()
	page, same := signIn(t, d, access.ControlFile), twin(t)
	page.Wait(`document.querySelectorAll(".screen:not([data-dark])").length === 2`)
	page.Click(".tile")
	press(page, "Take over")
	page.Wait(`document.querySelector(".driving:not([data-dark]) canvas:focus")`)
	for _, place := range []string{"agenda/menu/view", "item/find"} {
		page.Do(chromedp.MouseClickXY(onPage(page, same.Middle(place))))
		same.Click(place)
	}
	awaitPlace(page, same, "search/title")
	page.Do(chromedp.KeyEvent("mark\t"))
	same.Type("mark\t")
	awaitPlace(page, same, "search/name")
	page.Type(`input[placeholder="Text to type"]`, "Smith!\r")
	page.Wait(`document.querySelector('input[placeholder="Text to type"]').value === ""`)
	page.Review("console-node")
	press(page, "Hand back")
	page.WaitText(".badge", "free")
	page.Type(`input[placeholder="Reason"]`, "loose cable\r")
	page.WaitText("dd", "loose cable")
	visit(page, "#/audit", "td", "took over")
	d.process.Stop()
	if state := d.lastState("a"); state.Values["search/name"] != "mark" || state.Values["search/surname"] != "Smith!" || !state.Released() {
		t.Errorf("%+v", state)
	}
}

func TestAViewerReadsTheNightsResultsAndOpensAReport(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror=alert(1)>`
	d := newDaemon(t, fmt.Sprintf(`commands: {second-time: [sh, -c, "test -e tried || { touch tried; false; }"]}
schedules: {nightly: {cron: "0 0 29 2 *", zone: Europe/Berlin, folder: nightly}}
nodes:
  bench1: {link: "%[1]s&seed=1", labels: [uefi, laptop]}
  bench2: {link: "%[1]s&seed=2&theme=dark", labels: [uefi]}
  kiosk: {link: "%[1]s&seed=3&theme=sand&size=1280x720"}
  spare: {link: "%[1]s&start=off"}`, still)).start()
	d.withPatterns("nightly")
	var id int64
	for night := range 3 {
		d.write("nightly/search.loot", fmt.Sprintf(`Test "opens the search" do
    Keyboard.Press("Ctrl+F")
    Screen.Wait(Pattern("search/title"))
    Metric("contacts", %d)
    Print(%q)
endtest
Test "shows Mark's number" do _ = Screen.Size(); if %v then Screen.Wait(Pattern("found/marks-phone"), 100ms) endif endtest
Test %[2]q do Expect(%[3]v, "it is mended") endtest`, 20+night*night, markup, night == 2))
		if night == 2 {
			d.write("nightly/database.loot", `Test "resets the database" do Exec("second-time") endtest`)
		}
		id = d.await(d.submit("nightly", queue.Spec{On: "bench1", Retries: night / 2})).ID
	}
	harness.Must(t, d.Call(t.Context(), http.MethodPut, "/api/nodes/spare/aside", api.Aside{Reason: markup}, nil))
	harness.Must(t, d.Call(t.Context(), http.MethodPost, "/api/leases", api.Reservation{Nodes: []string{"kiosk"}, Note: "new firmware"}, nil))

	page := signIn(t, d, access.ViewFile)
	visit(page, "#/nodes", ".tile p", markup)
	page.Wait(`document.querySelectorAll(".screen:not([data-dark])").length === 3 && document.querySelector('[data-dark="No signal"]')`)
	for _, view := range []struct{ name, path, selector, text string }{
		{"wall", "#/nodes", ".tile p", markup},
		{"runs", "#/runs", "td", "2 passed, 1 flaky, 1 failed"},
		{"tests", "#/tests", "td", markup},
		{"flaky", "#/tests?flaky=true", "tbody:has(tr:only-child)", "resets the database"},
		{"test", "#/tests/1", ".card:has(.plot)", "latest 24"},
		{"lab", "#/lab", "td", "Europe/Berlin"},
		{"audit", "#/audit", "td", markup},
		{"run", fmt.Sprint("#/runs/", id), ".stack:has(td) > .card > .output", markup},
	} {
		visit(page, view.path, view.selector, view.text)
		page.Review("console-" + view.name)
		page.Do(chromedp.EmulateViewport(390, 844))
		if cut := browser.Eval[string](page, `[...document.querySelectorAll("nav a, td, button")].find((e) => e.getBoundingClientRect().right > 390)?.textContent ?? ""`); cut != "" {
			t.Errorf("on a phone, %s has %q off the screen", view.path, cut)
		}
		page.Do(chromedp.EmulateViewport(1440, 1000))
		if browser.Eval[bool](page, `!!document.querySelector('img[src="x"]') || [...document.querySelectorAll(".control")].some((e) => e.checkVisibility())`) {
			t.Errorf("%s shows a user's markup, or a control to a viewer", view.path)
		}
	}
	press(page, "New failures 1")
	page.WaitText("tbody:has(tr:only-child)", "shows Mark's number")
	page.Wait(`document.querySelector(".pictures img")?.naturalWidth === 1024`)
	page.Do(chromedp.Navigate(browser.Eval[string](page, `document.querySelector('td a[href*="report.html"]').href`)))
	page.WaitText("body", "found/marks-phone")
	page.Review("console-report")
	if origin := browser.Eval[string](page, "self.origin"); origin != "null" {
		t.Errorf("the report has the origin %s, and so the viewer's session", origin)
	}
}

func TestAPersonRecordsReplaysAndOpensTheReport(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, nodes("a")).start()
	page, same := signIn(t, d, access.ControlFile), twin(t)
	page.Click(".tile")
	page.Type(`input[placeholder="Script name"]`, "search\r")
	page.Wait(`document.querySelector(".driving:not([data-dark]) canvas:focus") && document.querySelector('button[name="Stop and save"]')`)
	// Like a person, it waits to see what each click did.
	click := func(place, shows string) {
		page.Do(chromedp.MouseClickXY(onPage(page, same.Middle(place))))
		same.Click(place)
		same.Await(shows)
		awaitPlace(page, same, shows)
	}
	click("agenda/menu/view", "item/find")
	click("item/find", "search/title")
	page.Do(chromedp.KeyEvent("mark\tsmith"))
	same.Type("mark\tsmith")
	awaitPlace(page, same, "search/surname")
	click("search/find", "found/title")
	page.Review("console-recording")
	press(page, "Stop and save")
	page.WaitText(".news", "Saved search.loot")

	page.Type(`input[placeholder="Pattern name"]`, "found\r")
	page.Wait(`document.querySelector(".cover")`)
	title := same.Machine.Locate("found/title")
	fromX, fromY := onPage(page, title.Min)
	toX, toY := onPage(page, title.Max)
	page.Do(chromedp.DragAndDropXY(fromX, fromY, toX, toY))
	page.WaitText(".news", "Saved found.")

	page.Click(".news a")
	page.Wait(`document.querySelector("textarea")?.value.includes("Mouse.Click") && document.querySelector("figure img")`)
	page.Review("console-draft")
	// An edit that is left behind is saved.
	browser.Eval[string](page, `document.querySelector("textarea").value += '// left\n'`)
	visit(page, "#/drafts", "td", "admin")
	harness.Eventually(t, "the edit", func() bool {
		var script strings.Builder
		return d.Download(t.Context(), "/api/drafts/admin/files/search.loot", &script) == nil && strings.Contains(script.String(), "// left")
	})
	page.Click("td a")
	page.Wait(`document.querySelector("textarea")?.value.includes("// left")`)
	browser.Eval[string](page, `document.querySelector("textarea").value += 'Screen.Wait(Pattern("found")); Print("edited")\n'`)
	press(page, "Replay")
	page.WaitText("h1 + .badge", "passed")
	page.WaitText(".output", "edited")
	page.Do(chromedp.Navigate(browser.Eval[string](page, `document.querySelector('td a[href*="report.html"]').href`)))
	page.WaitText("body", "Mouse.Click")
	d.process.Stop()
	// The replay had a fresh machine, whose own state says what happened on it.
	if state := d.lastState("a"); state.Active != "found" || state.Typed != "mark\tsmith" {
		t.Errorf("%+v", state)
	}
}

func TestAPersonApprovesARepairAndRunsIt(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, fmt.Sprintf("nodes: {a: {link: %q}}", still+"&font=mono")).start()
	d.withPatterns("suite")
	d.write("suite/t.loot", `program Keyboard.Press("Ctrl+F"); Time.Sleep(300ms); Screen.Wait(Pattern("search/title"), 1s)`)
	failed := d.await(d.submit("suite", queue.Spec{}))
	page := signIn(t, d, access.ControlFile)
	visit(page, fmt.Sprint("#/runs/", failed.ID), "h1 + .badge", "failed")
	page.Click(`a[href^="#/repairs"]`)
	page.Wait(`document.querySelector("input:checked") && document.querySelector('img[alt="new"]').naturalWidth`)
	page.Review("console-repairs")
	if drafts := get[[]queue.Draft](d, "/api/drafts"); len(drafts) > 0 {
		t.Errorf("before any approval: %+v", drafts)
	}
	press(page, "Replace the pictures")
	page.WaitText("figcaption", "search/title")
	press(page, "Run all")
	page.WaitText("h1 + .badge", "passed")
	if draft := get[queue.Draft](d, "/api/drafts/repair-%d", failed.ID); !strings.HasPrefix(strings.Join(draft.Files, " "), "patterns/search/title.png") || len(draft.Files) > 2 {
		t.Errorf("the draft has %v", draft.Files)
	}
}
