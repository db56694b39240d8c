package text

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/frame"
)

func TestZZ(t *testing.T) {
	for _, c := range strings.Split(os.Getenv("Q"), ";") {
		f, w, _ := strings.Cut(c, " ")
		im, err := frame.Load(f)
		if err != nil {
			fmt.Println(err)
			continue
		}
		p := new(Reader).Page(im, nil)
		ph := Phrase{Words: strings.TrimSuffix(w, "!"), Whole: strings.HasSuffix(w, "!")}
		q, _ := p.reader.query(ph)
		for _, s := range p.segments() {
			r := p.read(s).first
			for _, x := range p.findings(s, q) {
				fmt.Printf("%q %v chance %.3f wary %.3f/%.2f cap %.1f:", w, s.rect.Min, x.chance, x.wary, x.sure, r.cap)
				for _, sl := range r.slots {
					if sl[0].chance < .97 {
						fmt.Print("[")
						for _, o := range sl[:min(3, len(sl))] {
							fmt.Printf("%q%.2f ", spell(o.glyphs), o.chance)
						}
						fmt.Print("]")
					} else {
						fmt.Print(spell(sl[0].glyphs))
					}
				}
				fmt.Println()
			}
		}
	}
}
func TestYY(t *testing.T) {
	im, _ := frame.Load("/tmp/suite/pics/hue.png")
	fmt.Println(find(t, new(Reader), "Q3", im))
}
func TestZZ2(t *testing.T) {
	for _, c := range strings.Split(os.Getenv("Q"), ";") {
		f, w, _ := strings.Cut(c, " ")
		im, _ := frame.Load(f)
		a, b := find(t, new(Reader), w, im)
		fmt.Println(w, a, b)
	}
}
