//go:build e2e

// Package browser drives headless Chromium for the tests of the console and the report.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience bounds each step. It is generous, since it decides only how soon a failure shows.
const patience = 90 * time.Second

// The window is a laptop's.
const width, height = 1440, 1000

// Page is a tab. A step that fails ends the test, and an exception that the
// page does not catch fails it.
type Page struct {
	t   testing.TB
	ctx context.Context
}

// Open starts Chromium for the length of the test and loads a URL. It skips
// the test when Chromium is not installed.
func Open(t testing.TB, url string) *Page {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs chromium (Debian: chromium)")
	}
	ctx, cancel := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WindowSize(width, height),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	))
	t.Cleanup(cancel)
	// The browser lives as long as the context of its first action.
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	messages, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security") {
				t.Errorf("%s:%d: %s", message.URL, message.Line+1, message.Text)
			}
		}
	}()
	t.Cleanup(func() { cancel(); <-read })
	page := &Page{t, ctx}
	page.Do(chromedp.Navigate(url))
	return page
}

func try[T any](p *Page, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func run[T any](p *Page, what string, action chromedp.Action[T]) T {
	p.t.Helper()
	value, err := try(p, action)
	if err != nil {
		p.fail(what, err)
	}
	return value
}

func (p *Page) fail(what string, err error) {
	p.t.Helper()
	shown, _ := try(p, chromedp.Evaluate[string]("document.body.innerText"))
	p.t.Fatalf("%s: %v\nthe page shows:\n%s", what, err, shown)
}

// Do runs chromedp actions.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, "browser", chromedp.Steps(steps...))
}

// Click waits for the element that a CSS selector names, and clicks it.
func (p *Page) Click(selector string) {
	p.t.Helper()
	run(p, "click "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// Type waits for an element and types into it.
func (p *Page) Type(selector, text string) {
	p.t.Helper()
	run(p, "type into "+selector, chromedp.SendKeys(chromedp.CSS(selector), text))
}

// TabTo waits for an element, and moves the focus to it with the Tab key alone.
func (p *Page) TabTo(selector string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("document.querySelector(%q)", selector))
	for range 100 {
		if Eval[bool](p, fmt.Sprintf("document.activeElement.matches(%q)", selector)) {
			return
		}
		p.Do(chromedp.KeyEvent("\t"))
	}
	p.fail("move to "+selector, errors.New("the Tab key does not reach it"))
}

// Press is Click by keyboard.
func (p *Page) Press(selector string) {
	p.t.Helper()
	p.TabTo(selector)
	p.Do(chromedp.KeyEvent("\r"))
}

// Wait waits until a JavaScript expression is true.
func (p *Page) Wait(expression string) {
	p.t.Helper()
	// A page that is still loading can refuse the question, or lack what it asks about.
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if holds, _ := try(p, chromedp.Evaluate[bool]("Boolean("+expression+")")); holds {
			return
		}
	}
	p.fail("wait for "+expression, context.DeadlineExceeded)
}

// WaitText waits until some element that the selector names holds the text.
func (p *Page) WaitText(selector, text string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf(`[...document.querySelectorAll(%q)].some((e) => e.textContent.includes(%q))`, selector, text))
}

// Eval returns the value of a JavaScript expression, awaited if it is a promise.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return run(p, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}
