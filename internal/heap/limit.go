package heap

import (
	"runtime"
	"runtime/metrics"
	"sync"
)

type limit struct {
	// least is the smallest that the live heap has been since the limit was set.
	least, growth int64
	exceeded      func()
}

var (
	mu     sync.Mutex
	limits = map[*limit]bool{}
	// watching is set while a check waits for the next collection, and stale once a limit has been exceeded.
	watching, stale bool
)

// Limit calls exceeded, once, if the live heap grows by more than so many bytes before lift is called.
// The heap does not say whose a byte is, so limits that are in force together pool their bytes, and are exceeded together.
func Limit(growth int64, exceeded func()) (lift func()) {
	mu.Lock()
	defer mu.Unlock()
	if stale {
		stale = false
		runtime.GC() // or what the last offender held would pass for the heap's usual size
	}
	own := &limit{live(), growth, exceeded}
	limits[own] = true
	watch()
	return func() {
		mu.Lock()
		defer mu.Unlock()
		delete(limits, own)
	}
}

func live() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// watch has check called after the next collection. The caller holds mu.
func watch() {
	if !watching && len(limits) > 0 {
		watching = true
		runtime.AddCleanup(new(*byte), func(struct{}) { check() }, struct{}{})
	}
}

func check() {
	mu.Lock()
	defer mu.Unlock()
	now, pooled := live(), int64(0)
	for l := range limits {
		pooled += l.growth
	}
	for l := range limits {
		l.least = min(l.least, now)
		if now-l.least > pooled {
			stale = true
			delete(limits, l)
			l.exceeded()
		}
	}
	watching = false
	watch()
}
