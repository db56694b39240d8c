package ipc

import (
	"bytes"
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/internal/status"
)

func pair(t *testing.T) (near, far *Peer, cut func()) {
	nearIn, farOut := io.Pipe()
	farIn, nearOut := io.Pipe()
	near, far = New(t.Context(), nearIn, nearOut), New(t.Context(), farIn, farOut)
	near.Listen()
	far.Listen()
	cut = func() { farOut.Close(); nearOut.Close() }
	t.Cleanup(cut)
	return near, far, cut
}

func TestACallCarriesItsBulkAndItsErrorsStatus(t *testing.T) {
	type parcel struct{ Bulk }
	const echo Method[parcel, parcel] = "echo"
	near, far, _ := pair(t)
	echo.Handle(far, func(_ context.Context, p parcel) (parcel, error) {
		return p, status.Failed.Errorf("late: %w", context.DeadlineExceeded)
	})
	for _, size := range []int{200_000, 0, 3} {
		sent := bytes.Repeat([]byte{byte(size)}, size)
		got, err := echo.Call(t.Context(), near, parcel{BulkOf(sent)})
		if !bytes.Equal(got.Bytes(), sent) || status.Of(err) != status.Failed || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%d bytes came back as %d, with %v", size, got.Size, err)
		}
	}
}

func TestACallEndsWithItsContextOrTheOtherProcess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const wait Action[None] = "wait"
		near, far, cut := pair(t)
		causes := make(chan error, 2)
		wait.Handle(far, func(ctx context.Context, _ None) error {
			<-ctx.Done()
			causes <- context.Cause(ctx)
			return ctx.Err()
		})
		ctx, cancel := context.WithCancelCause(t.Context())
		why := status.Interrupted.Errorf("enough")
		time.AfterFunc(time.Second, func() { cancel(why) })
		if err, there := wait.Call(ctx, near, None{}), <-causes; !errors.Is(err, why) || status.Of(there) != status.Interrupted {
			t.Errorf("here %v, there %v", err, there)
		}
		time.AfterFunc(time.Second, cut)
		if err, there := wait.Call(t.Context(), near, None{}), <-causes; !errors.Is(err, ErrClosed) || !errors.Is(there, ErrClosed) {
			t.Errorf("here %v, there %v", err, there)
		}
	})
}
