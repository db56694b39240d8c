package record

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/scene/gadgets"
)

// script is the statements so far.
type script struct {
	statements []code
	// waited has what the last step waited for, and secrets the texts that have a name.
	waited   []check
	secrets  []string
	classes  []*class
	warnings []string
	// hasLook is set once the variable for a change of look is declared.
	hasLook bool
	// exact has the steps that hold in the look of the recording only.
	exact []int
}

func (s *script) say(format string, args ...any) {
	s.statements = append(s.statements, codef(format, args...))
}

// mark says in the script, and in the summary, what is wrong with the statement to come.
func (s *script) mark(number int, doubt string) {
	s.say("// Not proved: %s.", doubt)
	s.warn(fmt.Sprintf("step %d is not proved, and is marked in the script: %s", number, doubt))
}

func (s *script) warn(warning string) {
	if !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
}

// usualWait is the longest that the default timeout covers on a machine three times slower.
const usualWait = 7 * time.Second

func patience(took time.Duration) string {
	return fmt.Sprintf("%.0fs", (4*took + 10*time.Second).Round(10*time.Second).Seconds())
}

// wait writes a wait of some kind for each check. Whole captions in a row share one statement.
func (s *script) wait(how string, checks []check, took time.Duration) {
	isPlain := func(c check) bool { return c.caption != "" && c.state == "" && c.witness.isZero() && how == "Wait" }
	s.waited = append(s.waited, checks...)
	for len(checks) > 0 {
		c, plain := checks[0], 0
		for plain < len(checks) && isPlain(checks[plain]) {
			plain++
		}
		switch {
		case c.state == gadgets.On:
			s.say("Eventually(%s(%v).IsOn())", c.class, words(c.caption).caption())
		case c.state == gadgets.Off:
			s.say("Eventually(not %s(%v).IsOn())", c.class, words(c.caption).caption())
		case c.mostWords > 0:
			s.say("ExpectWords(%v, %d)", c, c.mostWords)
		case took > usualWait:
			s.say("Screen.%s(%v, %s)", how, c, patience(took))
			took, plain = 0, 1
		case !c.witness.isZero() && how == "Wait":
			s.say("WaitPage(%v, %v)", c, c.witness)
		case plain > 1:
			var captions []string
			for _, c := range checks[:plain] {
				captions = append(captions, format.Quote(c.caption))
			}
			s.say("WaitCaptions(%s)", strings.Join(captions, ", "))
		default:
			s.say("Screen.%s(%v)", how, c)
		}
		checks = checks[max(plain, 1):]
	}
}

// awaited reports whether the script has waited for a phrase, and not since for it to go.
func (s *script) awaited(c check) bool {
	return slices.ContainsFunc(s.waited, func(w check) bool { return w.locator == c.locator })
}

func secretName(index int) string {
	if index == 0 {
		return "PASSWORD"
	}
	return fmt.Sprintf("PASSWORD_%d", index+1)
}

func (s *script) secretName(text string) string {
	if !slices.Contains(s.secrets, text) {
		s.secrets = append(s.secrets, text)
	}
	return secretName(slices.Index(s.secrets, text))
}

// entries lists the patterns that the script names.
func (s *script) entries() (used []*cut.Entry) {
	for _, statement := range slices.Concat(s.statements, s.declarations()) {
		used = append(used, statement.entries()...)
	}
	return used
}

func unique(name string, taken []string) string {
	for n, stem := 2, name; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(stem, n)
	}
	return name
}

func (s *script) source() string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("// Recorded with loot record.")
	for i := range s.secrets {
		line("// Needs the secret %s, from the lab file or the environment.", secretName(i))
	}
	for _, declaration := range s.declarations() {
		line("%v", declaration)
	}
	line("\nprogram")
	for _, c := range s.classes {
		line("%s: %s", c.variable, c.name)
	}
	if len(s.statements) == 0 {
		line(`Skip("nothing was recorded")`)
	}
	for _, statement := range s.statements {
		line("%s", statement.recorded())
	}
	return text.String()
}
