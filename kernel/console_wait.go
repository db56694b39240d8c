package kernel

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/internal/terminal"
	"github.com/lootrig/lootrig/power"
)

// longestMatch is how far back a regular expression is tried again when more output comes.
const longestMatch = 4096

// Phrase is something to look for in a console's output.
type Phrase struct {
	name       string
	expression *regexp.Regexp
	// open says that more output may lengthen or undo a match at the very end.
	open bool
	// reach is the most bytes that a match has.
	reach int
}

// Literal is text, whose line ends and escape codes are understood as those of the output are.
func Literal(text string) (Phrase, error) {
	plain := terminal.Plain(text)
	if plain == "" {
		return Phrase{}, wrong("%q has no text to look for; a console's escape codes and carriage returns are not part of its output", text)
	}
	return Phrase{name: strconv.Quote(text), expression: regexp.MustCompile(regexp.QuoteMeta(plain)), reach: len(plain)}, nil
}

// Expression is a regular expression, in which ^ and $ are the ends of a line.
func Expression(source string) (Phrase, error) {
	if _, err := regexp.Compile(source); err != nil {
		return Phrase{}, wrong("%w", err)
	}
	expression := regexp.MustCompile("(?m)" + source)
	if expression.MatchString("") {
		return Phrase{}, wrong("`%s` matches with no output at all", source)
	}
	return Phrase{name: "a match of `" + source + "`", expression: expression, open: true, reach: longestMatch}, nil
}

// Printed is a phrase that has come.
type Printed struct {
	// Index is the phrase's place among those that were sought.
	Index int
	// Output is all since the last wait, up to the phrase's end.
	Output string
	// Groups has the phrase itself, and then the groups of a regular expression.
	Groups []string
	At     Instant
}

// consoleSearch looks for the first of some phrases from an offset on.
type consoleSearch struct {
	phrases []Phrase
	// No phrase ends between from and searched.
	from, searched int
}

// next returns the phrase that ends first, and the offsets of its groups. The node is locked.
func (c *Console) next(s *consoleSearch) (index int, groups []int) {
	end := c.text.End()
	for i, phrase := range s.phrases {
		start := max(s.searched-phrase.reach, s.from, c.text.Start())
		if phrase.open && start > s.from {
			// Or ^ would match in the middle of a line.
			before := max(start-longestMatch, s.from, c.text.Start())
			start = before + strings.LastIndexAny(c.text.Slice(before, start), "\r\n") + 1
		}
		found := phrase.expression.FindStringSubmatchIndex(strings.ReplaceAll(c.text.Slice(start, end), "\r", "\n"))
		for j := range found {
			if found[j] >= 0 {
				found[j] += start
			}
		}
		if found != nil && (groups == nil || found[1] < groups[1]) {
			index, groups = i, found
		}
	}
	if groups == nil {
		s.searched = end
		return 0, nil
	}
	// What is still to come may add to the match, or show that it cuts through a secret.
	if !c.isQuiet() && (c.settled() < groups[1] || s.phrases[index].open && groups[1] == end) {
		return 0, nil
	}
	return index, groups
}

// Wait waits for the first of phrases. No later wait sees the output up to its end.
func (c *Console) Wait(ctx context.Context, timeout time.Duration, phrases ...Phrase) (Printed, error) {
	n := c.node
	if err := n.begin(ctx, n.devices.Console != nil, "a serial console"); err != nil {
		return Printed{}, err
	}
	var names []string
	for _, phrase := range phrases {
		names = append(names, phrase.name)
	}
	var printed Printed
	err := c.await(ctx, n.startClock(timeout), phrases, "the console did not print "+strings.Join(names, " or "), func(index int, groups []int) {
		printed = Printed{Index: index, Output: c.masked(c.unread, groups[1], true), At: Instant{Time: c.heard}}
		for i := 0; i < len(groups); i += 2 {
			printed.Groups = append(printed.Groups, c.masked(groups[i], groups[i+1], true))
		}
	})
	return printed, err
}

// await calls take, with the node locked, as soon as a phrase has come.
func (c *Console) await(ctx context.Context, limit *clock, phrases []Phrase, missed string, take func(index int, groups []int)) error {
	n := c.node
	search := &consoleSearch{phrases: phrases}
	n.locked(func() { search.from, c.searches[search] = c.unread, true })
	defer n.locked(func() { delete(c.searches, search) })
	var at Instant
	var found bool
	var lost, gap error
	_, err := n.await(ctx, limit, func() bool {
		search.from = max(search.from, c.unread) // a handler may have read on
		if found {
			return true
		}
		if index, groups := c.next(search); groups != nil {
			take(index, groups)
			found, at.Time, c.unread = true, c.heard, groups[1]
		}
		lost, gap = nil, nil
		if !errors.Is(c.lost, power.ErrReconnecting) {
			lost = c.lost
		}
		if c.gapAt >= search.from {
			gap = c.gap
		}
		return found || lost != nil
	})
	switch {
	case err != nil:
		return err
	case found:
		n.reached(at)
		return nil
	case lost != nil:
		return n.breakRig("console", lost)
	case gap != nil:
		return n.breakRig("console", fmt.Errorf("%s %v, but some of its output may be missing: %w", missed, limit, gap))
	}
	return n.Fail(nil, "%s %v%s", missed, limit, c.lastLines())
}

// lastLines quotes the end of the output for a message.
func (c *Console) lastLines() string {
	const quoted, widest = 5, 200
	var tail string
	c.node.locked(func() { tail = c.masked(c.text.End()-echoContext, c.text.End(), false) })
	var lines []string
	for line := range strings.Lines(tail) {
		if line = strings.TrimRight(line, " \t\n"); line != "" {
			lines = append(lines, clip.To(line, widest))
		}
	}
	if lines == nil {
		return "; it has printed nothing"
	}
	return "; its last lines were:\n  | " + strings.Join(lines[max(len(lines)-quoted, 0):], "\n  | ")
}

// Outcome is what a command printed, without the line ends after it, and its exit status.
type Outcome struct {
	Output string
	Code   int
}

// Run has the POSIX shell on the console run a command, and waits for its end.
func (c *Console) Run(ctx context.Context, command string, secret bool, timeout time.Duration) (Outcome, error) {
	if strings.ContainsRune(command, 0) {
		return Outcome{}, wrong("a shell's command cannot hold a zero byte")
	}
	wrapped := terminal.NewCommand(command)
	// Quoting changes a secret beyond what the redactor knows, so all of its echo is hidden.
	if _, err := c.send(ctx, wrapped.Typed, command, secret, secret); err != nil {
		return Outcome{}, err
	}
	limit := c.node.startClock(timeout)
	mark := func(expression *regexp.Regexp) []Phrase {
		return []Phrase{{expression: expression, reach: echoContext}}
	}
	var begun int
	err := c.await(ctx, limit, mark(wrapped.Begin), "no shell on the console took the command", func(_ int, groups []int) {
		begun, c.hidden.To = groups[1], min(c.hidden.To, groups[0]-len("\n"))
	})
	if err != nil {
		return Outcome{}, err
	}
	var outcome Outcome
	var length int
	var gap error
	err = c.await(ctx, limit, mark(wrapped.End), "the command did not end", func(_ int, groups []int) {
		length, outcome.Output = groups[0]-begun, strings.TrimRight(c.masked(begun, groups[0], true), "\n")
		outcome.Code, _ = strconv.Atoi(c.text.Slice(groups[2], groups[3])) // they are digits
		if c.gapAt >= begun && c.gapAt <= groups[1] {
			gap = c.gap
		}
	})
	if err == nil && gap != nil {
		return Outcome{}, c.node.breakRig("console", fmt.Errorf("some of the command's output may be missing: %w", gap))
	}
	if err == nil && length > consoleLimit {
		return Outcome{}, c.node.Fail(nil, "the command printed more than %d MiB", consoleLimit>>20)
	}
	return outcome, err
}
