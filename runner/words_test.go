package runner_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/procfs"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/patterns/screentest"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/trace"
)

const wordHandlers = 200

// wordOf is one of the words that the handlers wait for, none of which is on the desktop.
func wordOf(i int) string {
	return []string{"Error", "Fault", "Panic", "Alarm", "Abort"}[i%5] + " " + strconv.Itoa(100+i%wordHandlers)
}

// stage is the simulator's 1080p desktop at 60 Hz. Once the script's first key has said that it is ready, draw may change each frame.
type stage struct {
	prompts
	// draw returns what it changed in frame n, and whether that is a prompt's first frame.
	draw func(canvas *screentest.Canvas, n int) (changed image.Rectangle, prompt bool)
}

func (s *stage) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	canvas := screentest.NewCanvas(s.desktop.Rect.Size(), 1, color.White)
	copy(canvas.Pix, s.desktop.Pix)
	f := frame.Of(frame.FromImage(canvas.RGBA), time.Now())
	tick := time.NewTicker(time.Second / 60)
	defer tick.Stop()
	for n := 0; ; {
		deliver(f)
		var changed image.Rectangle
		var prompt bool
		select {
		case <-s.armed:
			changed, prompt = s.draw(canvas, n)
			frame.Paint(f.Picture, canvas.RGBA, changed)
			n++
		default:
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-tick.C:
		}
		f.Captured, f.Changed = time.Now(), []image.Rectangle{changed}
		if prompt {
			s.mu.Lock()
			s.shown = f.Captured
			s.mu.Unlock()
		}
	}
}

// play runs a script on a stage for some frames.
func play(tb testing.TB, handlers string, frames int, draw func(*screentest.Canvas, int) (image.Rectangle, bool)) *stage {
	l := newLab(tb, "pc=sim://agenda")
	machine, err := agenda.New("pc", "size=1920x1080&clock=off")
	l.must(err)
	defer machine.Close()
	s := &stage{prompts{desktop: machine.Screenshot(), armed: make(chan struct{})}, draw}
	if strings.Contains(handlers, "Pattern") {
		cutAbsentThings(tb, l.dir)
	}
	l.drivers["sim"] = func(context.Context, *url.URL, configs.Node) (rig.Devices, error) {
		return rig.Devices{Video: s, Input: s}, nil
	}
	l.want(l.run(tb.Context(), fmt.Sprintf("program\n%sKeyboard.Press(\"a\")\nTime.Sleep(%ds)\n", handlers, frames/59+1)), trace.Passed)
	return s
}

const absentThings = 20

// cutAbsentThings saves patterns with a likeness that the desktop does not show: words, and icons of a few bars.
func cutAbsentThings(tb testing.TB, dir string) {
	for i := range absentThings {
		canvas := screentest.NewCanvas(image.Pt(200, 100), 1, color.White)
		if i%2 == 0 {
			canvas.Text(image.Pt(40, 40), wordOf(i), color.Black)
		} else {
			canvas.Fill(image.Rect(40, 40, 60, 43), color.Black)
			canvas.Fill(image.Rect(40, 40, 43, 58).Add(image.Pt(i/2, 0)), color.Black)
			canvas.Fill(image.Rect(46, 55, 60, 58), color.Black)
		}
		made, err := cut.Read(frame.FromImage(canvas.RGBA)).Areas(nil, image.Rect(34, 34, 120, 64))
		if err == nil {
			made, err = made.Alike(tb.Context())
		}
		if err := errors.Join(err, os.MkdirAll(filepath.Join(dir, "patterns"), 0o755), made.Save(filepath.Join(dir, "patterns", fmt.Sprint(i, ".png")))); err != nil {
			tb.Fatal(err)
		}
	}
}

// answerWords shows each of count words for three frames, and returns the delay of each key.
func answerWords(tb testing.TB, count int) []time.Duration {
	const framesPerWord, framesShown = 15, 3
	handlers, area := "", image.Rect(0, 0, 200, 48).Add(image.Pt(1500, 800))
	for i := range wordHandlers {
		handlers += fmt.Sprintf("When Screen.Appear(Text(%q)) do Keyboard.Press(\"y\") endwhen\n", wordOf(i))
	}
	return play(tb, handlers, count*framesPerWord, func(canvas *screentest.Canvas, n int) (image.Rectangle, bool) {
		word, age := n/framesPerWord, n%framesPerWord
		if word >= count || age != 0 && age != framesShown {
			return image.Rectangle{}, false
		}
		canvas.Fill(area, color.White)
		if age == 0 {
			canvas.Text(area.Min.Add(image.Pt(20, 14)), wordOf(7*word), color.Black)
		}
		return area, age == 0
	}).delays
}

func TestEveryWordOfThreeFramesIsAnswered(t *testing.T) {
	if testing.Short() {
		t.Skip("reading so many frames takes minutes under the race detector")
	}
	synctest.Test(t, func(t *testing.T) {
		const count = 20
		if answered := len(answerWords(t, count)); answered != count {
			t.Errorf("%d of %d", answered, count)
		}
	})
}

// BenchmarkReactionToWords times the key of one of 200 handlers of words, for each of b.N words.
func BenchmarkReactionToWords(b *testing.B) { reportDelays(b, answerWords(b, b.N)) }

// BenchmarkGuardOnABusyScreen gives the share of a core that a guard of words adds to a run, and that 20 guards of patterns with a likeness do.
func BenchmarkGuardOnABusyScreen(b *testing.B) {
	const frames = 60 * 30
	area := image.Rect(0, 0, 1280, 720).Add(image.Pt(320, 180))
	random := rand.New(rand.NewPCG(1, 1))
	for name, draw := range map[string]func(*screentest.Canvas, int) (image.Rectangle, bool){
		"scrolling log": func(canvas *screentest.Canvas, n int) (image.Rectangle, bool) {
			const row = 18
			if n%2 == 1 {
				return image.Rectangle{}, false
			}
			draw.Draw(canvas.RGBA, area, canvas.SubImage(area), area.Min.Add(image.Pt(0, row)), draw.Src)
			last := image.Rect(area.Min.X, area.Max.Y-row, area.Max.X, area.Max.Y)
			canvas.Fill(last, color.Black)
			canvas.Text(last.Min, fmt.Sprintf("[%d.%06d] unpacking package number %d from the archive at block %x", n/60, random.IntN(1e6), n, random.Uint32()), color.White)
			return area, false
		},
		"film": func(canvas *screentest.Canvas, n int) (image.Rectangle, bool) {
			if n%2 == 1 {
				return image.Rectangle{}, false
			}
			// Blocks of every size drift across, so that no tile stays or merely scrolls.
			for range 400 {
				block := image.Rect(0, 0, 4+random.IntN(120), 4+random.IntN(120)).Add(area.Min.Add(image.Pt(random.IntN(1280), random.IntN(720))))
				canvas.Fill(block.Intersect(area), color.RGBA{uint8(random.IntN(256)), uint8(random.IntN(256)), uint8(random.IntN(256)), 255})
			}
			return area, false
		},
	} {
		b.Run(name, func(b *testing.B) {
			share := func(handlers string) float64 {
				started, used := time.Now(), cpuTime()
				play(b, handlers, frames, draw)
				return (cpuTime() - used) / time.Since(started).Seconds()
			}
			without := share("")
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(without, "cores-without")
			b.ReportMetric(share("When Screen.Appear(Text(\"Kernel panic\")) do Fail(\"panic\") endwhen\n")-without, "cores-for-words")
			guards := ""
			for i := range absentThings {
				guards += fmt.Sprintf("When Screen.Appear(Pattern(\"%d\")) do Fail(\"seen\") endwhen\n", i)
			}
			b.ReportMetric(share(guards)-without, "cores-for-likeness")
		})
	}
}

// cpuTime is the seconds that this process has computed for.
func cpuTime() float64 {
	self, _ := procfs.Self()
	stat, _ := self.Stat() // without /proc there is no figure
	return stat.CPUTime()
}
