package main

import (
	"strings"
	"testing"
)

// The pages in testdata were made with -pages 4 -rows 10 -codes 0.5 -seed 2, in fonts that training does not use.
func TestHeldOutFontsAreRead(t *testing.T) {
	var faults strings.Builder
	tallies, err := score(t.Context(), "testdata", &faults)
	if err != nil {
		t.Fatal(err)
	}
	var codes, captions tally
	for name, each := range tallies {
		sum := &captions
		if strings.HasPrefix(name, code) {
			sum = &codes
		}
		sum.shown, sum.found = sum.shown+each.shown, sum.found+each.found
		sum.denied, sum.accepted = sum.denied+each.denied, sum.accepted+each.accepted
	}
	t.Logf("codes %+v, captions %+v", codes, captions)
	// These are what the present weights reach, with a little room. Better weights should tighten them.
	if codes.found < 305 || captions.found < 306 || codes.denied+captions.denied > 1 || codes.accepted > 0 || captions.accepted > 4 {
		t.Error(faults.String())
	}
}
