package power

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/internal/status"
)

func TestAnOutletIsSwitchedOnlyWhenNeededAndAwaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var told []bool
		var settles time.Time
		delay := 3 * time.Second
		outlet := Outlet(func(context.Context) (bool, error) {
			return len(told) > 0 && told[len(told)-1] == time.Now().After(settles), nil
		}, func(_ context.Context, on bool) error {
			told, settles = append(told, on), time.Now().Add(delay)
			return nil
		})
		for _, action := range []Action{Off, Reset, On, On, Reset} {
			if err := outlet.Power(t.Context(), action); err != nil || time.Now().Before(settles) {
				t.Errorf("%s gave %v, %v before the outlet had followed", action, err, time.Until(settles))
			}
		}
		if !slices.Equal(told, []bool{true, false, true}) {
			t.Errorf("it was told %v", told)
		}
		if err := outlet.Power(t.Context(), Shutdown); !errors.Is(err, ErrUnsupported) {
			t.Errorf("Shutdown gave %v", err)
		}
		delay = time.Hour
		if err := outlet.Power(t.Context(), Off); status.Of(err) != status.Broken {
			t.Errorf("an outlet that stays on gave %v", err)
		}
	})
}
