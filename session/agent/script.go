package agent

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/capture/record"
	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/loot/interp"
	"github.com/lootrig/lootrig/loot/project"
)

// script is what has worked so far.
type script struct {
	imports      []string
	declarations []declaration
	steps        []*step
	// names has the name of each variable in the test, where none may be declared twice.
	names map[code.Symbol]string
	taken map[string]bool

	// opening is the check of the screen from which the next step starts.
	opening string
	// unchecked is the last step, until the next one begins and shows what lasted of its effect.
	unchecked *step
	// earlier is the screen that the step before it left.
	earlier, before, after *record.Outline
	rested                 bool
}

type step struct {
	// opening stands before it if it is the first, and check after it.
	opening, source, check string
	// gap is a later step that failed, but changed the screen.
	gap string
}

// add keeps the statements of an input that worked: all of them, or those before its failure.
func (c *script) add(in input, program *check.Program, failure error, a *answer) {
	count := len(in.block.Stmts)
	if failure != nil {
		placed, _ := errors.AsType[*interp.Error](failure)
		if placed == nil || len(placed.Stack) == 0 || interp.FromHandler(failure) || len(in.parts) > 0 {
			return
		}
		count = in.before(placed.Stack[len(placed.Stack)-1].Pos)
	}
	for _, link := range program.Links {
		if path := project.Canonical(link.Path); !slices.Contains(c.imports, path) {
			c.imports = append(c.imports, path)
		}
	}
	for _, d := range in.declarations() {
		c.declarations = append(slices.DeleteFunc(c.declarations, func(old declaration) bool { return old.key == d.key }), d)
	}
	var statements []string
	for i := range count {
		from, to := in.span(i)
		text := strings.TrimRight(c.renamed(in.source, from, to, program), "; \t\r\n")
		if echo := program.Echo; echo != nil && i == len(in.block.Stmts)-1 && !echo.Action {
			if echo.Question {
				break
			}
			text = "_ = " + text
		}
		statements = append(statements, text)
	}
	if statements != nil {
		c.steps = append(c.steps, &step{opening: c.opening, source: strings.Join(statements, "\n")})
		c.unchecked = c.steps[len(c.steps)-1]
		fmt.Fprintf(a, "Step %d: %s\n", len(c.steps), clip.To(strings.Join(statements, "; "), 200))
	}
}

// renamed is a piece of source in which a variable that was declared again has a name of its own.
func (c *script) renamed(source string, from, to int, program *check.Program) string {
	if c.names == nil {
		c.names, c.taken = map[code.Symbol]string{}, map[string]bool{}
	}
	var text strings.Builder
	refs := slices.SortedFunc(slices.Values(program.Refs), func(a, b check.Ref) int { return int(a.Offset - b.Offset) })
	for _, ref := range refs {
		at := int(ref.Offset)
		if at < from || at >= to {
			continue
		}
		if v, ok := ref.Symbol.(*code.Var); ok && c.names[v] == "" && slices.Contains(program.Globals, v) {
			name := v.Name
			for n := 2; c.taken[name]; n++ {
				name = fmt.Sprintf("%s_%d", v.Name, n)
			}
			c.names[v], c.taken[name] = name, true
		}
		if name := c.names[ref.Symbol]; name != "" {
			text.WriteString(source[from:at] + name)
			from = at + int(ref.Length)
		}
	}
	return text.String() + source[from:to]
}

// awaitCheck notes the screens around a step that sent input.
func (c *script) awaitCheck(before, after *record.Outline, rested bool) {
	c.before, c.after, c.rested = before, after, rested
}

// ownCheck matches statements whose last one already waits for something.
var ownCheck = regexp.MustCompile(`(^|\n)(Screen\.Wait|Expect\(|Eventually\().*$`)

// conclude gives the last step its check, now that the screen shows what lasted of its effect.
func (c *script) conclude(now *record.Outline) {
	if step := c.unchecked; step != nil && c.before != nil && !ownCheck.MatchString(step.source) {
		step.check = record.CheckOf(c.earlier, c.before, c.after, now)
		if step.check == "" && c.rested && !c.before.SamePicture(c.after) {
			step.check = fmt.Sprintf("Screen.WaitStill(%v, 30s)", quiet)
		}
	}
	c.earlier = cmp.Or(c.after, c.earlier, now)
	c.unchecked, c.before, c.after, c.opening = nil, nil, nil, now.Opening()
}

func (c *script) noteGap(failed input) {
	if len(c.steps) > 0 {
		c.steps[len(c.steps)-1].gap = clip.To(failed.source, 100)
	}
}

// test is a script as it is saved. It may still have mistakes, which are for the agent or a person to mend.
type test struct {
	text     string
	warnings []string
	mistakes error
}

var (
	isCheck    = regexp.MustCompile(`Screen\.Wait(Any|Gone|New)?\(|Console\.(Wait|Run)|Expect\(|Eventually\(|Until\(`)
	byPosition = regexp.MustCompile(`Mouse\.\w+\((Point\()?\d`)
)

func (c *script) write(in saveInput, folder string) (t test, _ error) {
	if filepath.Ext(in.Path) != project.Ext {
		return t, errors.New("the path must end in " + project.Ext)
	}
	path := in.Path
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	path = project.Canonical(path)
	var text strings.Builder
	for _, imported := range c.imports {
		relative, err := filepath.Rel(filepath.Dir(path), imported)
		if err != nil {
			relative = imported
		}
		fmt.Fprintf(&text, "import %s\n", format.Quote(filepath.ToSlash(relative)))
	}
	for _, d := range c.declarations {
		fmt.Fprintf(&text, "\n%s\n", d.text)
	}
	fmt.Fprintf(&text, "\nTest %s do\n", format.Quote(cmp.Or(in.Name, strings.TrimSuffix(filepath.Base(path), project.Ext))))
	first := max(in.From, 1) - 1
	lines := []string{c.steps[first].opening}
	for i, step := range c.steps[first:] {
		lines = append(lines, step.source, step.check)
		if step.gap != "" {
			lines = append(lines, format.Comment("This failed here, but changed the screen: "+step.gap))
			t.warnings = append(t.warnings, fmt.Sprintf("after step %d, one that failed changed the screen, so a replay may go otherwise", first+i+1))
		}
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	// An agent may wait for what a step's own check already does.
	lines = slices.CompactFunc(lines, func(a, b string) bool { return a == b && strings.HasPrefix(a, "Screen.Wait(") })
	text.WriteString(strings.Join(lines, "\n") + "\nendtest\n")
	if !isCheck.MatchString(lines[len(lines)-1]) {
		t.warnings = append(t.warnings, "nothing checks the last step; wait for its result, and save again")
	}
	if slices.ContainsFunc(lines, byPosition.MatchString) {
		t.warnings = append(t.warnings, "a step goes by position, and will miss if anything moves")
	}
	var err error
	if t.text, err = format.Source(in.Path, strings.TrimLeft(text.String(), "\n")); err != nil {
		return t, err
	}
	t.vet(path)
	return t, nil
}

// vet checks the test as loot run would, in the place where it is saved.
func (t *test) vet(path string) {
	loader := check.Loader{Sources: map[string]string{path: t.text}}
	program, err := loader.Load(path)
	if err != nil {
		t.mistakes = fmt.Errorf("the test was saved, but will not run until this is mended: %w", err)
		return
	}
	for _, missing := range program.Missing(nil) {
		t.warnings = append(t.warnings, fmt.Sprintf("the picture of Pattern(%q) is not found from there", missing.Name))
	}
}
