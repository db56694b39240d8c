package explorer_test

import (
	"context"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/view"
)

// screen is a window, menu or page of a fake application.
type screen struct {
	kind view.Kind
	// controls are each "role:caption", or "role:caption>screen" if they lead somewhere.
	controls []string
	lines    []string
}

// The screens that a control can lead to besides the application's own.
const (
	back  = "back"
	crash = "crash"
	hang  = "hang"
)

// fake is an application that understands the statements which the explorer writes. Each takes a second.
type fake struct {
	screens map[string]screen
	start   string
	// open are the screens from the back to the front.
	open   []string
	hung   bool
	cursor int
	// used has the caption of each control that was set off, and typed each text.
	used, typed []string
	// before, if set, is called before each statement.
	before func(statement string)
}

func (f *fake) front() screen {
	if len(f.open) == 0 {
		return screen{}
	}
	return f.screens[f.open[len(f.open)-1]]
}

func (f *fake) view() *view.View {
	s := f.front()
	v := &view.View{Kind: s.kind, Lines: s.lines}
	for _, name := range f.open {
		if f.screens[name].kind == view.Menu {
			v.Menus++
		} else {
			v.Title, _, _ = strings.Cut(name, "#")
		}
	}
	for _, text := range s.controls {
		text, _, _ = strings.Cut(text, ">")
		role, caption, _ := strings.Cut(text, ":")
		caption, value, _ := strings.Cut(caption, "=")
		v.Controls = append(v.Controls, view.Control{Role: gadgets.Role(role), Caption: caption, Value: value})
	}
	if s.kind == view.Page {
		v.Current = v.Controls[f.cursor%len(v.Controls)].Caption
	}
	return v
}

func (f *fake) closeMenus() {
	f.open = slices.DeleteFunc(f.open, func(name string) bool { return f.screens[name].kind == view.Menu })
}

// use sets off the control with a caption, or with that as its name in LOOT.
func (f *fake) use(name string) error {
	s := f.front()
	i := slices.IndexFunc(f.view().Controls, func(c view.Control) bool { return c.Caption == name || format.Name(c.Caption) == name })
	if i < 0 {
		return status.Failed.Errorf("%s did not appear", name)
	}
	if f.hung {
		return nil
	}
	f.used = append(f.used, f.view().Controls[i].Caption)
	_, to, _ := strings.Cut(s.controls[i], ">")
	if f.screens[to].kind != view.Menu {
		f.closeMenus()
	}
	switch to {
	case "":
	case back:
		f.open = f.open[:len(f.open)-1]
	case crash:
		f.open = nil
	case hang:
		f.hung = true
	default:
		f.open = append(f.open, to)
	}
	return nil
}

var (
	using   = regexp.MustCompile(`\.(\w+)\.Click\(\)$|\("([^"]*)"\)\.Open\(\)$|\.Select\("([^"]*)"\)$`)
	writing = regexp.MustCompile(`\.Write\((.*)\)$`)
	waiting = regexp.MustCompile(`^(?:Screen\.Wait|ExpectText)\(.*"([^"]*)"[^"]*$|^Screen\.Wait\((\w+)[,)]`)
)

func (f *fake) statement(text string) error {
	use, wait := using.FindStringSubmatch(text), waiting.FindStringSubmatch(text)
	switch v := f.view(); {
	case text == "Power.Reset()":
		f.open, f.hung = []string{f.start}, false
	case text == "ExpectAnAnswer()" && f.hung:
		return status.Failed.Errorf("the machine hangs")
	case use != nil:
		err := f.use(use[1] + use[2] + use[3])
		if err == nil && use[2] != "" && f.view().Menus <= v.Menus {
			return status.Failed.Errorf("no menu opened")
		}
		return err
	case writing.MatchString(text):
		f.typed = append(f.typed, writing.FindStringSubmatch(text)[1])
	case wait != nil:
		if !slices.Contains(append(v.Words(), v.Title), wait[1]) && format.Variable(v.Title) != wait[2] || v.Kind == view.Nothing {
			return status.Failed.Errorf("%s did not appear", wait[1]+wait[2])
		}
	case f.hung:
	case strings.HasSuffix(text, ".Close()") && v.Menus > 0:
		f.closeMenus()
	case (text == `Keyboard.Press("Esc")` || strings.HasSuffix(text, ".Close()")) && len(f.open) > 1:
		f.open = f.open[:len(f.open)-1]
	case text == `Keyboard.Press("Down")`:
		f.cursor++
	}
	return nil
}

func (f *fake) Run(ctx context.Context, source string) error {
	if strings.Contains(source, "instantiation") {
		return nil
	}
	for text := range strings.Lines(source) {
		if text = strings.TrimSpace(text); f.before != nil {
			f.before(text)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
		if err := f.statement(text); err != nil {
			return err
		}
	}
	return nil
}

func (f *fake) Look(ctx context.Context, rest time.Duration, _ *view.View, _ image.Rectangle) (*view.View, error) {
	time.Sleep(rest)
	return f.view(), ctx.Err()
}

func (f *fake) Picture(context.Context, image.Rectangle) ([]byte, error) { return nil, nil }

func (f *fake) NextRound(failure error) (string, error) {
	return fmt.Sprint("trace of: ", failure), nil
}

func (f *fake) Reopen() {}

// notes is a small application with a menu, a submenu, a form and some ways to do harm.
func notes() *fake {
	return &fake{start: "Notes", screens: map[string]screen{
		"Notes":    {view.Window, []string{"menu:File>file", "menu:Tools>tools", "button:Tidy up>Question"}, nil},
		"file":     {view.Menu, []string{"item:New note>New", "item:Rename>Rename", "item:Save", "item:Save all notes", "item:Delete all", "item:Quit>crash"}, nil},
		"tools":    {view.Menu, []string{"item:More>more", "item:Format disk"}, nil},
		"more":     {view.Menu, []string{"item:About>Version"}, nil},
		"Version":  {view.Window, []string{"button:OK>back"}, []string{"Notes 1.0"}},
		"Question": {view.Window, []string{"button:Go ahead>back", "button:Cancel>back"}, []string{"Old notes will be erased."}},
		"New":      {view.Window, []string{"field:Name", "field:Size", "button:Add>back", "button:Cancel>back"}, nil},
		"Rename":   {view.Window, []string{"field:Title=Shopping", "button:Apply>back", "button:Cancel>back"}, nil},
	}}
}
