package hid

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestASlowWatcherHearsEveryChangeOfTheLampsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lamps Lamps
		var heard []LEDs
		lost := make(chan struct{})
		time.AfterFunc(time.Second, func() {
			const kana = 1 << 4
			for _, lit := range []LEDs{0, CapsLock, CapsLock | kana, 0, NumLock} {
				lamps.Set(lit)
			}
		})
		time.AfterFunc(time.Hour, func() { close(lost) })
		err := lamps.Watch(t.Context(), lost, func(lit LEDs) {
			heard = append(heard, lit)
			time.Sleep(time.Minute)
		})
		if err != nil || !slices.Equal(heard, []LEDs{0, CapsLock, 0, NumLock}) {
			t.Errorf("heard %v, %v", heard, err)
		}
	})
}
