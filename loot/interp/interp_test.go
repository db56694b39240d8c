package interp_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/internal/examples"
	"github.com/lootrig/lootrig/loot/interp"
	"github.com/lootrig/lootrig/rig"
)

// bench is a world for scripts, which keeps what they print.
type bench struct {
	interp.Environment
	mu      sync.Mutex
	printed []string
}

func newBench() *bench {
	b := &bench{}
	b.Nodes = map[string]*builtin.Node{}
	b.Print = func(_, line string) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.printed = append(b.printed, line)
	}
	b.Metric = func(node, name string, value float64, unit string) { b.Print(node, fmt.Sprint(name, "=", value, unit)) }
	b.Param = func(name string) (string, bool) { return "given", name == "known" }
	b.Secret = func(string) (string, error) { return "hunter2", nil }
	return b
}

func (b *bench) attach(t *testing.T, name string, devices rig.Devices) {
	node := kernel.New(t.Context(), devices, kernel.Options{})
	t.Cleanup(func() { node.Close() })
	b.Nodes[name] = &builtin.Node{Node: node, Name: name, Labels: []string{name + "-label"}, Vars: map[string]string{"key": "F1"}}
}

// run runs each test up to the first error.
func (b *bench) run(ctx context.Context, program *check.Program) error {
	for _, node := range b.Nodes {
		node.Screen.Follow(program.Patterns(node.Labels)...)
	}
	in := interp.New(program, b.Environment)
	for _, test := range program.Tests {
		for round := 1; round <= max(test.Times, 1); round++ {
			c := interp.Case{Test: test, Round: round}
			for _, axis := range test.Matrix {
				c.Values = append(c.Values, axis.Values[0])
			}
			err := in.Test(ctx, c)
			if err := errors.Join(err, in.Teardown(ctx, c, "passed")); err != nil {
				return err
			}
		}
	}
	return nil
}

// verify runs an example, and holds it to its notes: prints, and fails or wrong on the line that does.
func (b *bench) verify(t *testing.T, example examples.Example, program *check.Program) {
	t.Helper()
	err := b.run(t.Context(), program)
	var want []string
	for _, note := range example.Notes("prints") {
		want = append(want, note.Text)
	}
	if !slices.Equal(b.printed, want) {
		t.Errorf("printed:\n%s\nwant:\n%s", strings.Join(b.printed, "\n"), strings.Join(want, "\n"))
	}
	code, notes := status.Failed, example.Notes("fails")
	if notes == nil {
		code, notes = status.Wrong, example.Notes("wrong")
	}
	placed, _ := errors.AsType[*interp.Error](err)
	switch {
	case notes == nil && err != nil:
		t.Error(err)
	case notes == nil:
	case placed == nil || placed.Pos.Line != notes[0].Line || status.Of(err) != code || !strings.Contains(err.Error(), notes[0].Text):
		t.Errorf("got %v with status %d, want %v with status %d", err, status.Of(err), notes[0], code)
	}
}

func load(t testing.TB, example examples.Example) *check.Program {
	t.Helper()
	program, err := example.Load()
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestScriptsThatNeedNoMachine(t *testing.T) {
	for _, example := range examples.Read(t, "testdata/*.txt") {
		t.Run(example.Name, func(t *testing.T) {
			program := load(t, example)
			synctest.Test(t, func(t *testing.T) {
				b := newBench()
				for _, node := range program.OnNodes {
					b.attach(t, node.Name, rig.Devices{})
				}
				b.verify(t, example, program)
			})
		})
	}
}

// The interpreter trusts the checker's types, so a hole in them would be a panic here.
func FuzzWhatIsCheckedRunsWithoutAFault(f *testing.F) {
	for _, example := range examples.Read(f, "testdata/*.txt") {
		f.Add(strings.TrimSpace(example.Source))
	}
	path := filepath.Join(f.TempDir(), "a.loot")
	f.Fuzz(func(t *testing.T, source string) {
		program, err := examples.Example{Path: path, Source: source}.Load()
		if err != nil {
			return
		}
		b := newBench()
		for _, node := range program.OnNodes {
			b.attach(t, node.Name, rig.Devices{})
		}
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		defer cancel()
		if err := b.run(ctx, program); status.Of(err) == status.Broken {
			t.Fatal(err)
		}
	})
}

func TestASearchEndsWithItsRun(t *testing.T) {
	program := load(t, examples.Example{Path: "a.loot", Source: `program Print("a".Repeat(8_000_000).Matches("(a?){1000}b"))`})
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if err := newBench().run(ctx, program); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func BenchmarkRun(b *testing.B) {
	for name, source := range map[string]string{
		"arithmetic": "program n := 0; for i = 1 to 100_000 do if i % 3 == 0 then n += i * 2 endif loop",
		"calls":      "function Integer F(n: Integer) { if n < 2 then return n endif; return F(n - 1) + F(n - 2) }\nprogram _ = F(23)",
		"strings":    `program all: List of String; for i = 1 to 100_000 do all.Add(("row " + Str(i)).Upper().Slice(2)) loop`,
	} {
		program := load(b, examples.Example{Path: "a.loot", Source: source})
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := newBench().run(b.Context(), program); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAScriptThatTakesTooMuchMemoryIsWrong(t *testing.T) {
	for name, source := range map[string]string{
		"a list":                 `program kept: List of String; While true do kept.Add("x".Repeat(400_000)) endwhile`,
		"a map's keys":           `program kept: Map of String to Boolean; While true do kept["x".Repeat(400_000 + Len(kept))] = true endwhile`,
		"calls, in spite of try": "function String F(text: String) { return (text + \"x\") + F(text) }\nprogram try _ = F(\"x\".Repeat(400_000)) catch Print(1) endtry",
	} {
		b := newBench()
		b.Memory = 32 << 20
		err := b.run(t.Context(), load(t, examples.Example{Path: "a.loot", Source: source}))
		if status.Of(err) != status.Wrong || !strings.Contains(err.Error(), "limit of 32 MiB") || b.printed != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	b := newBench()
	b.Memory = 128 << 20
	dropped := `program for i = 1 to 2000 do _ = "x".Repeat(400_000) loop`
	if err := b.run(t.Context(), load(t, examples.Example{Path: "a.loot", Source: dropped})); err != nil {
		t.Errorf("what is dropped counts: %v", err)
	}
}
