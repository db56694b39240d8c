package trace

import (
	"encoding/json"
	"io"
	"os"
	"time"
)

// EndingName is a file beside a trace whose writer was killed, since nothing can be added to a stream that was cut.
// It has the result of the test that was under way, and is read as the trace's last entry.
const EndingName = FileName + endingSuffix

const endingSuffix = ".end"

// WriteEnding writes that file, for the test of that number.
func WriteEnding(out io.Writer, number int, result Result) error {
	return json.NewEncoder(out).Encode(Entry{Kind: KindResult, Test: number, Result: &result})
}

// endingOf returns the last entry of a trace that was cut off at a time, if it has been given one.
func endingOf(path string, cut time.Duration) (entry Entry, found bool) {
	data, err := os.ReadFile(path + endingSuffix)
	found = err == nil && json.Unmarshal(data, &entry) == nil && entry.Kind == KindResult && entry.Result != nil
	entry.At = cut
	return entry, found
}
