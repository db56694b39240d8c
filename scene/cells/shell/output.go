package shell

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lootrig/lootrig/scene/cells"
)

var readsLog = regexp.MustCompile(`\b(dmesg|journalctl)\b`)

// HasMessages reports whether the output has lines with the kernel's time
// stamp that may be the command's own, or may have come between its lines.
func (c *Command) HasMessages() bool {
	return !readsLog.MatchString(c.line) && slices.ContainsFunc(c.output, func(c char) bool { return c.logged })
}

// DropMessages takes out those that the kernel logged while the command ran.
// uptime is the text of /proc/uptime, read at most since after the command's start.
func (c *Command) DropMessages(uptime string, since time.Duration) {
	// The clock of the stamps is not quite that of the uptime.
	const slack = 3.0
	first, _, _ := strings.Cut(uptime, " ")
	now, err := strconv.ParseFloat(first, 64)
	if err != nil {
		c.lost = errors.New("it has lines that may be the kernel's, and /proc/uptime could not be read to tell")
		return
	}
	c.output = slices.DeleteFunc(c.output, func(c char) bool {
		return c.logged && c.stamp >= now-since.Seconds()-slack && c.stamp <= now+slack
	})
}

// Output is what the command printed, without the line ends after it.
func (c *Command) Output() (string, error) {
	output := strings.TrimRight(textOf(c.output), "\n ")
	unsure := slices.IndexFunc(c.output, func(c char) bool { return c.unsure })
	switch {
	case c.lost != nil:
		return "", c.lost
	case strings.ContainsRune(output, cells.Unknown):
		return "", errors.New("it has a character that cannot be read")
	case unsure >= 0 && unsure < len([]rune(output)):
		return "", fmt.Errorf("its line %d stops one column short of the edge, where a space would look the same as a line end",
			1+strings.Count(textOf(c.output[:unsure]), "\n"))
	}
	return output, nil
}

var (
	uefiPrompt = regexp.MustCompile(`^(Shell|(?i:FS|BLK)\d+:.*)>$`)
	// fish's own prompt is user@host and the folder, then perhaps a branch and the code of a command that failed.
	fishPrompt = regexp.MustCompile(`^\S+@\S+ [~/]\S*( \(.*\))?( \[[\w|]+\])?[>#]$`)
)

// CodeQuery is the line that makes this shell print the last exit code.
func (c *Command) CodeQuery() string {
	switch {
	case uefiPrompt.MatchString(c.prompt):
		return "echo %lasterror%"
	case fishPrompt.MatchString(c.prompt):
		return "echo $status"
	}
	return "echo $?"
}

// SetCode takes what the shell printed for CodeQuery. UEFI's is hexadecimal.
func (c *Command) SetCode(printed string) error {
	code, err := strconv.ParseInt(strings.TrimSpace(printed), 0, 64)
	if err != nil {
		return fmt.Errorf("the shell answered %s with %q, which is no exit code", c.CodeQuery(), printed)
	}
	c.code = &code
	return nil
}

// Code is the exit code.
func (c *Command) Code() (int64, error) {
	if c.code == nil {
		return 0, errors.New("the shell has not been asked for the exit code")
	}
	return *c.code, nil
}
