//go:build e2e

package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/lootrig/lootrig/e2e/harness"
)

// Sizes are those of a small laptop, of a browser's window on a smaller one, and of a phone.
var Sizes = [][2]int64{{1280, 800}, {1366, 650}, {390, 844}}

// Review fails the test for each serious fault of accessibility that axe-core finds, in dark and in light.
// If LOOT_SHOTS names a folder, it also saves the page there at each size.
func (p *Page) Review(name string) {
	p.t.Helper()
	const serious = `axe.run({resultTypes: ["violations"], runOnly: %s}).then(({violations}) => violations.filter((v) => ["serious", "critical"].includes(v.impact))
		.map((v) => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary))`
	if !Eval[bool](p, `"axe" in window`) {
		Eval[bool](p, harness.Read(harness.Root("node_modules", "axe-core", "axe.min.js"))+";true")
	}
	// Only the colours differ in the dark.
	rules := map[string]string{"dark": `["color-contrast", "link-in-text-block"]`, "light": "undefined"}
	for _, scheme := range []string{"dark", "light"} {
		p.Do(chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
			_, err := cdp.Call(ctx, tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
			return err
		}))
		for _, fault := range Eval[[]string](p, fmt.Sprintf(serious, rules[scheme])) {
			p.t.Errorf("%s in %s: %s", name, scheme, fault)
		}
		if dir := os.Getenv("LOOT_SHOTS"); dir != "" {
			p.shoot(filepath.Join(dir, name+"-"+scheme))
		}
	}
}

func (p *Page) shoot(stem string) {
	for _, size := range Sizes {
		p.Do(chromedp.EmulateViewport(size[0], size[1]))
		harness.Write(p.t, fmt.Sprintf("%s-%d.png", stem, size[0]), string(run(p, "screenshot", chromedp.FullScreenshot(100))))
	}
	p.Do(chromedp.EmulateViewport(width, height))
}
