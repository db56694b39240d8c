package dongle

import (
	"context"
	"fmt"
	"image"
	"iter"
	"net/http"
)

const boundary = "boundarydonotcross"

// ServeHTTP answers as ustreamer does at /stream.
func (d *Dongle) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if d.unplug.Active() {
		http.Error(w, "the capture device is unplugged", http.StatusServiceUnavailable)
		return
	}
	shots, stop := d.watch()
	defer stop()
	w.Header().Set("Content-Type", "multipart/x-mixed-replace;boundary="+boundary)
	fmt.Fprintf(w, "--%s\r\n", boundary)
	encoder := d.newEncoder(d.options.Size, d.jpeg(true))
	for http.NewResponseController(w).Flush() == nil && !d.unplug.Active() {
		select {
		case <-r.Context().Done():
			return
		case next := <-shots:
			data := encoder.encode(next.picture)
			fmt.Fprintf(w, "Content-Type: image/jpeg\r\nContent-Length: %d\r\nX-Timestamp: %d.%06d\r\n", len(data), next.due.Unix(), next.due.Nanosecond()/1000)
			if r.FormValue("extra_headers") == "1" {
				fmt.Fprintf(w, "X-UStreamer-Online: %t\r\n", next.picture != nil || !d.options.Bridge)
				fmt.Fprintf(w, "X-UStreamer-Grab-Begin-Time: %.6f\r\n", next.stamp.Sub(d.started).Seconds())
			}
			fmt.Fprintf(w, "\r\n%s\r\n--%s\r\n", data, boundary)
		}
	}
}

// Capture is a frame for a server of another make.
type Capture struct {
	// JPEG is nil without a signal, and lasts until the next frame.
	JPEG []byte
	// Stuck says that the hardware has captured nothing since the last.
	Stuck bool
}

// Captures yields each frame from now until ctx ends.
func (d *Dongle) Captures(ctx context.Context) iter.Seq[Capture] {
	return func(yield func(Capture) bool) {
		encoder := d.newEncoder(d.options.Size, d.jpeg(true))
		for picture, stuck := range d.Pictures(ctx) {
			capture := Capture{Stuck: stuck}
			if picture != nil {
				capture.JPEG = encoder.encode(picture)
			}
			if !yield(capture) {
				return
			}
		}
	}
}

// Pictures is Captures for a server with an encoder of its own. It yields a picture that
// never changes, or nil without a signal, and whether the hardware is stuck.
func (d *Dongle) Pictures(ctx context.Context) iter.Seq2[*image.YCbCr, bool] {
	return func(yield func(*image.YCbCr, bool) bool) {
		shots, stop := d.watch()
		defer stop()
		for {
			select {
			case <-ctx.Done():
				return
			case next := <-shots:
				if !yield(next.picture, !next.stamp.Equal(next.due) || d.unplug.Active()) {
					return
				}
			}
		}
	}
}

// FPS is the number of frames a second.
func (d *Dongle) FPS() int { return d.options.FPS }
