package explore

import "time"

// On a slow machine the limit of time must not come before the limit of memory.
func init() { patience = 5 * time.Minute }
