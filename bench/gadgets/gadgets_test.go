package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/text"
)

// The forms in testdata are in the themes of draw.sh's tuning set, apart from one whose tabs were put below their page.
func forms(t testing.TB) []string {
	paths, err := filepath.Glob("testdata/*.png")
	if err != nil || len(paths) == 0 {
		t.Fatal("no forms", err)
	}
	return paths
}

func TestGadgetsInUnseenThemesAreFoundAndNeverMisread(t *testing.T) {
	*listFaults = true
	counts := tally{}
	for _, path := range forms(t) {
		if err := counts.score(path); err != nil {
			t.Fatal(err)
		}
	}
	all := counts["all"]
	if all[wrongPlace]+all[wrongState]+all[wrongEnabled] > 0 || 100*(all[undecided]+all[notFound]) > 8*all[right] {
		t.Errorf("%v are %q", *all, outcomeNames)
	}
}

func TestChromiumsChosenRadioButtonIsReadOnLargeScreens(t *testing.T) {
	counts := tally{}
	for _, path := range []string{"testdata/radios/web_1.25.png", "testdata/radios/web_2.png"} {
		if err := counts.score(path); err != nil {
			t.Fatal(err)
		}
	}
	if all := *counts["all"]; all != [outcomes]int{right: 4} {
		t.Errorf("%v are %q", all, outcomeNames)
	}
}

// Each of these pictures is named after what is hard about it.
func TestHardGadgetsAreReadRightlyOrLeftInDoubt(t *testing.T) {
	for name, want := range map[string]map[string]outcome{
		"placeholders":   {"Full name": right, "Town": right, "Note for the driver": right},
		"units":          {"Default geometry": right, "columns": notFound, "rows": right},
		"value":          {"Default": right},
		"ruled-rows":     {"Display Grid Pattern": undecided, "Highlight Current Line": undecided},
		"round-corners":  {"Group": right},
		"ringed-radio":   {"Standard": right, "Express": right},
		"faded-boxes":    {"Spacing": undecided, "Daily": undecided, "Landscape": right},
		"sunken":         {"Open Edit Window": right, "Open Shell Window": right, "Cursor blink": right},
		"trailing":       {"Decorate pages": right, "Decorate links": right},
		"track-below":    {"Show grid": notFound},
		"tall-caret":     {"Width": right},
		"focus-ring":     {"Auto select": right},
		"icon-button":    {"OK": right},
		"washed-out":     {"Apply": undecided, "Save As": right},
		"grey-page":      {"Monthly": undecided, "Port": undecided},
		"tabs-alike":     {"Advanced": undecided, "Network": undecided},
		"framed-block":   {"Encrypt backups": undecided},
		"chequered-tick": {"User name": undecided},
		"wrapped":        {"Delivery address": right, "Send me a message whenever the state of this order changes": right, "Express": right},
		"filled-tab":     {"Orders": right, "Payments": right},
		"next-column":    {"Channel": right},
		"unframed":       {"Board Orientation": right, "Piece Style": right},
		"icon-between":   {"Undo": right, "Copy": right, "About": undecided},
		"coloured-block": {"Use proxy": undecided},
		"faded-black":    {"Save": undecided},
		"faint-front":    {"Advanced": undecided},
		"tinted-track":   {"Weekly": right},
		"white-track":    {"Daily": right},
		"outshone":       {"Next": undecided},
		"wide-tabs":      {"Fonts": right},
		"narrow-tick":    {"Remember window size on closing": right},
	} {
		picture, truths, err := load("testdata/hard/" + name + ".png")
		if err != nil || len(truths) != len(want) {
			t.Fatal(name, truths, err)
		}
		on := scene.New(picture, nil)
		for _, g := range truths {
			if got, note := (judge{on: on, truth: g}).outcome(); got != want[g.Caption] && got != right {
				t.Errorf("%s, %s: %s: %s", name, g.Caption, outcomeNames[got], note)
			}
		}
	}
}

func TestTwoRowsAreNoWrappedCaption(t *testing.T) {
	picture, _, err := load("testdata/hard/icon-between.png")
	if err != nil {
		t.Fatal(err)
	}
	j, rows := judge{on: scene.New(picture, nil)}, locate.Text(text.Phrase{Words: "Cut Copy"}).Caption()
	if j.has(rows) || j.has(rows.WithIndicator()) {
		t.Error("two rows were taken for one caption")
	}
}

func TestASurveyListsTabsAndDropDowns(t *testing.T) {
	for name, want := range map[string]string{
		"tabs":     "tab View on, tab Editor off, tab Window off, tab File off, tab Plugins off",
		"dropdown": "dropdown Configure number base",
	} {
		picture, err := frame.Load("testdata/survey/" + name + ".png")
		if err != nil {
			t.Fatal(err)
		}
		items, err := scene.New(picture, nil).List(t.Context())
		var found []string
		for _, item := range items {
			if item.Kind != "text" {
				found = append(found, strings.TrimSpace(item.Kind+" "+item.Text+" "+item.State))
			}
		}
		if got := strings.Join(found, ", "); got != want {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}
