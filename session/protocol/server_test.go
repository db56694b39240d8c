package protocol

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/session"
	"github.com/lootrig/lootrig/session/lines"
)

const probe = `{"id": "last", "method": "call", "params": {"name": "Len", "args": ["four"]}}`

// converse sends lines to a session whose node has no devices, and returns all that comes back.
func converse(ctx context.Context, t *testing.T, requests ...string) (answers []lines.Message) {
	options := session.Options{Folder: t.TempDir(), Confined: true}
	options.World = runner.World{Lab: &configs.Lab{}, Redactor: new(redact.Redactor)}
	options.Open = func(context.Context) (runner.Machine, error) { return runner.Machine{}, nil }
	var out bytes.Buffer
	conn := lines.New(strings.NewReader(strings.Join(requests, "\n")), &out)
	Serve(ctx, conn, options)
	if ctx.Err() != nil {
		return nil
	}
	for line := range bytes.Lines(out.Bytes()) {
		var m lines.Message
		if err := json.Unmarshal(line, &m); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		answers = append(answers, m)
	}
	return answers
}

func call(name, args string) string {
	return `{"id": 7, "method": "call", "params": {"name": "` + name + `", "args": [` + args + `]}}`
}

var refusals = []struct {
	request, id string
	code        int
	says        string
}{
	{`nonsense`, "null", lines.ParseError, "not JSON"},
	{`{"id": 7, "method": "ca`, "7", lines.ParseError, "not JSON"},
	{"{\"id\": 7, \"method\": \"\xff\"}", "7", lines.ParseError, "UTF-8"},
	{`[` + probe + `]`, "null", lines.InvalidRequest, "one object"},
	{`{"id": {}, "method": "hello"}`, "null", lines.InvalidRequest, "one object"},
	{`{"id": 7}`, "7", lines.InvalidRequest, "one object"},
	{`{"method": "hello"}`, "null", lines.InvalidParams, "needs an id"},
	{`{"id": 7, "method": "click"}`, "7", lines.MethodNotFound, "click"},
	{`{"id": 7, "method": "call", "params": {"nam": 1}}`, "7", lines.InvalidParams, `"nam"`},
	{`{"id": 7, "method": "call", "params": {"name": "Len", "in": 3}}`, "7", 130, "event 3"},
	{`{"id": 7, "method": "when", "params": {"name": "Time.Now", "handler": 1}}`, "7", 2, "not an event"},
	{`{"id": 7, "method": "end"}`, "7", 2, "outcome"},
	{`{"id": 7, "method": "run", "params": {"source": "import \"../x\""}}`, "7", 2, "outside"},
	{`{"id": 7, "method": "run", "params": {"source": "a := [1]; for i = 1 to 11 do a += a loop; b := [a]; for i = 1 to 11 do b += b loop; b"}}`, "7", 2, "too large"},
	{call("Len", `1e999`), "7", 2, "out of range"},
	{call("Len", `{"type": "Point", "x": 1.5, "y": 1}`), "7", 2, "whole number"},
	{call("Len", `{"type": "Map", "entries": [[1]]}`), "7", 2, "its key and its value"},
	{call("Len", `{"type": "Call", "name": 1}`), "7", 2, "wrong type"},
	{call("Len", `{}`), "7", 2, `needs a "ref"`},
	{call("Len", strings.Repeat("[", 300)+strings.Repeat("]", 300)), "7", 2, "nested"},
	{call("Len", `1, 2`), "7", 2, "its forms are"},
	{call("Time.Every", `1`), "7", 2, "When"},
	{call("Exec", `"ls"`), "7", 2, "--allow commands"},
	{call("Media.Eject", ``), "7", 2, "--allow media"},
	{call("Fail", `"no"`), "7", 1, "no"},
	{call("Skip", `"later"`), "7", skipped, "later"},
	{call("Len", `"`+strings.Repeat("x", lines.Longest)+`"`), "7", lines.InvalidRequest, "16 MiB"},
}

func TestEachBadRequestGetsAnErrorAndTheSessionGoesOn(t *testing.T) {
	for _, c := range refusals {
		answers := converse(t.Context(), t, c.request, probe)
		if len(answers) != 2 || answers[0].Error == nil || string(answers[1].Result) != "4" {
			t.Fatalf("%.80s: got %+v", c.request, answers)
		}
		if e := answers[0].Error; string(answers[0].ID) != c.id || e.Code != c.code || !strings.Contains(e.Message, c.says) {
			t.Errorf("%.80s: got %s, %+v", c.request, answers[0].ID, e)
		}
	}
}

func TestCancelEndsOnlyTheRequestThatItNames(t *testing.T) {
	answers := converse(t.Context(), t, call("Time.Sleep", "3600"), `{"method": "cancel", "params": {"request": 7}}`, probe)
	if len(answers) != 2 || answers[0].Error.Code != 130 || string(answers[1].Result) != "4" {
		t.Errorf("got %+v", answers)
	}
}

func TestANumberMeansSecondsOnlyWhereNoFormTakesIt(t *testing.T) {
	const second = `{"type": "Duration", "seconds": 1}`
	for args, want := range map[string]string{"3, 2": "3", "3, " + second: `{"seconds":3,"type":"Duration"}`} {
		if got := converse(t.Context(), t, call("Max", args))[0]; string(got.Result) != want {
			t.Errorf("Max(%s): got %s, %v", args, got.Result, got.Error)
		}
	}
}

func TestNullStandsForADefaultOfNil(t *testing.T) {
	got := converse(t.Context(), t, `{"id": 1, "method": "call", "params": {"name": "Slice", "on": "four", "args": [1, null]}}`)[0]
	if string(got.Result) != `"our"` {
		t.Errorf("got %s, %v", got.Result, got.Error)
	}
}

func FuzzNoLineEndsTheSession(f *testing.F) {
	for _, c := range refusals {
		if len(c.request) < 100 {
			f.Add(c.request)
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second) // the line may ask for a wait
		defer cancel()
		answers := converse(ctx, t, line, probe)
		for _, answer := range answers {
			if answer.Error != nil && strings.Contains(answer.Error.Message, "goroutine ") {
				t.Fatal(answer.Error)
			}
		}
		if ctx.Err() == nil && string(answers[len(answers)-1].ID) != `"last"` {
			t.Errorf("got %+v", answers)
		}
	})
}
