package censor_test

import (
	"image"
	"testing"

	"github.com/lootrig/lootrig/censor"
)

func TestASecretIsKnownWhenMisreadOrWrapped(t *testing.T) {
	var c censor.Censor
	for _, secret := range []string{"Tr0ub4dor&3", "correct horse battery staple", "abc"} {
		if c.Learn(t.Context(), secret, nil, image.Rectangle{}) {
			t.Error("it showed on no picture")
		}
	}
	for line, want := range map[string]bool{
		"bash: TrOub4dor&3: not found": true, "TROUB4DOR 83": true, "token=Tr0ubAdor&3;": true, "se battery staple $": true,
		"Troubadour": false, "battery low": false, "abc": false, "": false,
	} {
		if c.Shows(line) != want {
			t.Errorf("%q: %v", line, !want)
		}
	}
}
