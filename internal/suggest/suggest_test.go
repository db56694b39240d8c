package suggest

import "testing"

func TestOnlyALikelyNameIsProposed(t *testing.T) {
	known := []string{"Age", "tcp", "vnc", "Click", "DoubleClick"}
	for name, want := range map[string]string{"vcn": "vnc", "clik": "Click", "doubleclick": "DoubleClick", "elephant": "", "Name": "", "": ""} {
		if got, _ := Nearest(name, known); got != want {
			t.Errorf("%q gave %q, want %q", name, got, want)
		}
	}
}
