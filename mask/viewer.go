package mask

import (
	"context"

	"github.com/lootrig/lootrig/internal/pause"
)

// Viewer gives a mask for somebody who watches the screen while scripts drive it. It first waits until no secret is being typed.
// The mask follows the known echoes by itself, and is good until the context that comes with it ends, as that does before the first
// key of the next secret. legible is what a script last gave to SetLegible.
func (m *Memory) Viewer(ctx context.Context) (_ *Mask, legible []string, good context.Context, _ error) {
	for ctx.Err() == nil {
		m.mu.Lock()
		if m.period == nil {
			m.period, m.endPeriod = context.WithCancel(context.Background())
		}
		known, period := m.knowledge, m.period
		m.mu.Unlock()
		if !known.typing {
			viewer := New(nil)
			viewer.adopt(known)
			return viewer, known.legible, period, nil
		}
		_ = pause.Until(ctx, period.Done()) // the loop looks at ctx
	}
	return nil, nil, nil, context.Cause(ctx)
}

// Abandon ends the typing of a script that has gone, so that viewers see the screen again. m may be nil.
func (m *Memory) Abandon() {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if known := m.knowledge; known.typing {
		known.typing = false
		m.replaceLocked(known)
	}
}
