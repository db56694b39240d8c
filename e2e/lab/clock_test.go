//go:build e2e

package lab

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/queue"
)

// springForward is a time zone's file (RFC 8536, version 1) in which, at a moment, the clocks jump from 02:00 to 03:00.
func springForward(t *testing.T, at time.Time) string {
	const hour, day = 3600, 24 * 3600
	type localTime struct {
		Offset       int32
		Summer, Name uint8
	}
	offset := int32((2*hour - at.Unix()%day - day) % day) // west of Greenwich
	var file bytes.Buffer
	for _, part := range []any{
		[20]byte{'T', 'Z', 'i', 'f'}, [6]uint32{3: 1, 4: 2, 5: 4}, int32(at.Unix()), uint8(1),
		localTime{Offset: offset}, localTime{Offset: offset + hour, Summer: 1}, []byte("LAB\x00"),
	} {
		harness.Must(t, binary.Write(&file, binary.BigEndian, part))
	}
	return file.String()
}

func TestAScheduleWhoseTimeTheClocksSkipRunsAfterTheJump(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, nodes("a"))
	d.env = []string{"ZONEINFO=" + d.dir}
	d.write("night/t.loot", `program Print("night")`)
	d.start()
	// On a busy machine the jump may come before the daemon knows of the schedule, and then a later one is tried.
	var jump time.Time
	var name string
	for lead := 2 * time.Second; !time.Now().Before(jump); lead *= 2 {
		jump, name = time.Now().Add(lead).Truncate(time.Second), fmt.Sprint("night", lead)
		d.write("zone", springForward(t, jump))
		d.write("lab.yaml", nodes("a")+fmt.Sprintf("\nschedules: {%s: {cron: '0 2 * * *', zone: zone, folder: night}}", name))
		harness.Must(t, d.Call(t.Context(), http.MethodPost, "/api/reload", nil, nil))
	}
	var runs []queue.Run
	harness.Eventually(t, "the run", func() bool { runs = get[[]queue.Run](d, "/api/runs?suite=%s", name); return len(runs) > 0 })
	if run := d.await(runs[0].ID); run.Verdict != queue.Passed || run.Submitted.Before(jump) {
		t.Errorf("the clocks jumped at %v: %+v", jump, run)
	}
	// JSON leaves out the seconds of this zone's offset.
	if next := get[[]struct{ Next time.Time }](d, "/api/schedules")[0].Next; next.Sub(jump.Add(23*time.Hour)).Abs() >= time.Minute {
		t.Errorf("the clocks jumped at %v, and the next run is at %v", jump, next)
	}
}
