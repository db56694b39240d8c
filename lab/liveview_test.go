package lab

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"testing"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/node"
	"github.com/lootrig/lootrig/lab/queue"
)

// caretInk is more dark pixels than a caret has, and fewer than two letters have.
const caretInk = 40

func ink(picture image.Image, area image.Rectangle) (count int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if color.GrayModel.Convert(picture.At(x, y)).(color.Gray).Y < 80 {
				count++
			}
		}
	}
	return count
}

func TestOnlyANodesHolderSeesASecretOnItsScreen(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads screens")
	}
	l := newLab(t, twoNodes+"secrets: {PW: {file: pw}}\ncommands: {gate: [sh, -c, 'until [ -e go ]; do sleep 0.05; done']}")
	l.write("pw", "Zq7wxj-marmalade")
	id := l.start().submit(queue.Spec{On: "a"}, `program
    Keyboard.Press("Ctrl+F"); Exec("gate")
    Keyboard.Type(Secret("PW"))`)
	l.eventually("the dialog", func() bool { m := l.machine("a"); return m != nil && !m.Locate("search/name").Empty() })
	field := l.machine("a").Locate("search/name").Inset(4)

	// This viewer is quicker than a browser, and is there from before the first key.
	watching, leave := context.WithCancel(t.Context())
	most := make(chan int)
	go func() {
		seen := 0
		_ = node.Blanked{Node: l.Node("a")}.Watch(watching, func(f *frame.Frame) {
			l.write("go", "")
			if f.Picture != nil && l.state("a").Typed != "" {
				seen = max(seen, ink(f.Picture, field))
			}
		})
		most <- seen
	}()
	l.expect(id, queue.Passed, "1 passed")

	viewer, lease := must(client.New(l.Address, l.token(access.ViewFile), "")), l.reserve("a")
	shown := func(to *client.Client, query string) int {
		var picture bytes.Buffer
		if err := to.Download(t.Context(), "/api/nodes/a/screen.png"+query, &picture); err != nil {
			t.Fatal(err)
		}
		return ink(must(png.Decode(&picture)), field)
	}
	held := fmt.Sprint("?lease=", lease.ID)
	if holder, other, pretender := shown(l.Client, held), shown(l.Client, ""), shown(viewer, held); holder < 3*caretInk || max(other, pretender) > caretInk {
		t.Errorf("the holder sees %d dark pixels, and others %d and %d", holder, other, pretender)
	}
	leave()
	if seen := <-most; seen > caretInk {
		t.Errorf("a viewer saw %d dark pixels", seen)
	}
}
