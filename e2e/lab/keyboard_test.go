//go:build e2e

package lab

import (
	"fmt"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/lootrig/lootrig/e2e/browser"
	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/api/access"
)

func TestTheConsoleWorksByKeyboardAloneAndKeepsTheFocus(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, nodes("a")+"\nschedules: {nightly: {cron: '0 0 29 2 *', folder: night}}")
	d.write("night/t.loot", `Test "counts" 3 times do Metric("size", Round()) endtest`)
	page := signIn(t, d.start(), access.ControlFile)
	named := func(name string) string { return fmt.Sprintf("button[name=%q]:enabled", name) }
	focused := func(selector string) { page.Wait(fmt.Sprintf("document.activeElement.matches(%q)", selector)) }
	keys := func(text string, held ...kb.Modifier) {
		page.Do(chromedp.KeyEvent(text, chromedp.KeyModifiers(held...)))
	}

	page.TabTo("input[type=search]")
	keys("x")
	page.WaitText(".empty:not([hidden])", "Nothing fits this filter")
	keys(kb.Backspace)
	page.Press(".tile")
	page.Press(named("Reserve for an hour"))
	focused(named("Release") + ":not([aria-disabled])")
	keys("\r")
	page.WaitText(".badge", "free")

	page.Wait(`document.querySelector(".screen:not([data-dark])")`)
	page.TabTo(`input[placeholder="Pattern name"]`)
	keys("corner\r")
	focused(".cover")
	keys(strings.Repeat(kb.ArrowLeft, 32) + strings.Repeat(kb.ArrowUp, 24))
	keys(kb.ArrowDown+kb.ArrowDown, kb.ModifierShift)
	keys(kb.ArrowRight, kb.ModifierShift, kb.ModifierAlt)
	keys("\r")
	page.WaitText(".news", "Saved corner.")
	var saved strings.Builder
	harness.Must(t, d.Download(t.Context(), "/api/drafts/admin/files/patterns/corner.png", &saved))
	if cut, err := png.DecodeConfig(strings.NewReader(saved.String())); err != nil || image.Pt(cut.Width, cut.Height) != image.Pt(65, 48) {
		t.Errorf("the pattern is %+v: %v", cut, err)
	}

	page.Press(".news a")
	page.TabTo(`input[placeholder="New script"]`)
	keys("t\r")
	page.TabTo("textarea:enabled")
	keys(kb.End, kb.ModifierCtrl)
	keys(`Print(1)`)
	page.Press(named("Save"))
	page.WaitText(".faint", "saved")
	focused(named("Save"))
	browser.Eval[bool](page, `(window.confirm = () => true)()`)
	page.Press("figcaption button")
	page.WaitText(".gallery", "None.")

	page.Press(`nav a[href="#/lab"]`)
	page.Press(named("Run now"))
	page.WaitText("h1 + .badge", "passed")
	page.Press(named("Passed 3"))
	page.Press(`nav a[href="#/tests"]`)
	page.Press(named("Flaky"))
	focused(named("Flaky") + "[aria-pressed=true]")
	page.Press(named("All"))
	page.Press(`td a[href^="#/tests/"]`)
	page.Press(`td a[href^="#/runs/"]`)
	page.Press(`nav a[href="#/audit"]`)
	page.Press("td a")
	page.WaitText("a.label", "node: a")
}
