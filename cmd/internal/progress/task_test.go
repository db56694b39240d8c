package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlySlowWorkIsShownAndItsLineIsWiped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		task := start(&out, "quick")
		time.Sleep(quick / 2)
		if task.Done(); out.Len() > 0 {
			t.Errorf("quick work showed %q", &out)
		}
		task = start(&out, "slow")
		time.Sleep(time.Second + time.Millisecond)
		task.Say("half\x1bway")
		time.Sleep(time.Second)
		task.Done()
		if shown := out.String(); !strings.Contains(shown, " 1.0s  slow") || !strings.HasSuffix(shown, " 2.0s  half way"+wrapOn+wipeLine) {
			t.Errorf("slow work showed %q", shown)
		}
	})
}
