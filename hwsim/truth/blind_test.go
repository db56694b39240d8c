package truth_test

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/hwsim/awkward"
	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/hwsim/simrig"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/runner"
)

// claim is a script that passes while the machine shows Ready alone, and is untrue once Error has taken its place.
// $ERROR and $READY stand for the patterns, and $AREA for the region that holds them.
type claim struct {
	script string
	// overTime marks a claim about the first 6 seconds, and not about one moment.
	overTime bool
}

const guard = `When Screen.Appear($ERROR) do Fail("it showed") endwhen`

func program(body string) string { return "program\n" + body + "\n" }

var claims = map[string]claim{
	"Has":             {script: program(`Expect(not Screen.Has($ERROR))`)},
	"Find":            {script: program(`Expect(Screen.Find($ERROR) == nil)`)},
	"FindAll":         {script: program(`Expect(Len(Screen.FindAll($ERROR)) == 0)`)},
	"WaitGone":        {script: program(`Screen.WaitGone($ERROR)`)},
	"WaitGone beside": {script: program(`Screen.WaitGone(Pattern("Save").RightOf($ERROR))`)},
	"Except":          {script: program(`Screen.Wait(Pattern("Save").Except(Pattern("Save").RightOf($ERROR)))`)},
	"Eventually":      {script: program(`Eventually(not Screen.Has($ERROR))`)},
	"Wait":            {script: program(`Screen.Wait($READY)`)},
	"WaitAny":         {script: program(`Screen.WaitAny($READY, Pattern("Quit"))`)},
	"Only":            {script: program(`Screen.Only($READY)`)},
	"Click":           {script: program(`Mouse.Click($READY)`)},
	"PressUntil":      {script: program(`Keyboard.PressUntil("a", $READY)`)},
	"TapUntil":        {script: program(`Keyboard.TapUntil("a", $READY)`)},
	"Await":           {script: program(`When Screen.Appear($READY) do Print("ready") endwhen; Time.Await()`)},
	"Read":            {script: program(`Expect(not Screen.Read($FONT$AREA).Contains("Error"))`)},
	"Has in time":     {program(`Expect(not Screen.Has($ERROR, 6s))`), true},
	"WaitStill":       {program(`Screen.WaitStill($AREA, 6s, 7s)`), true},
	"Appear":          {program(guard + `; Time.Sleep(6s)`), true},
	"Appear once":     {program(strings.Replace(guard, "When", "When once", 1) + `; Time.Sleep(6s)`), true},
	"Appear counted":  {program(`n := 0; When Screen.Appear($ERROR) do n += 1 endwhen; Time.Sleep(6s); Expect(n == 0)`), true},
	"Appear in try":   {program(`try` + "\n" + guard + `; Time.Sleep(6s) catch Print("caught") endtry`), true},
	"Disappear":       {program(`When Screen.Disappear($READY) do Fail("it went") endwhen; Time.Sleep(6s)`), true},
	"Change":          {program(`When Screen.Change($AREA) do Fail("it changed") endwhen; Time.Sleep(6s)`), true},
	"SignalLost":      {program(`When Screen.SignalLost() do Fail("it went") endwhen; Time.Sleep(6s)`), true},
	"input only":      {program(`When Screen.Appear($ERROR) do Keyboard.Press("Esc") endwhen; Time.Sleep(6s)`), true},
	"in Setup":        {"Setup do\n" + guard + "\nendsetup\nTest \"t\" do Time.Sleep(6s) endtest\n", true},
	"top level":       {guard + "\n" + program(`Time.Sleep(6s)`), true},
	"Events":          {"Class App\nOperations:\n Work() { Time.Sleep(6s) }\nEvents:\n" + guard + "\nend\n" + program(`app: App; app.Work()`), true},
}

var (
	sound  = showing(button("Ready", 0), button("Save", 1))
	faulty = showing(button("Error", 0), button("Save", 1))
)

// blindness is a way for a script not to see the machine.
type blindness struct {
	// suits reports whether it can happen on a link; nil is all.
	suits func(*simrig.Parts) bool
	parts func(*simrig.Parts)
	// begin returns when the script is to start.
	begin func(*bench)
	// brief is over, and the machine sound again, long before the script ends.
	brief bool
	// area and finder replace the region and the kind of pattern. Claims that have neither are left out.
	area, finder string
}

// outage is a fault of the link that hides Error: for good, or in the middle of the script.
func outage(name string, brief bool, set func(*fault.Plan) *fault.Outages) blindness {
	outages := fault.Outages{Length: time.Minute, Period: time.Minute + 10*time.Second}
	if brief {
		outages = fault.Outages{Length: 3 * time.Second, Period: 13 * time.Second}
	}
	// The first seed whose outage leaves time to connect, and does not come again while the script runs.
	var plan fault.Plan
	*set(&plan) = outages
	var begin time.Time
	return blindness{
		brief: brief,
		suits: func(link *simrig.Parts) bool { return link != nil && (!link.V4L2 || name != "stall") },
		parts: func(parts *simrig.Parts) {
			for ; ; plan.Seed++ {
				begin, _, _ = plan.Schedule(name, outages).Next()
				if wait := time.Until(begin); wait > 3*time.Second && wait < 5*time.Second {
					break
				}
			}
			parts.Faults = plan
		},
		begin: func(b *bench) { b.hide(time.Until(begin), brief) },
	}
}

// hide shows Error during a blindness that starts after a while, and waits until the script is to start.
func (b *bench) hide(after time.Duration, brief bool) {
	b.after(after+500*time.Millisecond, func() { b.Show(faulty) })
	if brief {
		b.after(after+2*time.Second, func() { b.Show(sound) })
		time.Sleep(after - time.Second)
	} else {
		time.Sleep(after + time.Second)
	}
}

func ownPicture(options dongle.Options) blindness {
	return blindness{
		suits: func(link *simrig.Parts) bool {
			return link != nil && !link.VNC && !link.PiKVM && !link.NanoKVM && !link.JetKVM && !link.Pod && !link.Dongle.Bridge
		},
		parts: func(parts *simrig.Parts) {
			parts.Uncalibrated, parts.Dongle.Black, parts.Dongle.Logo = true, options.Black, options.Logo
		},
		begin: switchOff,
	}
}

func switchOff(b *bench) {
	b.Show(awkward.Scene{})
	time.Sleep(3 * time.Second)
}

func overload(brief bool) blindness {
	return blindness{brief: brief, begin: func(b *bench) {
		b.after(2*time.Second, func() {
			b.overload(map[bool]time.Duration{true: 3 * time.Second, false: time.Minute}[brief])
			b.Change(func(s *awkward.State) { s.Pointer.X-- }) // a frame for the host to choke on
		})
		b.hide(2*time.Second, brief)
	}}
}

func blindnesses() map[string]blindness {
	stall := func(p *fault.Plan) *fault.Outages { return &p.Stall }
	frozen := func(p *fault.Plan) *fault.Outages { return &p.Frozen }
	unplug := func(p *fault.Plan) *fault.Outages { return &p.Unplug }
	plainly := func(b *bench) { b.hide(0, false) }
	return map[string]blindness{
		"no signal": {begin: switchOff, suits: func(link *simrig.Parts) bool { return link == nil || !link.VNC }},
		"stalled":   outage("stall", false, stall), "stalled a while": outage("stall", true, stall),
		"frozen": outage("frozen", false, frozen), "frozen a while": outage("frozen", true, frozen),
		"lost": outage("unplug", false, unplug), "lost a while": outage("unplug", true, unplug),
		"overloaded": overload(false), "overloaded a while": overload(true),
		"the grabber's bars": ownPicture(dongle.Options{}), "the grabber's black": ownPicture(dongle.Options{Black: true}),
		"the grabber's logo": ownPicture(dongle.Options{Black: true, Logo: true}),
		"off the screen":     {begin: plainly, area: "Region(1000, 700, 320, 100)"},
		"unreadable":         {begin: showPage, finder: "Font().Text"},
	}
}

// showPage shows Error among more words than a logo has.
func showPage(b *bench) {
	page := showing(button("Error", 0), button("Save", 1))
	for row := range 3 {
		line := button("The disk could not be read", 0)
		line.Area = image.Rect(0, 0, 300, 28).Add(image.Pt(10, 90+32*row))
		page.Buttons = append(page.Buttons, line)
	}
	b.Show(page)
	time.Sleep(time.Second)
}

func (c claim) source(way blindness, finder string) string {
	area, font := cmp.Or(way.area, "Region(0, 0, 320, 100)"), ""
	if way.finder != "" {
		finder, font = way.finder, "Font(), "
	}
	narrow := map[bool]string{true: ".In(" + area + ")"}[way.area != ""]
	return strings.NewReplacer("$ERROR", finder+`("Error")`+narrow, "$READY", finder+`("Ready")`+narrow, "$AREA", area, "$FONT", font).Replace(c.script)
}

var scripts = map[string]*runner.Script{}

// try runs a claim in a bubble, and returns its end.
func try(t *testing.T, source string, link *simrig.Parts, way blindness) (err error) {
	if scripts[source] == nil {
		scripts[source] = load(t, source)
	}
	synctest.Test(t, func(t *testing.T) {
		b, attaching := attach(t, awkward.New(sound, awkward.Habits{}), link, func(parts *simrig.Parts) {
			if way.parts != nil {
				way.parts(parts)
			}
		})
		must(t, attaching)
		way.begin(b)
		err = b.run(scripts[source], 0)
	})
	return err
}

func TestAFewWordsInAnotherFontCastDoubtOnlyOnThemselves(t *testing.T) {
	logo := blindness{begin: func(b *bench) { b.hide(0, false) }}
	for word, want := range map[string]status.Code{"Select Language": status.OK, "Error": status.Failed} {
		if err := try(t, program(`Screen.WaitGone(Font().Text("`+word+`"))`), nil, logo); status.Of(err) != want {
			t.Errorf("%s: %v", word, err)
		}
	}
}

func TestNoClaimPassesBlind(t *testing.T) {
	sighted := blindness{begin: func(*bench) { time.Sleep(2 * time.Second) }}
	tried := 0
	for linkName, link := range links {
		t.Run(linkName, func(t *testing.T) {
			for name, c := range claims {
				// A Comet's video is a PiKVM's, so one claim of each kind will do.
				if link != nil && link.Comet && !slices.Contains([]string{"Has", "Click", "Appear"}, name) {
					continue
				}
				for _, finder := range []string{"Pattern", "Text"} {
					source := c.source(sighted, finder)
					if finder == "Text" && source == c.source(sighted, "Pattern") {
						continue
					}
					if err := try(t, source, link, sighted); err != nil {
						t.Errorf("%s of %s fails on a sound machine: %v", name, finder, err)
					}
					for wayName, way := range blindnesses() {
						blind := c.source(way, finder)
						replaces := way.area+way.finder != ""
						if way.suits != nil && !way.suits(link) || way.brief && !c.overTime || replaces && blind == source || way.finder != "" && finder == "Text" {
							continue
						}
						tried++
						if err := try(t, blind, link, way); status.Of(err) != status.Failed && status.Of(err) != status.Broken {
							t.Errorf("%s of %s, %s: %v", name, finder, wayName, err)
						}
					}
				}
			}
		})
	}
	t.Logf("%d blind runs", tried)
}
