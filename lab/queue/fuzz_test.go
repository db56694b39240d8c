package queue

import (
	"encoding/json"
	"strings"
	"testing"
)

// An event that made Apply panic would do so at every start, on every host.
func FuzzStoredEvents(f *testing.F) {
	const host = `{"id":"host","session":"first"}`
	f.Add(`{"submit":{"run":{"jobs":[{"tests":2,"needs":[{}]},{"tests":1}]}}} {"claim":{"run":1,"job":0,"host":` + host + `,"nodes":["a"]}}
		{"start":{"attempt":3,"test":0}} {"finish":{"attempt":3,"test":0,"outcome":{"verdict":"failed"},"aside":{"a":"x"}}}
		{"end":{"attempt":3,"fault":"broken","suspect":"a"}} {"stop":{"run":1}} {"forget":{"run":1}}`)
	f.Add(`{"reserve":{"needs":[{"on":"a"}],"seconds":9}} {"renew":{"lease":2}} {"release":{"lease":2}} {"leave":` + host + `}
		{"join":{"host":` + host + `,"machines":[{"name":"b"}]}} {"revise":{"draft":{"name":"d","project":"p"}}}`)
	f.Add(`{"submit":{"run":{"jobs":[null]}}} {"submit":{"run":{"jobs":[{"tests":1}]}}}
		{"claim":{"run":1,"job":7}} {"claim":{"run":1,"host":` + host + `,"nodes":["a"]}}`)
	f.Fuzz(func(t *testing.T, events string) {
		b, decoder := newBench(t, "a", "b"), json.NewDecoder(strings.NewReader(events))
		for event := (Event{}); decoder.Decode(&event) == nil; event = (Event{}) {
			before := snapshot(b)
			if _, _, err := b.Apply(b.Seq+1, b.now, event); err != nil && snapshot(b) != before {
				t.Fatalf("refused (%v), yet it changed the state", err)
			}
			b.Plan()
		}
	})
}
