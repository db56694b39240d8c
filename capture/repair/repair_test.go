package repair_test

import (
	"bytes"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/lootrig/lootrig/capture/capturetest" //nolint:revive // the tests read as what a person does
	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/capture/record"
	"github.com/lootrig/lootrig/capture/repair"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/patterns/screentest"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

func recorded(t *testing.T, work func(*Person)) (script string, state agenda.State) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		m := Machine(t, "")
		script, state = Record(t, dir, m, Devices(m), record.Options{Exact: true}, work).Path, m.State()
	})
	return script, state
}

// run keeps its evidence beside the script, in "run".
func run(t *testing.T, script, machine string, live *repair.Live) (result trace.Result, state agenda.State) {
	synctest.Test(t, func(t *testing.T) {
		m := Machine(t, machine)
		result, _ = Run(t, script, Devices(m), func(options *runner.Options) {
			options.Dir = filepath.Join(filepath.Dir(script), "run")
			Must(t, os.MkdirAll(options.Dir, 0o755))
			if live != nil {
				options.Pattern, options.Retry, options.Timeout = live.Pattern, live.Retry, time.Second
			}
		})
		state = m.State()
	})
	return result, state
}

func findings(t *testing.T, proposals []repair.Proposal) map[repair.Finding][]string {
	found := map[repair.Finding][]string{}
	for _, p := range proposals {
		if found[p.Finding] = append(found[p.Finding], p.Name); p.Finding != repair.Cosmetic {
			t.Logf("%s is %s: %s", p.Name, p.Finding, p.Reason)
		}
	}
	t.Logf("%d of %d proposals are cosmetic", len(found[repair.Cosmetic]), len(proposals))
	return found
}

// session is what to record, and the least number of patterns that it has. Reading the long one's screens takes a while.
func session() (func(*Person), int) {
	if os.Getenv("LOOT_ROUNDS") != "" {
		return Tour, 30
	}
	return search, 5
}

func TestARethemedRecordingIsRepairedInOnePass(t *testing.T) {
	t.Parallel()
	work, least := session()
	script, want := recorded(t, work)
	var live repair.Live
	result, _ := run(t, script, "theme=dark", &live)
	found := findings(t, live.Proposals())
	if result.Verdict != trace.Passed || len(found[repair.Cosmetic]) < least {
		t.Fatalf("%s, with %v", result.Message, found)
	}
	if result, _ := run(t, script, "theme=dark", nil); result.Verdict != trace.Failed {
		t.Error("it passed before anything was approved")
	}
	Must(t, repair.Approve(false, live.Proposals()...))
	if result, state := run(t, script, "theme=dark&seed=2", nil); result.Verdict != trace.Passed || !reflect.DeepEqual(state.Events, want.Events) {
		t.Errorf("%s at %v, after %v", result.Message, result.Stack, state.Events)
	}
}

func search(p *Person) {
	p.Click("agenda/menu/view", "item/find")
	p.Type("Mark\tSmith")
	p.Click("search/find", "found/ok")
}

func TestAWrongLabelAmongANewFontIsNotCosmetic(t *testing.T) {
	t.Parallel()
	work, least := session()
	script, _ := recorded(t, work)
	var live repair.Live
	run(t, script, "font=medium&bug=search-wrong-phone", &live)
	if found := findings(t, live.Proposals()); !slices.Contains(found[repair.Different], "entry-found") || len(found[repair.Cosmetic]) < least {
		t.Fatalf("%v", found)
	}

	// The review may come later, from the kept misses.
	dir := t.TempDir()
	Must(t, repair.Keep(dir, live.Proposals()))
	review, err := repair.Gather(t.Context(), ".", dir)
	Must(t, err)
	Must(t, repair.Approve(false, repair.Ask(review.Proposals, strings.NewReader("y\n\n"), &bytes.Buffer{})...))
	if result, _ := run(t, script, "font=medium&bug=search-wrong-phone", nil); result.Miss == nil || filepath.Base(result.Miss.Pattern) != "entry-found.png" {
		t.Errorf("%s: %s", result.Verdict, result.Message)
	}
}

func TestAFailedRunGivesAVariantAndUnusedOnesAreListed(t *testing.T) {
	t.Parallel()
	script, _ := recorded(t, func(p *Person) { p.Click("agenda/menu/help") })
	evidence := filepath.Join(filepath.Dir(script), "run")
	for {
		result, _ := run(t, script, "theme=sand", nil)
		review, err := repair.Gather(t.Context(), ".", evidence)
		if Must(t, err); result.Verdict == trace.Passed {
			if len(review.Proposals) > 0 || len(review.Unused) == 0 || strings.Contains(strings.Join(review.Unused, " "), "variants") {
				t.Errorf("%+v", review)
			}
			break
		}
		if len(review.Proposals) != 1 {
			t.Fatalf("%s: %+v", result.Message, review)
		}
		Must(t, repair.Approve(true, review.Proposals...))
	}
	if result, _ := run(t, script, "", nil); result.Verdict != trace.Passed {
		t.Errorf("the old look fails: %s", result.Message)
	}
}

func TestAChangeOfStateIsNotCosmetic(t *testing.T) {
	t.Parallel()
	white, blue := color.RGBA{255, 255, 255, 255}, color.RGBA{30, 90, 200, 255}
	screen := func(draw func(*screentest.Canvas)) *image.RGBA {
		c := screentest.NewCanvas(image.Pt(320, 160), 1, white)
		draw(c)
		return c.RGBA
	}
	option := func(ticked bool) func(*screentest.Canvas) {
		return func(c *screentest.Canvas) {
			c.TickBox(image.Pt(40, 40), ticked, color.Black, white)
			c.Text(image.Pt(64, 40), "Secure boot", color.Black)
		}
	}
	menu := func(chosen int) func(*screentest.Canvas) {
		return func(c *screentest.Canvas) {
			for i, item := range []string{"Boot order", "Erase disk"} {
				ink := color.Color(color.Black)
				if i == chosen {
					c.Fill(image.Rect(20, 34+60*i, 300, 66+60*i), blue)
					ink = white
				}
				c.Text(image.Pt(40, 40+60*i), item, ink)
			}
		}
	}
	label := func(words string, ink color.Color) func(*screentest.Canvas) {
		return func(c *screentest.Canvas) { c.Text(image.Pt(40, 40), words, ink) }
	}
	var proposer repair.Proposer
	for name, c := range map[string][2]func(*screentest.Canvas){
		"cleared":     {option(true), option(false)},
		"deselected":  {menu(0), menu(1)},
		"disabled":    {label("Install now", color.Black), label("Install now", screentest.Grey(170))},
		"turned red":  {label("Battery", color.RGBA{0, 130, 0, 255}), label("Battery", color.RGBA{220, 0, 0, 255})},
		"one digit":   {label("Version 3.13", color.Black), label("Version 3.18", color.Black)},
		"a point":     {label("Total 12.50", color.Black), label("Total 1250", color.Black)},
		"a sign":      {label("Balance -40", color.Black), label("Balance 40", color.Black)},
		"a word more": {label("Connected", color.Black), label("Not Connected", color.Black)},
		"a letter":    {label("Drive C", color.Black), label("Drive D", color.Black)},
	} {
		old, err := patterns.New("a.png", screen(c[0]).SubImage(image.Rect(36, 36, 170, 62)))
		Must(t, err)
		if p, err := proposer.Propose(t.Context(), locate.Lack{Pattern: old}, frame.FromImage(screen(c[1]))); err != nil || p[0].Finding == repair.Cosmetic {
			t.Errorf("%s: %s, %v", name, p[0].Reason, err)
		}
	}
}

func TestNamesStayTextInTheSheet(t *testing.T) {
	picture := frame.NewPicture(image.Pt(8, 8))
	var page bytes.Buffer
	Must(t, repair.WriteSheet(&page, []repair.Proposal{{Name: "<script>", Reason: "<img>", Old: picture, Screen: picture}}))
	if strings.Contains(page.String(), "<script>") || !strings.Contains(page.String(), "&lt;img&gt;") {
		t.Error(page.String())
	}
}

func TestMissesInsideGadgetsAreRepaired(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	Must(t, os.CopyFS(dir, os.DirFS("../../examples/starter")))
	script := filepath.Join(dir, "one.loot")
	Must(t, os.WriteFile(script, []byte("import \"dialogs.loot\"\ninstantiation\n search: SearchDialog\nprogram\n search.LookUp(\"Mark\", \"Smith\")\n Screen.WaitAny([Pattern(\"not-found\"), Pattern(\"found\")])\n"), 0o644))
	run(t, script, "theme=dark", nil)
	review, err := repair.Gather(t.Context(), ".", filepath.Join(dir, "run"))
	if found := findings(t, review.Proposals); err != nil || !slices.Equal(found[repair.Cosmetic], []string{"search/title"}) {
		t.Fatal(found, err)
	}

	// The list behind the dialog has the headings Name and Surname too.
	var live repair.Live
	run(t, script, "theme=dark", &live)
	cosmetic, _ := repair.Named(live.Proposals(), []string{"cosmetic"})
	Must(t, repair.Approve(false, cosmetic...))
	if result, state := run(t, script, "theme=dark&seed=2", nil); result.Verdict != trace.Passed || len(cosmetic) != 5 {
		t.Errorf("%s, after %v and %v", result.Message, findings(t, live.Proposals()), state.Events)
	}
}

func TestAPersonChoosesAmongPlacesThatFit(t *testing.T) {
	t.Parallel()
	screen := func(ground, ink color.Color, lines ...string) *image.RGBA {
		c := screentest.NewCanvas(image.Pt(320, 160), 1, ground)
		for i, line := range lines {
			c.Text(image.Pt(40, 40+50*i), line, ink)
		}
		return c.RGBA
	}
	old, err := patterns.New("phone.png", screen(color.White, color.Black, "555-0115").SubImage(image.Rect(36, 36, 130, 62)))
	Must(t, err)
	// The right number is in a list, and the dialog below has another.
	shown := frame.FromImage(screen(color.Black, color.White, "555-0115", "617-9342"))
	proposals, err := new(repair.Proposer).Propose(t.Context(), locate.Lack{Pattern: old}, shown)
	if err != nil || len(findings(t, proposals)[repair.Ambiguous]) != 2 || proposals[0].Surroundings().Bounds() != shown.Rect {
		t.Fatal(proposals, err)
	}
	if bulk, _ := repair.Named(proposals, []string{"cosmetic"}); len(bulk) > 0 {
		t.Error("one was approved in bulk")
	}
	if _, err := repair.Named(proposals, []string{"phone"}); err == nil || !strings.Contains(err.Error(), "phone:1") {
		t.Error(err)
	}
	chosen, err := repair.Named(proposals, []string{"phone:2"})
	if err != nil || len(chosen) != 1 || chosen[0].New.Rect.Min.Y < 80 || repair.Unmended(proposals, chosen) != 0 || repair.Unmended(proposals, nil) != 1 {
		t.Error(chosen, err)
	}
	if asked := repair.Ask(proposals, strings.NewReader("y\ny\n"), &bytes.Buffer{}); len(asked) != 1 {
		t.Errorf("%d places were taken", len(asked))
	}
}

func TestWhatALikenessMatchedIsOfferedAsAVariant(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	Must(t, os.CopyFS(dir, os.DirFS("../../examples/starter")))
	script, path := filepath.Join(dir, "one.loot"), filepath.Join(dir, "patterns/search/find.png")
	Must(t, os.WriteFile(script, []byte("program\n Keyboard.Press(\"Ctrl+F\")\n Screen.Wait(Pattern(\"search/find\"))\n"), 0o644))
	find, err := patterns.Load(path)
	Must(t, err)
	Must(t, cut.Liken(t.Context(), []*patterns.Pattern{find}, nil, func(l cut.Likened) { Must(t, l.WhyExact) }))
	for _, want := range []int{1, 0} {
		result, _ := run(t, script, "font=medium", nil)
		review, err := repair.Gather(t.Context(), ".", filepath.Join(dir, "run"))
		if result.Verdict != trace.Passed || err != nil || len(findings(t, review.Proposals)[repair.Alike]) != want || repair.Unmended(review.Proposals, nil) != 0 {
			t.Fatal(result.Message, err, review)
		}
		Must(t, repair.Approve(false, review.Proposals...))
	}
	if find, err = patterns.Load(path); err != nil || len(find.Variants()) != 2 {
		t.Error(find.Variants(), err)
	}
}

func TestAnIconIsOfferedByItsShape(t *testing.T) {
	t.Parallel()
	screen := func(ground, ink color.Color, at ...image.Point) *image.RGBA {
		c := screentest.NewCanvas(image.Pt(320, 160), 1, ground)
		for _, corner := range at {
			c.TickBox(corner, true, ink, ground)
		}
		c.TickBox(image.Pt(20, 20), false, ink, ground)
		return c.RGBA
	}
	one, other := image.Pt(100, 60), image.Pt(200, 100)
	old, err := patterns.New("tick.png", screen(color.White, color.Black, one).SubImage(image.Rect(94, 54, 126, 86)))
	Must(t, err)
	proposals, err := new(repair.Proposer).Propose(t.Context(), locate.Lack{Pattern: old}, frame.FromImage(screen(color.Black, color.White, one, other)))
	if err != nil || len(findings(t, proposals)[repair.Ambiguous]) != 2 || !one.In(proposals[0].New.Rect.Union(proposals[1].New.Rect)) {
		t.Error(proposals, err)
	}
}
