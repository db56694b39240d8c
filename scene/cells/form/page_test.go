package form

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"strings"
	"testing"

	"golang.org/x/image/draw"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/scene/cells"
)

// pageOf reads a picture of OVMF or GRUB in QEMU, as it is or as a dongle would give it.
func pageOf(t *testing.T, name string, dongle bool) *Page {
	t.Helper()
	picture, err := frame.Load("testdata/" + name + ".png")
	if err != nil {
		t.Fatal(err)
	}
	if dongle {
		stretched := image.NewRGBA(image.Rect(0, 0, 1280, 1024))
		draw.ApproxBiLinear.Scale(stretched, stretched.Rect, frame.ToRGBA(picture, picture.Rect), picture.Rect, draw.Src, nil)
		var data bytes.Buffer
		if err := jpeg.Encode(&data, stretched, &jpeg.Options{Quality: 80}); err != nil {
			t.Fatal(err)
		}
		decoded, err := jpeg.Decode(&data)
		if err != nil {
			t.Fatal(err)
		}
		picture = frame.FromImage(decoded)
	}
	return Read(cells.PCFont().Read(picture, picture.Rect), picture)
}

// describe stars the entry at an index.
func describe(entries []Entry, current int) string {
	var all []string
	for i, e := range entries {
		text := strings.TrimSuffix(e.Caption+"="+e.Value, "=")
		if i == current {
			text = "*" + text
		}
		all = append(all, text)
	}
	return strings.Join(all, "|")
}

func TestRealPagesAreUnderstood(t *testing.T) {
	const kernel = "Debian GNU/Linux, with Linux 6.1.0-50-amd64 (recovery mode)"
	for name, want := range map[string]string{
		"wrapped":     "Preferred Resolution at Next Boot=_|*Change Preferred Resolution for Next Boot=<1280x800>|Commit Changes and Exit|Discard Changes and Exit",
		"ticks":       "*UEFI QEMU DVD-ROM QM00005=[X]|UEFI PXEv4 (MAC:525400123456)=[ ]|UEFI PXEv6",
		"long-text":   "iSCSI Initiator Name=iqn.2026-01.org.example.verylongname.more|*Add an Attempt|Delete Attempts|",
		"devices":     "Devices List|*Secure Boot Configuration|Driver Health Manager|",
		"list":        "*1280x800|640x480|800x480|",
		"message":     "Changes have not saved. Save Changes and exit?|Press",
		"grub-colour": "*" + kernel + "|Graphical|Graphical 800|",
		"grub-bar":    "*" + kernel + "|Graphical|Graphical 800|",
	} {
		for _, dongle := range []bool{false, true} {
			p := pageOf(t, name, dongle)
			if got := describe(p.Entries, p.Current); !strings.HasPrefix(got, want) || p.MoreBelow != (name == "list") || p.MoreAbove {
				t.Errorf("%s, dongle %v: %s; more above %v, below %v", name, dongle, got, p.MoreAbove, p.MoreBelow)
			}
		}
	}
}

func TestTheViewsOfAScrollingPageGiveEachSettingOnce(t *testing.T) {
	upper, lower := pageOf(t, "scrolled", false), pageOf(t, "scrolled-further", false)
	const want = "iSCSI Mode=<Disabled>|Internet Protocol=<IP4>|Connection Retry Count=[0]|Connection Establishing Timeout=[1000]|ISID=125400123456|" +
		"Enable DHCP=[ ]|Initiator IP Address=0.0.0.0|Initiator Subnet Mask=0.0.0.0|Gateway=0.0.0.0|Target Name=_|Target Address=_|Target Port=[3260]|Boot LUN=0"
	for _, views := range [][]*Page{{upper, lower}, {lower, upper, lower}} {
		if got, err := Settings(views); err != nil || describe(got, -1) != want {
			t.Error(describe(got, -1), err)
		}
	}
}

// drawn makes a page of grey on blue. A row that ends in ! has a bar, and one that ends in + is white.
func drawn(rows ...string) *Page {
	grey, blue, white := color.YCbCr{Y: 170, Cb: 128, Cr: 128}, color.YCbCr{Y: 19, Cb: 213, Cr: 114}, color.YCbCr{Y: 255, Cb: 128, Cr: 128}
	var text [][]rune
	var colours [][]cells.Colours
	for _, row := range append(append([]string{""}, rows...), "") {
		own := cells.Colours{Ink: grey, Paper: blue}
		if strings.HasSuffix(row, "!") {
			own = cells.Colours{Ink: blue, Paper: grey}
		} else if strings.HasSuffix(row, "+") {
			own.Ink = white
		}
		characters := []rune(" " + strings.TrimRight(row, "!+") + strings.Repeat(" ", 80))[:80]
		each := make([]cells.Colours, len(characters))
		for x := range each {
			each[x] = own
			if x == 0 || x > 60 {
				each[x].Paper = blue
			}
		}
		text, colours = append(text, characters), append(colours, each)
	}
	return newSheet(text, colours).page()
}

func TestDotsLeadToAValueOrStandForMoreRows(t *testing.T) {
	p := drawn("net0/!", "mac............ 52:54", "ip............. <not specified>", "Wait... a moment", "...")
	if got := describe(p.Entries, p.Current); got != "*net0/|mac=52:54|ip=<not specified>|Wait... a moment" || p.MoreAbove || !p.MoreBelow {
		t.Errorf("%s; more above %v, below %v", got, p.MoreAbove, p.MoreBelow)
	}
}

func TestAnEntryIsFoundByItsWholeCaptionAndNeverByAGuess(t *testing.T) {
	p := drawn("Lab Linux (recovery)!", "Lab Linux", "Twin", "Twin", "Mem\uFFFDest", "Memtest", "Options...")
	for caption, want := range map[string]string{
		"Lab Linux": "", "Options": "", "Lab": "no entry", "Linux": "no entry", "lab linux": "no entry", "Twin": "2 entries", "Memtest": "cannot be read",
	} {
		at, err := p.Find(caption)
		if want == "" && (err != nil || !strings.HasPrefix(p.Entries[at].Caption, caption) || at == 0) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: %d, %v", caption, at, err)
		}
	}
}

func TestAHighlightIsOneOrNone(t *testing.T) {
	for _, c := range []struct {
		rows    []string
		current int
	}{
		{[]string{"One", "Two+", "Three"}, 1},
		{[]string{"Heading+", "One", "Two!"}, 2},
		{[]string{"One+", "Two+", "Three"}, -1},
		{[]string{"One!", "Two", "Three!"}, -1},
		{[]string{"One", "Two"}, -1},
		{[]string{" One", "*Two"}, 1},
	} {
		if p := drawn(c.rows...); p.Current != c.current || (p.Doubt == "") != (c.current >= 0) {
			t.Errorf("%q: %d, %q", c.rows, p.Current, p.Doubt)
		}
	}
}

func TestAValueIsNotTheRestOfACaption(t *testing.T) {
	p := drawn("Memory: 512 MB", "Version 2.41", "Boot Next Value     <NONE>!", "Serial              12\uFFFD4")
	for caption, want := range map[string]string{"Memory:": "512 MB", "Version": "2.41", "Boot Next Value": "<NONE>", "Boot Next": "", "Serial": ""} {
		if got, err := p.Value(caption); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: %q, %v", caption, got, err)
		}
	}
}

func FuzzAnyPageHasAnAnswer(f *testing.F) {
	f.Add("┌──┐\n│* │!\n└──┘\n[ ] a  b\n► +")
	f.Fuzz(func(t *testing.T, text string) {
		p := drawn(strings.Split(text, "\n")...)
		if (p.Current < 0) == (p.Doubt == "") {
			t.Errorf("entry %d, in doubt as %q", p.Current, p.Doubt)
		}
		_, _ = p.Value(strings.ToValidUTF8(text, ""))
		_, _ = Settings([]*Page{p, p})
		p.Toward(text)
	})
}
