package record_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	. "github.com/lootrig/lootrig/capture/capturetest" //nolint:revive // the tests read as what a person does
	"github.com/lootrig/lootrig/capture/record"
	"github.com/lootrig/lootrig/hid"
)

func recordClasses(t *testing.T, dir string, work func(*Person)) (r recording) {
	skipIfShort(t)
	synctest.Test(t, func(t *testing.T) {
		m := Machine(t, "")
		r.Summary = Record(t, dir, m, Devices(m), record.Options{Classes: true}, work)
		r.state = m.State()
	})
	text, err := os.ReadFile(r.Path)
	Must(t, err)
	r.script = string(text)
	t.Log(r.script)
	return r
}

func TestWindowsBecomeClassesWithMenus(t *testing.T) {
	t.Parallel()
	r := recordClasses(t, t.TempDir(), func(p *Person) {
		search(p)
		p.Click("agenda/menu/view")
		p.Hover("item/sort")
		p.Click("item/by-surname")
		p.ClickWith(hid.RightButton, 1, "agenda/list/4")
		p.Click("item/edit", "edit/cancel")
	})
	r.has(t, "Class SearchWindow specialization Window", `SetId(Text("Search"))`, `Surname(Text("Surname")): TextBox`, `Find(Text("Find")): PushButton`, "search.Find.Click()",
		"Menu: TopMenu", `.Menu.Select("View", "Find contact")`, `.Menu.Select("View", "Sort by", "Last name")`, `.Context.Select("Modify contact")`)
	r.replays(t, "seed=5", "theme=dark&scale=1.25")
}

func TestTheFoldersClassesAreExtendedAndLeftAsTheyAre(t *testing.T) {
	t.Parallel()
	const own = `Class Finder specialization DialogBox
Gadgets:
    Family(Text("Surname")): TextBox
Operations:
    Finder() { SetId(Text("Search")) }
end
`
	dir := t.TempDir()
	Must(t, os.WriteFile(filepath.Join(dir, "dialogs.loot"), []byte(own), 0o644))
	r := recordClasses(t, dir, search)
	r.has(t, `import "dialogs.loot"`, "specialization Finder", ".Family.Click()", `Find(Text("Find")): PushButton`)
	r.replays(t, "seed=2")
	again := recordClasses(t, dir, search)
	if strings.Contains(again.script, "Class ") {
		t.Error("a second recording declares again what the first did")
	}
	again.replays(t, "seed=3")
	if now, _ := os.ReadFile(filepath.Join(dir, "dialogs.loot")); string(now) != own {
		t.Errorf("the folder's file has become %s", now)
	}
}
