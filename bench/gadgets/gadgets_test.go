package main

import (
	"path/filepath"
	"testing"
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
