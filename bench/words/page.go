package main

import (
	"fmt"
	"html"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const columns, rows = 5, 24

var cellSize = image.Pt(380, 40)

// The kinds of cell.
const (
	caption    = "captions"
	identifier = "identifiers"
	greyed     = "greyed"
	icon       = "icons"
)

type cell struct {
	kind, text, font string
	area             image.Rectangle
}

// Paper, ink, and the ink of a disabled control, after common themes.
var themes = [][3]string{
	{"ffffff", "000000", "9e9e9e"}, {"f6f5f4", "2e3436", "929595"}, {"353535", "eeeeec", "919190"}, {"efefef", "101010", "acacac"},
	{"1e1e1e", "d4d4d4", "6b6b6b"}, {"d4d0c8", "000000", "808080"}, {"000000", "aaaaaa", "555555"}, {"ffffff", "6a737d", "c0c0c0"},
	{"3584e4", "ffffff", ""}, {"ffffff", "0366d6", ""}, {"002b36", "93a1a1", ""}, {"fff3cd", "856404", ""},
}

// author makes up what pages say.
type author struct {
	*rand.Rand
	fonts, prose, icons []string
}

func newAuthor(seed uint64, fonts []string) (*author, error) {
	licence, err := os.ReadFile("/usr/share/common-licenses/GPL-3")
	icons, _ := filepath.Glob("/usr/share/icons/Adwaita/scalable/ui/*.svg")
	if len(icons) == 0 {
		return nil, fmt.Errorf("install adwaita-icon-theme")
	}
	return &author{rand.New(rand.NewPCG(seed, 0)), fonts, regexp.MustCompile(`\b[A-Za-z]{2,12}\b`).FindAllString(string(licence), -1), icons}, err
}

func (a *author) pick(list string) string { return one(a, strings.Fields(list)) }

func one[T any](a *author, list []T) T { return list[a.IntN(len(list))] }

func (a *author) caption() string {
	at := a.IntN(len(a.prose) - 3)
	text := strings.Join(a.prose[at:at+1+a.IntN(3)], " ")
	if a.IntN(2) == 0 {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return text + one(a, []string{"", "", "", ":", "...", "?"})
}

// identifier gives words that a reader is tempted to take for others.
func (a *author) identifier() string {
	switch a.IntN(7) {
	case 0, 1:
		return a.pick("eth sda wlan tty node vol disk cell lo sr hdd mail cpu port COM IRQ SSL") + a.pick("0 1 1 10 11 01 5 8")
	case 2:
		return fmt.Sprintf("%d.%d.%d", a.IntN(200), a.IntN(12), a.IntN(120))
	case 3:
		return fmt.Sprintf("0x%04x", a.IntN(1<<16))
	case 4:
		return strings.ToLower(one(a, a.prose)) + a.pick("_ _ - .") + a.pick("id log old 1 x on")
	case 5:
		return a.pick("Zoë Müller naïve São café Åland Ireland Iceland Italy Illinois modem modern burn bum clear dear 5 8 0 1 -1 10% 1,5 OK")
	}
	code := make([]byte, 4)
	for i := range code {
		const letters = "ABCDEGIOQSZ0125680125abcdegilmnorsuvwxz"
		code[i] = letters[a.IntN(len(letters))]
	}
	return string(code)
}

// page has Chromium draw a screen of cells, each in its own font and colours.
func (a *author) page(path string) ([]cell, error) {
	var cells []cell
	source := `<!doctype html><meta charset="utf-8"><body style="margin:0;font-variant-ligatures:no-contextual">`
	for i := range columns * rows {
		corner := image.Pt(i%columns*cellSize.X, i/columns*cellSize.Y)
		c := cell{kind: caption, text: a.caption(), font: one(a, a.fonts), area: image.Rectangle{Max: cellSize}.Add(corner)}
		theme := one(a, themes)
		paper, ink, picture := theme[0], theme[1], ""
		switch chance := a.IntN(10); {
		case chance < 4:
			c.kind, c.text = identifier, a.identifier()+" "+a.identifier()
		case chance == 4 && theme[2] != "":
			c.kind, ink = greyed, theme[2]
		case chance == 5:
			c.kind, c.text = icon, ""
			picture = fmt.Sprintf(`<div style="margin-top:12px;width:16px;height:16px;background:#%s;mask:url(file://%s) 0/16px"></div>`, ink, one(a, a.icons))
		}
		source += fmt.Sprintf(`<div style="position:absolute;left:%dpx;top:%dpx;width:%dpx;height:%dpx;background:#%s;color:#%s;font:%s %spx/%[4]dpx '%[9]s'"><div style="margin-left:%.2[10]fpx">%s</div></div>`,
			corner.X, corner.Y, cellSize.X, cellSize.Y, paper, ink, a.pick("400 400 400 700"), a.pick("11 12 13 13 14 14 15 16 18"), c.font, 30+a.Float64(), html.EscapeString(c.text)+picture)
		cells = append(cells, c)
	}
	if err := os.WriteFile(path+".html", []byte(source), 0o644); err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); err == nil {
		return cells, nil
	}
	smoothing := []string{"--enable-lcd-text", "--disable-lcd-text"}[len(source)%2]
	return cells, exec.Command("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--hide-scrollbars", "--window-size=1920,1200", "--allow-file-access-from-files",
		"--user-data-dir="+filepath.Join(filepath.Dir(path), "profile"), "--host-resolver-rules=MAP * ~NOTFOUND", smoothing, "--screenshot="+path, "file://"+path+".html").Run()
}
