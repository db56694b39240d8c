package table

import (
	"math"
	"testing"
)

func FuzzAnyFormatShowsAnyNumber(f *testing.F) {
	f.Add(`[<=9999999]###\-####;\(###\)\ ###\-####`, 5550100142.0)
	f.Add(`_("$"* #,##0.00_);[$€-407]##0.0E+0%;General;@`, -1.005)
	f.Fuzz(func(t *testing.T, code string, value float64) {
		format, _ := parseNumberFormat(code)
		if len(code) > longestFormat || math.IsNaN(value) || math.IsInf(value, 0) {
			return
		}
		// A float has at most 309 digits, and a percent sign adds two.
		if shown := format.show(value); len(shown) > 500+25*len(code) {
			t.Errorf("%v in %q is %q", value, code, shown)
		}
	})
}
