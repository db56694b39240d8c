package runner_test

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/trace"
)

const (
	armed = 20
	// A prompt comes every tenth frame, so that each has really gone before the next.
	framesPerPrompt = 10
)

// prompts is the simulator's 1080p desktop at 60 Hz. In every frame 2% of it
// changes, and now and then that area holds a prompt for one frame. It times
// each key from the arrival of the last prompt.
type prompts struct {
	desktop  *image.RGBA
	pictures []*image.RGBA
	count    int
	// armed is closed by the script's first key, which says that it is ready.
	armed chan struct{}

	mu     sync.Mutex
	shown  time.Time
	delays []time.Duration
}

func newPrompts(l *lab, count int) *prompts {
	machine, err := agenda.New("pc", "size=1920x1080&clock=off")
	l.must(err)
	defer machine.Close()
	p := &prompts{desktop: machine.Screenshot(), count: count, armed: make(chan struct{})}
	user := agenda.User{Machine: machine}
	for _, dialog := range []struct{ keys, name string }{{"Ctrl+F", "search"}, {"Ctrl+N", "new"}, {"Ctrl+M", "compose"}, {"Ctrl+P", "options"}, {"Ctrl+L", "account"}, {"Ctrl+O", "open"}} {
		before := machine.Places()
		user.Press(dialog.keys)
		places := machine.Places()
		for _, name := range slices.Sorted(maps.Keys(places)) {
			if _, old := before[name]; !old && len(p.pictures) < armed && (strings.HasSuffix(name, "/title") || strings.HasSuffix(name, "/label") || strings.HasSuffix(name, "/text")) {
				p.add(l, user.Cut(name))
			}
		}
		user.Press("Esc")
	}
	l.must(user.Err)
	if len(p.pictures) < armed {
		l.t.Fatalf("the dialogs gave only %d patterns", len(p.pictures))
	}
	return p
}

// add keeps a picture as a pattern, unless it is too wide for a prompt, on the desktop, or inside or around one that is kept.
func (p *prompts) add(l *lab, picture *image.RGBA) {
	holds := func(outer, inner *image.RGBA) bool {
		pattern, err := patterns.New("", inner)
		return err != nil || len(patterns.Find(pattern, frame.Of(frame.FromImage(outer), time.Time{}))) > 0
	}
	if picture.Rect.Dx() > 250 || holds(p.desktop, picture) || slices.ContainsFunc(p.pictures, func(kept *image.RGBA) bool { return holds(kept, picture) || holds(picture, kept) }) {
		return
	}
	file, err := os.Create(filepath.Join(l.dir, "patterns", fmt.Sprintf("p%d.png", len(p.pictures))))
	l.must(err)
	defer file.Close()
	l.must(png.Encode(file, picture))
	p.pictures = append(p.pictures, picture)
}

func (p *prompts) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	random := rand.New(rand.NewPCG(1, 1))
	canvas := image.NewRGBA(p.desktop.Rect)
	copy(canvas.Pix, p.desktop.Pix)
	f := frame.Of(frame.FromImage(canvas), time.Now())
	deliver(f)
	area := image.Rect(0, 0, 288, 144).Add(image.Pt(1500, 800))
	f.Changed = []image.Rectangle{area}
	tick := time.NewTicker(time.Second / 60)
	defer tick.Stop()
	for n := 0; ; {
		// Text and borders from elsewhere on the desktop, as when a list scrolls.
		draw.Draw(canvas, area, p.desktop, image.Pt(random.IntN(1600), random.IntN(900)), draw.Src)
		prompt := false
		select {
		case <-p.armed:
			n++
			prompt = n%framesPerPrompt == 0 && n/framesPerPrompt <= p.count
		default:
		}
		if prompt {
			draw.Draw(canvas, area.Inset(8), p.pictures[n/framesPerPrompt%armed], image.Point{}, draw.Src)
		}
		frame.Paint(f.Picture, canvas, area)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-tick.C:
		}
		if f.Captured = time.Now(); prompt {
			p.mu.Lock()
			p.shown = f.Captured
			p.mu.Unlock()
		}
		deliver(f)
	}
}

func (p *prompts) Send(_ context.Context, report hid.Report) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch report.Keys[0] {
	case hid.KeyA:
		close(p.armed)
	case hid.KeyY:
		p.delays = append(p.delays, time.Since(p.shown))
	}
	return nil
}

func (*prompts) Refresh()     {}
func (*prompts) Close() error { return nil }

// answerPrompts runs a script with 20 handlers, traced as every run is, and returns the delay of each key.
func answerPrompts(tb testing.TB, count int) []time.Duration {
	l := newLab(tb, "pc=sim://agenda")
	p := newPrompts(l, count)
	l.drivers["sim"] = func(context.Context, *url.URL, configs.Node) (rig.Devices, error) {
		return rig.Devices{Video: p, Input: p}, nil
	}
	l.want(l.run(tb.Context(), p.script()), trace.Passed)
	return p.delays
}

func (p *prompts) script() string {
	script := "program\n"
	for i := range armed {
		script += fmt.Sprintf("When Screen.Appear(Pattern(\"p%d\")) do Keyboard.Press(\"y\") endwhen\n", i)
	}
	return script + fmt.Sprintf("Keyboard.Press(\"a\")\nTime.Sleep(%ds)\n", p.count*framesPerPrompt/59+2)
}

func TestEveryPromptOfOneFrameIsAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const count = 100
		if answered := len(answerPrompts(t, count)); answered != count {
			t.Errorf("%d of %d", answered, count)
		}
	})
}

// BenchmarkReaction times a handler's key from its frame's arrival, for each of b.N prompts.
func BenchmarkReaction(b *testing.B) { reportDelays(b, answerPrompts(b, b.N)) }

func reportDelays(b *testing.B, delays []time.Duration) {
	slices.Sort(delays)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(delays)), "answered")
	for name, share := range map[string]int{"median-ms": 50, "p99-ms": 99, "worst-ms": 100} {
		b.ReportMetric(delays[(len(delays)*share+99)/100-1].Seconds()*1000, name)
	}
}
