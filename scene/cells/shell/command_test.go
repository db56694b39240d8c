package shell

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/lootrig/lootrig/scene/cells"
)

const width, height = 40, 10

// screenOf is what a console shows after some text. Like Linux's, it wraps only when the next character comes.
// \b marks the cursor's place if that is not the end, \r clears the row, and \a makes the next cell reverse video.
func screenOf(text string) Screen {
	rows := [][]rune{nil}
	var cursor, reversed *image.Point
	for _, r := range text {
		last := len(rows) - 1
		switch {
		case r == '\f':
			rows = [][]rune{nil}
		case r == '\b':
			cursor = &image.Point{len(rows[last]), last}
		case r == '\a':
			reversed = &image.Point{len(rows[last]), last}
		case r == '\r':
			rows[last], cursor = nil, nil
		case r == '\n':
			cursor = nil
			rows = append(rows, nil)
		case len(rows[last]) == width:
			rows = append(rows, []rune{r})
		default:
			rows[last] = append(rows[last], r)
		}
	}
	rows = rows[max(0, len(rows)-height):]
	grid := &cells.Grid{Cursors: []image.Point{{len(rows[len(rows)-1]), len(rows) - 1}}}
	for _, row := range append(rows, make([][]rune, height-len(rows))...) {
		grid.Rows = append(grid.Rows, []rune(fmt.Sprintf("%-*s", width, string(row))))
	}
	if cursor != nil {
		grid.Cursors[0] = *cursor
	}
	return Screen{grid, func(row int) []cells.Colours {
		colours := make([]cells.Colours, width)
		if reversed != nil && reversed.Y == row {
			colours[reversed.X].Paper.Y = 170
		}
		return colours
	}}
}

// typed is a command of which all has been typed.
func typed(line string) (*Command, error) {
	c, err := New(line)
	for err == nil && c.typed < len([]rune(line)) {
		c.NextKeys()
	}
	return c, err
}

// run shows each piece for a while, and the command must end with the last.
func run(t *testing.T, line, echo string, pieces ...string) *Command {
	t.Helper()
	c, err := typed(line)
	if err != nil || !c.Echoed(screenOf(echo)) {
		t.Fatalf("no echo of %q: %v", line, err)
	}
	for i, piece := range append([]string{""}, pieces...) {
		echo += piece
		ended := false
		for look := 0; look < 2*blinks && !ended; look++ {
			ended = c.Ended(screenOf(echo))
		}
		if ended != (i == len(pieces)) {
			t.Fatalf("%q: after %q, ended is %v", line, piece, ended)
		}
	}
	return c
}

func count(from, to int) (text string) {
	for i := from; i <= to; i++ {
		text += fmt.Sprintln(i)
	}
	return text
}

func TestTheOutputIsTrueOrRefused(t *testing.T) {
	long, full := strings.Repeat("abcdefghij", 7), "echo "+strings.Repeat("x", width-len("/ # echo "))
	for name, c := range map[string]struct {
		line, echo    string
		pieces        []string
		want, refusal string
	}{
		"plain":                 {"ls", "/ # ls", []string{"\n  a\n\nb\n/ # "}, "  a\n\nb", ""},
		"no output":             {"true", "/ # true", []string{"\n", "/ # "}, "", ""},
		"no command":            {"", "/ # ", []string{"\n/ # "}, "", ""},
		"no line end":           {"printf a", "/ # printf a", []string{"\na/ # "}, "a", ""},
		"wrapped":               {"echo " + long, "/ # echo " + long, []string{"\n" + long + "\n/ # "}, long, ""},
		"command fills its row": {full, "/ # " + full, []string{"\nout\n/ # "}, "out", ""},
		"output fills its row":  {"a", "/ # a", []string{"\n" + long[:width] + "\n/ # "}, long[:width], ""},
		"space at the edge":     {"a", "/ # a", []string{"\n" + long[:width-1] + " b\n/ # "}, "", "one column short"},
		"new prompt":            {"cd /tmp", "/ # cd /tmp", []string{"\n/tmp # "}, "", ""},
		"longer prompt":         {"cd x", "$ cd x", []string{"\nx$ "}, "", ""},
		"like a prompt":         {"a", "/ # a", []string{"\n<html>\n", "50% ", "\n/ #\n", "/ # "}, "<html>\n50%\n/ #", ""},
		"scrolls slowly":        {"a", "/ # a", []string{"\n" + count(1, 7), count(8, 13), count(14, 19), count(20, 22) + "/ # "}, strings.TrimSpace(count(1, 22)), ""},
		"scrolls too fast":      {"a", "/ # a", []string{"\n" + count(1, 3), count(4, 30) + "/ # "}, "", "scrolled off"},
		"repeats":               {"a", "/ # a", []string{"\n" + strings.Repeat("y\n", 7), "y\ny\ny\n", "y\n/ # "}, "", "repeats"},
		"is run again":          {"a", strings.Repeat("/ # a\nb\n", 9) + "/ # a", []string{"\nb\n/ # "}, "b", ""},
		"clears":                {"clear", "x\n/ # clear", []string{"\n\f/ # "}, "", ""},
		"unreadable":            {"a", "/ # a", []string{"\n1\uFFFD3\n/ # "}, "", "cannot be read"},
		"message in the echo":   {"echo hi", "/ # [    9.000001] usb\nec[    9.100000] eth\nho hi", []string{"\nhi\n/ # "}, "hi", ""},
		"message at the prompt": {"cd /a", "/ # cd /a", []string{"\n/a # [    9.000001] usb\n"}, "", ""},
		"scrolls sideways":      {"echo " + long, "x\n" + long[38:] + "     <", []string{"\n" + long + "\n/ # "}, long, ""},
		"scrolls on":            {"echo " + long, "x\n" + long[40:] + "       <", []string{"\r" + long[35:] + "   <\nb\n/ # "}, "b", ""},
		"Readline scrolls":      {"echo " + long, "<" + long[38:], []string{"\nb\n/ # "}, "b", ""},
		"suggestion":            {"cd /tmp", "/ # cd /tmp\b/old", []string{"\r/ # cd /tmp\nb\n/ # "}, "b", ""},
		"prompt on the right":   {"a", "/ # a\b      9:00", []string{"\nb\n/ # \b       9:01"}, "b", ""},
		"mark for no line end":  {"a", "/ # a", []string{"\n50\a%\n/ # "}, "50", ""},
		"no such mark":          {"a", "/ # a", []string{"\n50%\n/ # "}, "50%", ""},
		"the log itself":        {"dmesg", "/ # dmesg", []string{"\n[    9.000001] usb\n/ # "}, "[    9.000001] usb", ""},
	} {
		t.Run(name, func(t *testing.T) {
			command := run(t, c.line, c.echo, c.pieces...)
			got, err := command.Output()
			if got != c.want || command.HasMessages() || (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func TestOnlyMessagesLoggedMeanwhileAreDropped(t *testing.T) {
	c := run(t, "cat old", "/ # cat old", "\n[    1.500000] old\nab[  100.200000] new\ncd\n/ # ")
	if !c.HasMessages() {
		t.Fatal("no messages were seen")
	}
	c.DropMessages("101.30", 2*time.Second)
	if got, err := c.Output(); got != "[    1.500000] old\nabcd" {
		t.Errorf("got %q, %v", got, err)
	}
	c.DropMessages("", time.Second)
	if got, err := c.Output(); err == nil {
		t.Errorf("got %q without an uptime", got)
	}
}

func TestALineThatLostAKeyIsNotEchoed(t *testing.T) {
	c, _ := typed("rm -r /tmp/a")
	if c.Echoed(screenOf("/ # rm -r /tmp/")) {
		t.Error("it is")
	}
	c, _ = typed("echo a line that is too long for the editor's one row")
	if c.Echoed(screenOf("too long for the edtor's one row    <")) {
		t.Error("it is, in a row that has scrolled")
	}
}

func TestALineThatTheShellDoesNotTakeIsRefused(t *testing.T) {
	for answer, want := range map[string]bool{"> ": true, "for dquote> ": true, "error\n/ [1]# echo (": true, "error\n/ # ": false, "sqlite> ": false} {
		if c := run(t, "echo (", "/ # echo (", "\n"+answer); c.Refused() != want {
			t.Errorf("after %q, refused is %v", answer, !want)
		}
	}
}

func FuzzAnyConsoleCanBeFollowed(f *testing.F) {
	f.Add("a", "\nb[    1.000000] c\n", "/ # ")
	f.Fuzz(func(t *testing.T, line, first, second string) {
		c, err := typed(line)
		if err != nil || !c.Echoed(screenOf("$ "+line)) {
			return
		}
		for _, text := range []string{first, first + second, first + second} {
			c.Ended(screenOf("$ " + line + text))
		}
		if got, err := c.Output(); err == nil && strings.ContainsRune(got, cells.Unknown) {
			t.Errorf("got %q", got)
		}
	})
}

func TestEachShellIsAskedForTheExitCodeInItsOwnWay(t *testing.T) {
	for prompt, want := range map[string]string{
		"/ #":                   "echo $?",
		"root@pc:~#":            "echo $?",
		"ann@pc ~ $":            "echo $?",
		"grub>":                 "echo $?",
		`FS0:\>`:                "echo %lasterror%",
		"ann@pc ~>":             "echo $status",
		"root@pc /u/src [127]#": "echo $status",
		"ann@pc ~/a (main)>":    "echo $status",
	} {
		if got := run(t, "ls", prompt+" ls", "\na\n"+prompt+" ").CodeQuery(); got != want {
			t.Errorf("at %s it asks %q, want %q", prompt, got, want)
		}
	}
}
