package truth_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/hwsim/simrig"
	"github.com/lootrig/lootrig/internal/status"
)

var (
	runs  = flag.Uint64("runs", 160, "how many seeded scripts to run")
	first = flag.Uint64("first", 0, "the seed of the first script")
)

// seededLinks are fixed, as one more would give each of the chosen seeds another link.
var seededLinks = []string{"MJPEG", "PiKVM", "V4L2 bridge", "V4L2 dongle", "VNC", "direct", "pod", "pod without pixels"}

// lag is more than any link here takes to show a change, faults included.
const lag = 700 * time.Millisecond

// step is one test of a generated script: perhaps some input, and then a question about a thing.
type step struct {
	input, question string
	thing
}

// questions print their answer. Those that pass or fail answer by that.
var questions = map[string]string{
	"Has": `Print(Screen.Has($))`, "Find": `Print(Screen.Find($) != nil)`, "Has in time": `Print(Screen.Has($, 4s))`, "FindAll": `Print(Len(Screen.FindAll($)))`,
	"Wait": `Screen.Wait($)`, "WaitGone": `Screen.WaitGone($)`, "WaitStill": `Screen.WaitStill(1500ms, 6s)`, "Click": `Mouse.Click($)`,
	"Appear":    `When Screen.Appear($) do Fail("fired") endwhen; Time.Sleep(4s)`,
	"Disappear": `When Screen.Disappear($) do Fail("fired") endwhen; Time.Sleep(4s)`,
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func generate(random *rand.Rand) (steps []step, source string) {
	for i := range 4 {
		s := step{
			input:    pick(random, "", "", `Keyboard.Press("a")`, `Power.Reset()`),
			question: pick(random, slices.Sorted(maps.Keys(questions))...),
			thing:    thing{pick(random, "Pattern", "Text"), pick(random, labels...), pick(random, "", "", "In", "RightOf", "Nth"), pick(random, labels...)},
		}
		steps = append(steps, s)
		source += fmt.Sprintf("Test \"%d\" do\n%s\nPrint(\"asked\")\n%s\nendtest\n", i, s.input, strings.ReplaceAll(questions[s.question], "$", s.String()))
	}
	return steps, source
}

func faults(random *rand.Rand) (plan fault.Plan) {
	plan.Seed = random.Uint64()
	outage := pick(random, fault.Outages{Length: 200 * time.Millisecond, Period: 5 * time.Second}, fault.Outages{Length: 3 * time.Second, Period: 20 * time.Second})
	for range 1 + random.IntN(2) {
		pick(random,
			func() { plan.Quality = 70 }, func() { plan.Lag = 100 * time.Millisecond }, func() { plan.DroppedFrames = 0.1 },
			func() { plan.Stall = outage }, func() { plan.Frozen = outage }, func() { plan.Unplug = fault.Outages{Length: 3 * time.Second, Period: 20 * time.Second} },
		)()
	}
	return plan
}

var undecided = regexp.MustCompile(`cannot tell|could not be judged|second place|perhaps|in doubt|was there before|not been searched|went unseen`)

// Odd seeds have faults. Under them a script may be unable to tell, but no answer may be wrong.
func TestNoAnswerOfAGeneratedScriptIsWrong(t *testing.T) {
	answers, refusals := 0, 0
	// In the first two a pod without pixels is reset. In the others the pointer hides nearly all of a short word.
	seeds := []uint64{660, 1880, 1444, 1641}
	for seed := range *runs {
		seeds = append(seeds, *first+seed)
	}
	for _, seed := range slices.Compact(slices.Sorted(slices.Values(seeds))) {
		random := rand.New(rand.NewPCG(seed, 14))
		steps, source := generate(random)
		script, linkName := load(t, source), pick(random, seededLinks...)
		var plan fault.Plan
		if seed%2 == 1 {
			plan = faults(random)
		}
		complain := t.Errorf // a failure inside the bubble would end the whole test
		synctest.Test(t, func(t *testing.T) {
			// A dongle that scales would move every button in the larger mode.
			m := newMachine(t, random, linkName != "V4L2 dongle")
			b, err := attach(t, m.Machine, links[linkName], func(parts *simrig.Parts) { parts.Faults = plan })
			if err != nil && seed%2 == 1 {
				return // the outage had begun already
			}
			must(t, err)
			m.blackForNoSignal = linkName == "VNC"
			b.reset = m.reset
			for i, s := range steps {
				o := outcome{started: time.Now()}
				b.host.Print = func(_, line string) {
					if o.printed = line; line == "asked" {
						o.asked = time.Now()
					}
				}
				clicks := len(m.State().Clicks)
				o.err = b.run(script, i)
				o.ended, o.clicks = time.Now(), m.State().Clicks[clicks:]
				where := fmt.Sprintf("seed %d on %s, %+v: %s; %s of %v", seed, linkName, plan, s.input, s.question, s.thing)
				switch code := status.Of(o.err); {
				case code == status.Broken || code == status.Failed && (o.asked.IsZero() || undecided.MatchString(o.err.Error())):
					refusals++
					if seed%2 == 0 {
						complain("%s is undecided without faults: %v\n%s", where, o.err, m.history(o))
					}
				case code != status.OK && code != status.Failed || !m.bearsOut(s, o):
					complain("%s is wrong: %q, %v\n%s", where, o.printed, o.err, m.history(o))
				default:
					answers++
				}
				if b.node.Err() != nil {
					break
				}
			}
		})
	}
	t.Logf("%d answers were right, and %d times a script could not tell", answers, refusals)
}

// outcome is how a step ended.
type outcome struct {
	started, asked, ended time.Time
	printed               string
	err                   error
	clicks                []string
}

// bearsOut judges an answer by the machine's own record.
func (m *machine) bearsOut(s step, o outcome) bool {
	from := o.asked.Add(-lag)
	if s.input == `Keyboard.Press("a")` {
		from = o.started // nothing from before the key may answer
	}
	// A picture that may have been judged, and one that cannot have been missed.
	may, surely := m.between(from, o.ended, 0), m.between(o.asked, o.ended.Add(-lag), shortestScene/2)
	count := func(n int) func(shown) bool {
		return func(at shown) bool { return (at.signal() || m.blackForNoSignal) && s.count(at.Scene) == n }
	}
	absent, present := count(0), func(at shown) bool { return s.count(at.Scene) > 0 }
	if s.input == `Power.Reset()` && s.question != "WaitGone" && s.question != "Disappear" {
		// What was there before counts only once it has gone.
		surely = slices.DeleteFunc(surely, func(at shown) bool { return at.from.Before(o.started) })
	}
	switch yes := o.err == nil; {
	case o.err != nil && !slices.Contains([]string{"Wait", "WaitGone", "WaitStill", "Click"}, s.question) && !strings.Contains(o.err.Error(), "fired"):
		return false
	case s.question == "Has" || s.question == "Find":
		return slices.ContainsFunc(may, map[string]func(shown) bool{"true": present, "false": absent}[o.printed])
	case s.question == "FindAll":
		n, _ := strconv.Atoi(o.printed)
		return slices.ContainsFunc(may, count(n))
	case s.question == "Has in time" && o.printed == "true", s.question == "Wait" && yes, s.question == "Appear" && !yes:
		return slices.ContainsFunc(may, present)
	case s.question == "Has in time", s.question == "Wait", s.question == "Appear":
		return !slices.ContainsFunc(surely, present)
	case s.question == "WaitGone" && yes:
		return slices.ContainsFunc(may, absent)
	case s.question == "WaitGone":
		return !slices.ContainsFunc(surely, absent)
	case s.question == "Disappear":
		went := func(record []shown) bool {
			at := slices.IndexFunc(record, present)
			return at >= 0 && slices.ContainsFunc(record[at:], absent)
		}
		return yes && !went(surely) || !yes && went(may)
	case s.question == "WaitStill" && yes:
		return slices.ContainsFunc(m.between(o.ended.Add(-1500*time.Millisecond-lag), o.ended, 1400*time.Millisecond), shown.signal)
	case s.question == "WaitStill":
		return !slices.ContainsFunc(m.between(o.asked, o.ended, 1500*time.Millisecond+3*lag), shown.signal)
	case yes:
		// The machine may move on between the look and the click.
		return slices.ContainsFunc(may, count(1)) && (slices.Equal(o.clicks, []string{s.label}) || len(m.between(o.ended.Add(-2*lag), o.ended, 0)) > 1)
	default:
		return len(o.clicks) == 0 && !slices.ContainsFunc(surely, count(1))
	}
}
